# `make lint`: the format, clang-tidy, the layers, and both compilers' strict warnings as errors.

C_FILES = $(shell find runtime personality gen tests bench docs -name '*.[ch]' -o -name '*.cpp')
TIDY_FLAGS = $(BASE_FLAGS) $(TEST_FLAGS) $(INSPECTOR_FLAGS) $(call package_flags,jansson libelf)

.PHONY: lint format
lint: $(patsubst %,$(BUILD)/tidy/%.checked,$(filter %.c,$(C_FILES)))
	awk -f .ci/check_layers.awk .ci/layers.txt $(filter runtime/% personality/% gen/%,$(C_FILES))
	clang-format-22 --dry-run --Werror $(C_FILES)
	$(MAKE) -s CC=gcc WERROR=-Werror BUILD=$(BUILD)/strict-gcc all
	$(MAKE) -s CC=clang-22 WERROR=-Werror BUILD=$(BUILD)/strict-clang all

$(BUILD)/tidy/%.checked: % .clang-tidy $(filter %.h,$(C_FILES)) | $(AFTER_SETUP)
	@echo clang-tidy $<
	@clang-tidy-22 --quiet $< -- $(TIDY_FLAGS) 2>/dev/null
	@mkdir -p $(@D) && touch $@

format:
	clang-format-22 -i $(C_FILES)
