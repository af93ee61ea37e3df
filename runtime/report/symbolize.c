#include "runtime/report/symbolize.h"

#include <errno.h>
#include <inttypes.h>

#include "runtime/platform/module.h"
#include "runtime/platform/unwind_table.h"
#include "runtime/report/symbol_table.h"

void print_code_address(uintptr_t address, FILE *stream)
{
    char name[256];
    const struct link_map *module = module_find_link_map(address);
    uintptr_t symbol_start =
        module ? symbol_table_find_function(module, address, name, sizeof name) : 0;
    /* The file may have been replaced, or its symbols may be incomplete. */
    uintptr_t function_start = unwind_table_find_function(address);
    bool is_name_valid = symbol_start && (!function_start || function_start == symbol_start);
    (void)fprintf(stream, "%s (%s+%#" PRIxPTR ")", is_name_valid ? name : "a function",
                  !module           ? "no library"
                  : *module->l_name ? module->l_name
                                    : program_invocation_name,
                  address - (module ? module->l_addr : 0));
}
