# `make demo` runs the JSON reader, shows one of its tables, and times a throw.
# `make demo FILE=path` reads a file of yours.

DEMO_MECHANISMS := setjmp cxx zcx

$(BUILD)/demo/json: docs/examples/json.c $(ZCX)
	@mkdir -p $(@D)
	$(BUILD)/bin/zcx-cc -std=gnu23 -O2 -g -Wall -Wextra -o $@ $<

.PHONY: demo
demo: all $(BUILD)/demo/json $(BUILD)/bench/runner $(addprefix $(BUILD)/bench/gcc/,$(DEMO_MECHANISMS))
	@printf '\n== The reader in docs/examples/json.c\n\n'
	@$(BUILD)/demo/json $(if $(value FILE),"$$FILE",$(sort $(wildcard docs/examples/*.json))) || [ $$? = 1 ]
	@printf '\n== The table that zcx-cc generated for its main\n\n'
	@$(BUILD)/bin/zcx-lsda $(BUILD)/demo/json main
	@printf '\n== A throw, compared with longjmp and g++ (make bench runs all cases)\n\n'
	@$(BUILD)/bench/runner --build $(BUILD) --compiler gcc $(addprefix --mechanism ,$(DEMO_MECHANISMS)) \
	    try/alone frames/1 frames/10 frames/100 cleanups
