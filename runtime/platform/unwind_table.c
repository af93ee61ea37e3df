#include "runtime/platform/unwind_table.h"

#include <dlfcn.h>
#include <link.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

#include "runtime/platform/sanitizer.h"
#include "runtime/platform/standard_descriptors.h"

/* .eh_frame_hdr as every linker writes it. */
typedef struct {
    uint8_t format[4];
    int32_t eh_frame_offset;
    uint32_t entry_count;
    uint32_t entries[];
} EhFrameHeader;

/* Version 1, then the DW_EH_PE encodings of the members: pcrel sdata4, udata4, datarel sdata4. */
static const uint8_t supported_format[] = {1, 0x1b, 0x03, 0x3b};

static atomic_bool is_initialized;

#if UNW_VERSION < UNW_VERSION_CODE(1, 7)
/* Version 1.6 declares no function that searches a table without the loader's lock or malloc. Its
 * successors have the same soname, so their public function is preferred at run time, and the
 * private one is called only in the version whose source has this prototype. */
static_assert(UNW_VERSION == UNW_VERSION_CODE(1, 6), "zcx needs libunwind 1.6 or later");
#define unw_get_proc_info_in_range UNW_OBJ(get_proc_info_in_range)
[[gnu::weak]] extern int
unw_get_proc_info_in_range(unw_word_t start_ip, unw_word_t end_ip, unw_word_t eh_frame_table,
                           unw_word_t eh_frame_size, unw_word_t exidx_table, unw_word_t exidx_size,
                           unw_addr_space_t space, unw_word_t ip, unw_proc_info_t *procedure,
                           int need_unwind_info, void *argument);
extern int UNW_OBJ(dwarf_search_unwind_table)(unw_addr_space_t space, unw_word_t ip,
                                              unw_dyn_info_t *table, unw_proc_info_t *procedure,
                                              int need_unwind_info, void *argument);
#endif

/* Returns 0 or a libunwind error code. */
static int search_table(const EhFrameHeader *header, uintptr_t address, unw_proc_info_t *procedure,
                        int need_unwind_info)
{
#if UNW_VERSION < UNW_VERSION_CODE(1, 7)
    if (!unw_get_proc_info_in_range) {
        unw_dyn_info_t table = {.start_ip = address,
                                .end_ip = address + 1,
                                .format = UNW_INFO_FORMAT_REMOTE_TABLE,
                                .u.rti = {.segbase = (unw_word_t)header,
                                          .table_len = header->entry_count,
                                          .table_data = (unw_word_t)header->entries}};
        return UNW_OBJ(dwarf_search_unwind_table)(unw_local_addr_space, address, &table, procedure,
                                                  need_unwind_info, nullptr);
    }
#endif
    size_t size = sizeof *header + header->entry_count * (2 * sizeof *header->entries);
    return unw_get_proc_info_in_range(address, address + 1, (unw_word_t)header, size, 0, 0,
                                      unw_local_addr_space, address, procedure, need_unwind_info,
                                      nullptr);
}

/* Returns null if no module contains `address`, or if that module has no supported table. */
static const EhFrameHeader *find_table(uintptr_t address, struct dl_find_object *module)
{
    if (_dl_find_object((void *)address, module) != 0)
        return nullptr;
    const EhFrameHeader *header = module->dlfo_eh_frame;
    return header && memcmp(header->format, supported_format, sizeof supported_format) == 0
               ? header
               : nullptr;
}

/* Not inlined, since the cursor is large. */
[[gnu::noinline]] static void initialize_libunwind(void)
{
    static unw_context_t unused_context;
    unw_cursor_t unused_cursor;
    unsigned reserved_mask = standard_descriptors_reserve();
    /* Not unw_get_accessors: libunwind.so may interpose it, and would initialize its own state. */
    unw_init_local(&unused_cursor, &unused_context);
    standard_descriptors_release(reserved_mask);
    sanitizer_release(&is_initialized);
    atomic_store(&is_initialized, true);
}

/* Waiting is safe: the libunwind lock excludes this thread's signal handlers, and fork. */
void unwind_table_initialize(void)
{
    static atomic_flag has_started = ATOMIC_FLAG_INIT;
    while (!atomic_load(&is_initialized)) {
        if (atomic_flag_test_and_set(&has_started))
            sched_yield();
        else
            initialize_libunwind();
    }
    sanitizer_acquire(&is_initialized);
}

bool unwind_table_find_procedure(uintptr_t address, unw_proc_info_t *procedure,
                                 int need_unwind_info)
{
    struct dl_find_object module;
    const EhFrameHeader *header = find_table(address, &module);
    return header && search_table(header, address, procedure, need_unwind_info) == 0;
}

bool unwind_table_omits_code(uintptr_t address)
{
    struct dl_find_object module;
    const EhFrameHeader *header = find_table(address, &module);
    /* A JIT's buffer may be in .data or .bss, which linkers put after the dynamic section. */
    return header && address < (uintptr_t)module.dlfo_link_map->l_ld &&
           search_table(header, address, &(unw_proc_info_t){}, false) == -UNW_ENOINFO;
}

uintptr_t unwind_table_find_function(uintptr_t address)
{
    unw_proc_info_t procedure = {};
    bool is_listed =
        atomic_load(&is_initialized) && unwind_table_find_procedure(address, &procedure, false);
    return is_listed ? procedure.start_ip : 0;
}
