/* Finds the unwind table entry (FDE) for a code address. This uses _dl_find_object, which takes no
 * lock, where libunwind's own lookup takes the dynamic loader's. */
#ifndef ZCX_UNWIND_TABLE_H
#define ZCX_UNWIND_TABLE_H

#include <libunwind.h>
#include <stdint.h>

/* Initializes libunwind if necessary. Version 1.6 opens a pipe then, so this waits for the first
 * use. Call it before any other libunwind function, with the libunwind lock held. */
void unwind_table_initialize(void);

/* Fills *procedure for the function that contains `address`. Returns false if no module's table
 * lists it. With `need_unwind_info`, libunwind allocates, so the libunwind lock must be held. */
[[nodiscard]] bool unwind_table_find_procedure(uintptr_t address, unw_proc_info_t *procedure,
                                               int need_unwind_info);

/* Returns the start of the function that contains `address`, or 0 if no module's table lists it or
 * libunwind is not initialized. Takes no lock. */
uintptr_t unwind_table_find_function(uintptr_t address);

/* Whether `address` is in a module's own code, but not in its table. No unwinder can unwind such a
 * frame, whereas a JIT may have registered any other with libgcc. libunwind must be initialized. */
bool unwind_table_omits_code(uintptr_t address);

#endif
