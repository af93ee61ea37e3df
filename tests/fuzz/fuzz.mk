# The tools, built with libFuzzer and the sanitizers. tests/fuzz/test_fuzz.c runs them briefly.

FUZZ_FLAGS := -O1 -gline-tables-only -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
fuzz_objects = $(patsubst $(BUILD)/objects/%,$(BUILD)/objects/fuzz/%,$1)

$(BUILD)/objects/fuzz/%.o: %.c | $(BUILD)/checked/inspector
	@mkdir -p $(@D)
	clang-22 $(BASE_FLAGS) $(WARNINGS) $(INSPECTOR_FLAGS) $(FUZZ_FLAGS) -MD -MP -c -o $@ $<

$(BUILD)/fuzz/%: $(BUILD)/objects/fuzz/tests/fuzz/targets/%.o $(call fuzz_objects,$(LSDA_READER))
	@mkdir -p $(@D)
	clang-22 $(FUZZ_FLAGS) -o $@ $^ $(INSPECTOR_LIBRARIES)

$(BUILD)/fuzz/generator: $(call fuzz_objects,$(GENERATOR_OBJECTS))
$(BUILD)/fuzz/inspector: \
    $(call fuzz_objects,$(call objects,$(filter-out %/main.c,$(INSPECTOR_SOURCES))))

$(BUILD)/tests/fuzz: | $(BUILD)/fuzz/generator $(BUILD)/fuzz/inspector
