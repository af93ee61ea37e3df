# The image examples use the libraries as Debian builds them, and netpbm makes their test files.

OTHER_PACKAGES += libpng-dev libjpeg-dev netpbm

# faulting_host.c includes a header from the porting guide.
$(BUILD)/tidy/tests/ports/programs/faulting_host.c.checked: $(BUILD)/porting/errors.h
$(BUILD)/porting/errors.h: docs/porting.md
	@mkdir -p $(@D)
	sed -n '/---- errors.h ----/,/---- errors.c ----/p' $< > $@

# CException looks for its settings on the include path.
$(BUILD)/tidy/tests/ports/%: TIDY_FLAGS += -Itests/ports/programs -isystem $(BUILD)/porting
