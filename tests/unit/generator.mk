# The generator's unit tests call its objects directly.
$(BUILD)/tests/unit: $(GENERATOR_OBJECTS) $(LSDA_READER)
$(BUILD)/tests/unit: $(call objects,gen/driver/runtime_use.c gen/lto/format/elf_file.c)
$(BUILD)/tests/unit: LDFLAGS += -Wl,--no-as-needed $(call package_libraries,libelf)
