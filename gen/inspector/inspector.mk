# zcx-lsda: the inspector.

PRODUCT_PACKAGES += libdwarf-dev libelf-dev libiberty-dev libjansson-dev libcapstone-dev \
    zlib1g-dev libzstd-dev

INSPECTOR_SOURCES := $(wildcard gen/inspector/*.c gen/inspector/*/*.c)
INSPECTOR_OBJECTS := $(call objects,$(INSPECTOR_SOURCES))
INSPECTOR_PACKAGES := glib-2.0 libelf jansson capstone zlib libzstd

# libdwarf's dated releases have no pkg-config file.
DWARF_FLAGS = $(or $(call package_flags,libdwarf),-isystem /usr/include/libdwarf)
DWARF_LIBRARIES = $(or $(call package_libraries,libdwarf),-ldwarf)
INSPECTOR_FLAGS = $(DWARF_FLAGS) $(call package_flags,$(INSPECTOR_PACKAGES))
INSPECTOR_LIBRARIES = $(DWARF_LIBRARIES) $(call package_libraries,$(INSPECTOR_PACKAGES)) -liberty

$(BUILD)/checked/inspector: | $(BUILD)/checked/generator
	@$(call require,libdwarf.h,libdwarf-dev,$(DWARF_FLAGS))
	@$(call require,gelf.h,libelf-dev,$(call package_flags,libelf))
	@$(call require,libiberty/demangle.h,libiberty-dev)
	@$(call require,jansson.h,libjansson-dev,$(call package_flags,jansson))
	@$(call require,capstone.h,libcapstone-dev,$(call package_flags,capstone))
	@$(call require,zlib.h,zlib1g-dev,$(call package_flags,zlib))
	@$(call require,zstd.h,libzstd-dev,$(call package_flags,libzstd))
	@touch $@

$(INSPECTOR_OBJECTS): PART_FLAGS = $(INSPECTOR_FLAGS)
$(INSPECTOR_OBJECTS): | $(BUILD)/checked/inspector

$(BUILD)/bin/zcx-lsda: $(INSPECTOR_OBJECTS) $(LSDA_READER)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(INSPECTOR_LIBRARIES)

all: $(BUILD)/bin/zcx-lsda
