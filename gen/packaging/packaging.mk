# `make install`, `make uninstall` and `make dist`.

OTHER_PACKAGES += git meson ninja-build autoconf ccache mandoc

PREFIX ?= /usr/local

# ---- What is installed. Each file has the same path below $(BUILD) as below the prefix. ----

MANUAL_SOURCES := $(wildcard docs/man/*.[1-8])
manual_page = share/man/man$(subst .,,$(suffix $1))/$(notdir $1)
MANUAL_PAGES := $(foreach source,$(MANUAL_SOURCES),$(call manual_page,$(source)))
CMAKE_PACKAGE := $(addprefix lib/cmake/zcx/,zcx-config.cmake zcx-config-version.cmake)
LINKER_SCRIPTS := lib/libzcx-unwinder.a lib/libzcx-unwinder.so

INSTALLED_PROGRAMS := bin/zcx-cc bin/zcx-lsda $(LTO_TOOLS)
INSTALLED_DATA := $(PUBLIC_HEADERS:$(BUILD)/%=%) lib/libzcx.a $(LINKER_SCRIPTS) $(CMAKE_PACKAGE) \
    $(MANUAL_PAGES)
INSTALLED_LIBRARY := libzcx.so.$(VERSION)
INSTALLED_LINKS := lib/$(SONAME) lib/libzcx.so
INSTALLED_PKG_CONFIG := lib/pkgconfig/zcx.pc

SUBSTITUTE_VARIABLES = sed -e 's/@VERSION@/$(VERSION)/g' -e 's/@SONAME@/$(SONAME)/g'

$(BUILD)/lib/cmake/zcx/%: gen/packaging/% Makefile
	@mkdir -p $(@D)
	$(SUBSTITUTE_VARIABLES) $< > $@

$(addprefix $(BUILD)/,$(LINKER_SCRIPTS)): $(BUILD)/lib/%: gen/packaging/%.ld
	@mkdir -p $(@D)
	cp $< $@

$(foreach source,$(MANUAL_SOURCES),$(eval $(BUILD)/$(call manual_page,$(source)): $(source)))
$(addprefix $(BUILD)/,$(MANUAL_PAGES)): Makefile
	@mkdir -p $(@D)
	$(SUBSTITUTE_VARIABLES) docs/man/$(@F) > $@

# After `make`, `sudo make install` has nothing to build, and creates no root-owned file in $(BUILD).
all: $(addprefix $(BUILD)/,$(INSTALLED_DATA))

# ---- Installing ----

# These reach the shell as variables, so that no character in them needs quoting.
install uninstall: export ZCX_PREFIX = $(PREFIX)
install uninstall: export ZCX_ROOT = $(DESTDIR)$(PREFIX)

check_prefix = $(if $(filter-out /%,$(firstword $(PREFIX))),$(error PREFIX must be an absolute path))
copy_files = for file in $2; do install -D -m $1 $(BUILD)/$$file "$$ZCX_ROOT/$$file" || exit; done

.PHONY: install uninstall dist
install: all
	$(check_prefix)
	$(call copy_files,755,$(INSTALLED_PROGRAMS))
	$(call copy_files,644,$(INSTALLED_DATA))
	install -m 755 $(BUILD)/lib/$(SONAME) "$$ZCX_ROOT/lib/$(INSTALLED_LIBRARY)"
	for link in $(INSTALLED_LINKS); do ln -sf $(INSTALLED_LIBRARY) "$$ZCX_ROOT/$$link" || exit; done
	{ printf 'prefix=%s\n' "$$ZCX_PREFIX" | sed 's/[[:blank:]#"'\''\\]/\\&/g'; \
	    $(SUBSTITUTE_VARIABLES) gen/packaging/zcx.pc; } | \
	    install -D -m 644 /dev/stdin "$$ZCX_ROOT/$(INSTALLED_PKG_CONFIG)"

# Directories such as bin and lib stay, since other packages may use them.
uninstall:
	$(check_prefix)
	for file in $(INSTALLED_PROGRAMS) $(INSTALLED_DATA) lib/$(INSTALLED_LIBRARY) $(INSTALLED_LINKS) \
	    $(INSTALLED_PKG_CONFIG); do rm -f "$$ZCX_ROOT/$$file" || exit; done
	for directory in "$$ZCX_ROOT/include/zcx" "$$ZCX_ROOT/lib/cmake/zcx" \
	    "$$ZCX_ROOT/libexec/zcx"; do \
	    [ ! -d "$$directory" ] || rmdir --ignore-fail-on-non-empty "$$directory" || exit; done

# ---- The source tarball. It needs no git, so that an unpacked one can make the next. ----

DISTRIBUTED := $(wildcard Makefile README.md LICENSE runtime personality gen tests bench docs \
    .ci .clang* .gitignore)

dist:
	@mkdir -p $(BUILD)
	tar --create --gzip --file=$(BUILD)/zcx-$(VERSION).tar.gz --transform='s,^,zcx-$(VERSION)/,S' \
	    --exclude-backups --sort=name --owner=0 --group=0 --numeric-owner --mode=u+w,go=rX \
	    $(if $(SOURCE_DATE_EPOCH),--mtime=@$(SOURCE_DATE_EPOCH)) $(DISTRIBUTED)
