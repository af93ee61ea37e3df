$(BUILD)/tests/unit: $(call objects,gen/inspector/types/type_name.c gen/inspector/elf/radix_sort.c)
