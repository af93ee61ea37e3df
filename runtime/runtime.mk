# The runtime library, with the personality routine in it, and the public headers.

RUNTIME_OBJECTS := $(call objects,$(wildcard personality/*.c personality/*/*.c runtime/*/*.c \
    runtime/api/*.S runtime/arch/$(ARCH)/*.S))
PUBLIC_HEADERS := $(patsubst runtime/%,$(BUILD)/%,$(shell find runtime/include -name '*.h'))
RUNTIME := $(addprefix $(BUILD)/lib/,$(SONAME) libzcx.so libzcx.a) $(PUBLIC_HEADERS)
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)

# A throw unwinds through the runtime's own frames, so they need tables whatever CFLAGS says.
RUNTIME_FLAGS := -fPIC -fvisibility=hidden -fasynchronous-unwind-tables -fno-plt -fno-lto

$(BUILD)/checked/runtime: | $(AFTER_SETUP)
	@$(call require,libunwind.h,libunwind-dev)
	@mkdir -p $(@D) && touch $@

$(RUNTIME_OBJECTS): | $(BUILD)/checked/runtime

$(BUILD)/objects/%.o: %.S
	@mkdir -p $(@D)
	$(COMPILE) $(RUNTIME_FLAGS) -c -o $@ $<

$(BUILD)/objects/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILE) $(PART_FLAGS) -c -o $@ $<

$(RUNTIME_OBJECTS): PART_FLAGS = $(RUNTIME_FLAGS)

# libunwind exports _Unwind_* functions that break thread exit, so libgcc_s must come before it.
# Threads hold a destructor in this library, so it is never unloaded.
$(BUILD)/lib/$(SONAME): $(RUNTIME_OBJECTS) runtime/exports.map
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -o $@ $(RUNTIME_OBJECTS) -Wl,-soname,$(SONAME) \
	    -Wl,--version-script=runtime/exports.map,-z,nodelete,-z,now \
	    -Wl,--no-as-needed -lgcc_s -lc -lunwind-$(ARCH) -lunwind

$(BUILD)/lib/libzcx.so: $(BUILD)/lib/$(SONAME)
	ln -sf $(SONAME) $@

# As one object, so that its hidden symbols can be made local.
$(BUILD)/lib/libzcx.a: $(RUNTIME_OBJECTS)
	@mkdir -p $(@D)
	$(CC) -r -nostdlib -o $(BUILD)/objects/zcx.o $^
	$(OBJCOPY) --localize-hidden $(BUILD)/objects/zcx.o
	rm -f $@ && $(AR) rcsD $@ $(BUILD)/objects/zcx.o

$(BUILD)/include/%.h: runtime/include/%.h
	@mkdir -p $(@D)
	cp $< $@
