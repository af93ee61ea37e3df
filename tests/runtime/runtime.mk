# What tests/runtime/ and tests/aarch64/ need, and `make soak`.

# Any rustc from 1.85 on will do, such as rustup's.
OTHER_PACKAGES += $(if $(shell command -v rustc),,rustc-web)
OTHER_PACKAGES += bolt-22
# clang cross-compiles for AArch64. It needs a linker, and that target's libc and libgcc.
OTHER_PACKAGES += binutils-aarch64-linux-gnu libc6-dev-arm64-cross libgcc-12-dev-arm64-cross \
    qemu-user

# $(call build_runtime,DIRECTORY,VARIABLES) builds another runtime. A copy of zcx-cc beside it
# links that one.
define build_runtime
+@$(MAKE) -s BUILD=$1 $2 $(patsubst $(BUILD)/%,$1/%,$(RUNTIME))
@mkdir -p $1/bin && cp $(BUILD)/bin/zcx-cc $1/bin/zcx-cc
endef

# ---- AArch64 ----

# Debian has no cross package of libunwind, so this unpacks the arm64 ones. apt gets lists of its
# own, which leaves the system as it is.
ARM_ROOT := $(abspath $(BUILD))/aarch64/root
ARM_LIBRARIES := $(ARM_ROOT)/usr/lib/aarch64-linux-gnu
ARM_APT := apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 \
    -o Dir::State=$(ARM_ROOT)/apt -o Dir::State::status=/dev/null -o Dir::Cache=$(ARM_ROOT)/apt \
    -o APT::Sandbox::User=$(shell id -un)

$(ARM_ROOT)/unpacked:
	mkdir -p $(ARM_ROOT)/apt/lists/partial
	-$(ARM_APT) update
	cd $(ARM_ROOT)/apt && $(ARM_APT) download libunwind8 libunwind-dev liblzma5 liblzma-dev
	for package in $(ARM_ROOT)/apt/*.deb; do dpkg -x $$package $(ARM_ROOT) || exit; done
	cp -a $(ARM_ROOT)/lib/aarch64-linux-gnu/. $(ARM_LIBRARIES)
	rm -rf $(ARM_ROOT)/apt && touch $@

setup: $(ARM_ROOT)/unpacked

$(BUILD)/aarch64/bin/zcx-cc: $(ZCX) $(wildcard runtime/arch/aarch64/*) $(ARM_ROOT)/unpacked
	$(call build_runtime,$(BUILD)/aarch64,CC='clang-22 --target=aarch64-linux-gnu' \
	    LDFLAGS=-L$(ARM_LIBRARIES) CFLAGS='-O2 -g -mbranch-protection=standard' \
	    CPPFLAGS='-idirafter $(ARM_ROOT)/usr/include/aarch64-linux-gnu')

$(BUILD)/tests/aarch64: | $(BUILD)/aarch64/bin/zcx-cc

# ---- The runtime itself under the sanitizers ----

# A landing leaves the runtime's functions without the call that ThreadSanitizer expects at exits.
$(BUILD)/tsan/bin/zcx-cc: $(ZCX)
	$(call build_runtime,$(BUILD)/tsan,CC=gcc \
	    CFLAGS='-O1 -g -fsanitize=thread -Wno-tsan --param=tsan-instrument-func-entry-exit=0')

$(BUILD)/asan/bin/zcx-cc: $(ZCX)
	$(call build_runtime,$(BUILD)/asan,CC=gcc \
	    CFLAGS='-O1 -g -fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all')

$(BUILD)/tests/runtime: | $(BUILD)/tsan/bin/zcx-cc $(BUILD)/asan/bin/zcx-cc

# ---- Other languages, compiled once for all tests ----

$(BUILD)/tests/cxx_plugin.o: tests/runtime/programs/cxx_plugin.cpp tests/runtime/programs/cxx_plugin.h
	@mkdir -p $(@D)
	g++ -std=c++23 -O1 -I. -fPIC -c $< -o $@

$(BUILD)/tests/rust_frames.so: tests/runtime/programs/rust_frames.rs
	@mkdir -p $(@D)
	MAKEFLAGS= rustc --edition 2024 --crate-type cdylib $< -o $@

$(BUILD)/tests/interference.so: tests/support/programs/interference.c $(ZCX)
	@mkdir -p $(@D)
	$(BUILD)/bin/zcx-cc gcc -std=gnu23 -O2 -D_GNU_SOURCE -fPIC -shared $< -o $@

$(BUILD)/tests/property: | $(BUILD)/tests/interference.so

$(BUILD)/tests/runtime: | $(BUILD)/tests/cxx_plugin.o $(BUILD)/tests/rust_frames.so

# ---- Threads, signals, reloads and load orders, for a long time ----

SOAK_SECONDS ?= 60
SOAK_SEED ?= $$(date +%s)
SOAK_CC = $(BUILD)/bin/zcx-cc -std=gnu23 -O2 -g -D_GNU_SOURCE -I.

.PHONY: soak
soak: $(ZCX) $(BUILD)/tests/cxx_plugin.o
	@mkdir -p $(BUILD)/soak
	for n in 1 2; do $(SOAK_CC) -fPIC -shared -DVARIANT=$$n tests/runtime/programs/plugin.c \
	    -o $(BUILD)/soak/$$n.so || exit; done
	$(SOAK_CC) tests/runtime/programs/soak.c -o $(BUILD)/soak/soak
	cd $(BUILD)/soak && ./soak $(SOAK_SECONDS)
	for order in '' _unwind; do libraries=$${order:+-Wl,--no-as-needed -lunwind}; \
	    $(SOAK_CC) -fPIC -shared tests/runtime/programs/interop.c $$libraries \
	        -o $(BUILD)/soak/interop$$order.so && \
	    g++ -shared $(BUILD)/tests/cxx_plugin.o $$libraries -o $(BUILD)/soak/cxx$$order.so || \
	    exit; done
	gcc -O2 -fPIC -shared tests/runtime/programs/sampler.c -lunwind -o $(BUILD)/soak/sampler.so
	gcc -std=gnu23 -O2 -g -I. tests/runtime/programs/load_order.c -o $(BUILD)/soak/load_order
	cd $(BUILD)/soak && ./load_order -$$(($(SOAK_SECONDS) / 4)) $(SOAK_SEED)
