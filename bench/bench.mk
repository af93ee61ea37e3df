# `make bench` builds the workloads in bench/workloads/ with each mechanism and compiler, and runs them.
# BENCH holds the runner's options, as in `make bench BENCH='--quick frames'`.

OTHER_PACKAGES += libstb-dev

MECHANISMS := codes result setjmp sigsetjmp builtin region cxx zcx
BENCH_COMPILERS ?= gcc clang-22
WORKLOAD_PARTS := main leaf_functions no_throw throwing json
JSON_PARTS := $(wildcard bench/workloads/json_*.c)
WORKLOAD_HEADERS := $(wildcard bench/workloads/*.h bench/workloads/mechanisms/*.h) $(JSON_PARTS)
THROW_SITE_COPIES := 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20

# $(call workload_compiler,COMPILER,MECHANISM)
workload_compiler = $(if $(filter cxx,$2),$(if $(filter gcc,$1),g++,$(subst clang,clang++,$1)) \
    -std=gnu++23,$(if $(filter zcx,$2),$(BUILD)/bin/zcx-cc) $1 -std=gnu23) -O2 -D_GNU_SOURCE -U_FORTIFY_SOURCE -I. -DWITH_$2

define workload_rules
$(BUILD)/bench/$1/$2-%.o: bench/workloads/%.c $(WORKLOAD_HEADERS) $(if $(filter zcx,$2),$(BUILD)/bin/zcx-cc $(PUBLIC_HEADERS)) | check-compiler
	@mkdir -p $$(@D)
	@echo building $$@
	@$(call workload_compiler,$1,$2) $(if $(filter cxx,$2),-x c++) $$(if $$(filter library,$$*),-fPIC) -c -o $$@ $$<

$(BUILD)/bench/$1/$2.so: $(BUILD)/bench/$1/$2-library.o | $(ZCX)
	@$(call workload_compiler,$1,$2) -shared -o $$@ $$<

$(BUILD)/bench/$1/$2-without-id.so: $(BUILD)/bench/$1/$2-library.o | $(ZCX)
	@$(call workload_compiler,$1,$2) -shared -Wl,--build-id=none -o $$@ $$<

$(BUILD)/bench/$1/$2-sites: $(patsubst %,$(BUILD)/bench/$1/$2-%.o,throw_sites main leaf_functions throwing) | $(ZCX)
	@$(call workload_compiler,$1,$2) -rdynamic -o $$@ $$^ $$(foreach copy,$$(shell seq 299),$$<)

$(BUILD)/bench/$1/$2-startup: $(BUILD)/bench/$1/$2-startup.o $(BUILD)/bench/$1/$2-leaf_functions.o $(BUILD)/bench/$1/$2-no_throw.o | $(ZCX)
	@$(call workload_compiler,$1,$2) -o $$@ $$^

$(BUILD)/bench/$1/$2: $(patsubst %,$(BUILD)/bench/$1/$2-%.o,$(WORKLOAD_PARTS) throw_sites) | $(BUILD)/bench/$1/$2.so $(BUILD)/bench/$1/$2-without-id.so $(BUILD)/bench/$1/$2-startup
	@$(call workload_compiler,$1,$2) -rdynamic -o $$@ $$(filter-out %-throw_sites.o,$$^) \
	    $(foreach copy,$(THROW_SITE_COPIES),$$@-throw_sites.o)
endef

$(foreach compiler,$(BENCH_COMPILERS),$(foreach mechanism,$(MECHANISMS), \
    $(eval $(call workload_rules,$(compiler),$(mechanism)))))

# The JSON reader in several files: compiled one by one, with -flto, and with a profile as well.
SPLIT_MECHANISMS := codes setjmp cxx zcx
SPLIT_BUILDS := split lto profile
SPLIT_SOURCES := $(addprefix bench/workloads/,main.c leaf_functions.c) $(JSON_PARTS)
TRAINING_RUN := warm json 10 20

# $(call link_split,COMPILER,MECHANISM,OPTIONS)
link_split = $(call workload_compiler,$1,$2) $(if $(filter gcc,$1),,-fuse-ld=lld) $3 -rdynamic \
    -o $$@ $(if $(filter cxx,$2),-x c++) $(SPLIT_SOURCES)

define split_rules
$(addprefix $(BUILD)/bench/$1/$2-,$(SPLIT_BUILDS)): $(SPLIT_SOURCES) $(WORKLOAD_HEADERS) $(if $(filter zcx,$2),$(ZCX)) | check-compiler

$(BUILD)/bench/$1/$2-split $(BUILD)/bench/$1/$2-lto:
	@mkdir -p $$(@D)
	@echo building $$@
	@$(call link_split,$1,$2,$$(if $$(filter %-lto,$$@),-flto))

$(BUILD)/bench/$1/$2-profile:
	@rm -rf $$@.data && mkdir -p $$@.data
	@echo building $$@
	@$(call link_split,$1,$2,-flto -fprofile-generate=$$@.data)
	@$$@ $(TRAINING_RUN) >/dev/null
	@$(if $(filter gcc,$1),,$(subst clang,llvm-profdata,$1) merge -o $$@.data/default.profdata $$@.data/*.profraw)
	@$(call link_split,$1,$2,-flto -fprofile-use=$$@.data)
endef

$(foreach compiler,$(BENCH_COMPILERS),$(foreach mechanism,$(SPLIT_MECHANISMS), \
    $(eval $(call split_rules,$(compiler),$(mechanism)))))
SPLIT_PROGRAMS := $(foreach mechanism,$(SPLIT_MECHANISMS),$(addprefix $(mechanism)-,$(SPLIT_BUILDS) sites))

# The forms that only zcx has, each with its baseline. Only gcc supports --zcx-faults.
$(BUILD)/bench/%/forms: $(addprefix $(BUILD)/bench/%/,zcx-main.o zcx-leaf_functions.o zcx-forms.o cxx-cxx_baselines.o) \
    $(BUILD)/bench/faults.o | $(ZCX)
	@$(call workload_compiler,$*,zcx) -rdynamic -o $@ $^ -lstdc++

$(BUILD)/bench/faults.o: bench/workloads/faults.c $(WORKLOAD_HEADERS) $(ZCX)
	@mkdir -p $(@D)
	@$(call workload_compiler,gcc,zcx) --zcx-faults -c -o $@ $<

$(BUILD)/bench/%/abort-json.o: bench/workloads/json.c $(WORKLOAD_HEADERS) $(ZCX)
	@mkdir -p $(@D)
	@$(call workload_compiler,$*,zcx) --zcx-abort -c -o $@ $<

RUNNER_OBJECTS := $(call objects,$(wildcard bench/runner/*.c))
$(RUNNER_OBJECTS): PART_FLAGS = $(GLIB_FLAGS) $(call package_flags,jansson libelf)
$(RUNNER_OBJECTS): | $(BUILD)/checked/inspector

$(BUILD)/bench/runner: $(RUNNER_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -o $@ $^ $(call package_libraries,glib-2.0 jansson libelf) -lm

.PHONY: bench workloads
workloads: $(ZCX) $(foreach compiler,$(BENCH_COMPILERS),$(addprefix $(BUILD)/bench/$(compiler)/,$(MECHANISMS) forms abort-json.o $(SPLIT_PROGRAMS)))

bench: workloads $(BUILD)/bench/runner
	@$(BUILD)/bench/runner --build $(BUILD) $(addprefix --compiler ,$(BENCH_COMPILERS)) $(BENCH)
