# The constructs are C2y.
$(BUILD)/tidy/tests/lowering/constructs/%: TIDY_FLAGS += -std=gnu2y -fdefer-ts -fopenmp -w -DCONTEXT=0
