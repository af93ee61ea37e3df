# `make` builds the product into build/. The README lists the other targets.

VERSION := 0.1.0
SONAME := libzcx.so.0
BUILD := build

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
    -Wcast-qual -Wformat=2 -Wundef -Wwrite-strings $(WERROR)
ARCH := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine 2>/dev/null)))
BASE_FLAGS := -std=gnu23 -D_GNU_SOURCE -DZCX_VERSION='"$(VERSION)"' -I. -isystem runtime/include \
    -Iruntime/arch/$(ARCH)
COMPILE = $(CC) $(BASE_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MD -MP

package_flags = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $1 2>/dev/null))
package_libraries = $(shell pkg-config --libs $1 2>/dev/null)
objects = $(patsubst %,$(BUILD)/objects/%.o,$(basename $1))

# Debian's names. Each part adds its own. Debian 12 has neither GCC 16 nor CMake 4.4.
PRODUCT_PACKAGES := libc6-dev make pkg-config libglib2.0-dev libunwind-dev liblzma-dev
OTHER_PACKAGES := clang-22 clang-format-22 clang-tidy-22

# $(call require,HEADER,PACKAGE,FLAGS) stops with the package's name if the header is missing.
require = $(CC) $3 $(CPPFLAGS) -E -include $1 -x c /dev/null >/dev/null 2>&1 || \
    { echo "zcx needs the package $2; 'make setup' installs it." >&2; exit 1; }

# In `make setup test`, nothing is built before its packages are there.
AFTER_SETUP := $(filter setup,$(MAKECMDGOALS))
MAKEFLAGS += --no-builtin-rules $(if $(filter 0,$(MAKELEVEL)),-j$(shell nproc))

.PHONY: all setup clean
.DELETE_ON_ERROR:
.DEFAULT_GOAL := all

# Every compilation waits for this. It runs each time, since CC may have changed.
.PHONY: check-compiler
check-compiler: | $(AFTER_SETUP)
	@echo '__clang_major__ __GNUC__' | $(CC) -E -P -x c - 2>/dev/null | \
	    awk 'NF == 2 { ok = $$1 ~ /^[0-9]/ ? $$1 >= 22 : $$2 + 0 >= 16 } END { exit !ok }' || \
	    { echo "zcx needs GCC 16 or clang 22, or later, and CC=$(CC) is neither." >&2; exit 1; }

include runtime/runtime.mk
include gen/gen.mk

# All that compiling with zcx takes.
ZCX := $(BUILD)/bin/zcx-cc $(RUNTIME)
all: $(ZCX)

$(BUILD)/checked/runtime $(BUILD)/checked/generator: | check-compiler

include $(wildcard gen/*/*.mk bench/*.mk docs/*.mk tests/*.mk tests/*/*.mk .ci/*.mk)

setup:
	@missing=$$(for package in $(sort $(PRODUCT_PACKAGES) $(OTHER_PACKAGES)); do \
	    dpkg-query -W -f '$${Status}' $$package 2>/dev/null | grep -q 'ok installed' || \
	    echo $$package; done); \
	[ -z "$$missing" ] || { root=$$([ $$(id -u) = 0 ] || echo sudo); $$root apt-get update -q && \
	    $$root env DEBIAN_FRONTEND=noninteractive \
	    apt-get install -qy --no-install-recommends $$missing; }

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/objects -name '*.d' 2>/dev/null)
