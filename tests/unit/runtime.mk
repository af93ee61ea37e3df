# The runtime's objects that the unit tests link.

$(BUILD)/tests/unit: $(call objects,$(wildcard personality/lsda/*.c) \
    $(addprefix runtime/unwind/,rule_cache.c trace_cache.c trace_recorder.c) \
    $(addprefix runtime/platform/,fatal.c link_map.c module.c module_identity.c module_unload.c \
    pages.c thread.c thread_key.c thread_table.c dynamic_symbol.c unwinder.c))
