# zcx-cc: the driver, the lowering and the table generator.

GENERATOR_OBJECTS := $(call objects,$(sort $(shell find gen/common gen/lowering gen/tables -name '*.c')))
DRIVER_OBJECTS := $(call objects,$(wildcard gen/driver/*.c gen/driver/*/*.c))
LSDA_READER := $(call objects,personality/lsda/reader.c personality/lsda/fields.c)
LTO_OBJECTS := $(call objects,$(wildcard gen/lto/*.c gen/lto/format/*.c))
GLIB_FLAGS = $(call package_flags,glib-2.0 jansson libelf)
GENERATOR_LIBRARIES = $(call package_libraries,glib-2.0 jansson libelf)

$(BUILD)/checked/generator: | $(AFTER_SETUP)
	@pkg-config --version >/dev/null 2>&1 || $(call require,no-pkg-config.h,pkg-config)
	@$(call require,glib.h,libglib2.0-dev,$(GLIB_FLAGS))
	@$(call require,jansson.h,libjansson-dev,$(GLIB_FLAGS))
	@$(call require,gelf.h,libelf-dev,$(GLIB_FLAGS))
	@$(call require,zstd.h,libzstd-dev)
	@$(call require,plugin-api.h,binutils-dev,-include stdint.h)
	@mkdir -p $(@D) && touch $@

# What the real compiler runs in place of its own tools, at a link with -flto.
PRODUCT_PACKAGES += binutils-dev libzstd-dev
LTO_TOOLS := $(addprefix libexec/zcx/,as ld.lld liblto_plugin.so)
LTO_TOOL_OBJECTS := $(call objects,gen/lto/tools/as.c gen/lto/tools/ld.lld.c)
PLUGIN_OBJECTS := $(patsubst %,$(BUILD)/objects/plugin/gen/%.o,lto/tools/plugin lto/tools/gcc_hazards \
    lto/format/ir_section lto/format/elf_file lto/format/environment common/fatal_error)

$(GENERATOR_OBJECTS) $(DRIVER_OBJECTS) $(LTO_OBJECTS) $(LTO_TOOL_OBJECTS): PART_FLAGS = $(GLIB_FLAGS)
$(GENERATOR_OBJECTS) $(DRIVER_OBJECTS) $(LTO_OBJECTS) $(LTO_TOOL_OBJECTS): | $(BUILD)/checked/generator

$(BUILD)/bin/zcx-cc: $(DRIVER_OBJECTS) $(LTO_OBJECTS) $(GENERATOR_OBJECTS) $(LSDA_READER) | \
    $(addprefix $(BUILD)/,$(LTO_TOOLS))
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(GENERATOR_LIBRARIES)

$(BUILD)/libexec/zcx/as $(BUILD)/libexec/zcx/ld.lld: $(BUILD)/libexec/zcx/%: \
    $(BUILD)/objects/gen/lto/tools/%.o $(LTO_OBJECTS) $(LSDA_READER) \
    $(call objects,$(wildcard gen/common/*.c gen/tables/*.c))
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(GENERATOR_LIBRARIES)

# The linker that loads it has no sanitizer's runtime.
$(BUILD)/objects/plugin/%.o: %.c | $(BUILD)/checked/generator
	@mkdir -p $(@D)
	$(COMPILE) $(GLIB_FLAGS) -fPIC -fvisibility=hidden -fno-sanitize=all -c -o $@ $<

$(BUILD)/libexec/zcx/liblto_plugin.so: $(PLUGIN_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -fno-sanitize=all -shared -o $@ $^ \
	    $(call package_libraries,glib-2.0 libelf zlib libzstd)

# Its test reads the SARIF that the driver writes.
$(BUILD)/tests/driver: LDFLAGS += -Wl,--no-as-needed $(call package_libraries,jansson)
