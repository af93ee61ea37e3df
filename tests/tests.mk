# The .c files directly in tests/NAME/ make one Criterion program. `make test ONLY=NAME` runs it alone.

OTHER_PACKAGES += libcriterion-dev libclang-rt-22-dev libomp-22-dev \
    valgrind gdb clangd-22 lld-22 binutils duktape-dev libstb-dev csmith libcsmith-dev

TEST_COMPONENTS := $(sort $(patsubst tests/%/,%,$(dir $(wildcard tests/*/test_*.c))))
ONLY ?= $(TEST_COMPONENTS)
TEST_SUPPORT := $(call objects,$(wildcard tests/support/*.c))
TEST_FLAGS = $(call package_flags,glib-2.0 criterion) -DSOURCE_ROOT='"$(CURDIR)"' \
    -DBUILD_ROOT='"$(abspath $(BUILD))"'

$(BUILD)/checked/tests: | $(BUILD)/checked/generator
	@$(call require,criterion/criterion.h,libcriterion-dev,$(TEST_FLAGS))
	@touch $@

$(BUILD)/objects/tests/%.o: tests/%.c | $(BUILD)/checked/tests
	@mkdir -p $(@D)
	$(COMPILE) $(TEST_FLAGS) -O0 -c -o $@ $<

$(foreach name,$(TEST_COMPONENTS),$(eval $(BUILD)/tests/$(name): $(call objects,$(wildcard tests/$(name)/*.c))))

$(addprefix $(BUILD)/tests/,$(TEST_COMPONENTS)): $(TEST_SUPPORT)
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -o $@ $^ $(TEST_LIBRARIES) $(call package_libraries,glib-2.0 criterion)

# gcc's -fuse-ld=lld runs the ld.lld in PATH, and the package lld-22 puts none there.
TEST_TOOLS := $(BUILD)/test-tools
$(TEST_TOOLS)/ld.lld: | $(AFTER_SETUP)
	@mkdir -p $(@D)
	ln -sf "$$(command -v ld.lld-22)" $@

.SECONDARY:
.PHONY: test
test: all $(addprefix $(BUILD)/tests/,$(ONLY)) $(TEST_TOOLS)/ld.lld
	@PATH="$(abspath $(TEST_TOOLS)):$$PATH"; failed=; for name in $(ONLY); do echo "== $$name"; \
	    $(BUILD)/tests/$$name $(TEST_OPTIONS) || failed="$$failed $$name"; done; \
	[ -z "$$failed" ] || { echo "failed:$$failed"; exit 1; }
