/* The unwinders in the process: the implementations of the Itanium ABI's _Unwind_* functions.
 *
 * libgcc, libunwind and LLVM's libunwind export the same names, and the load order decides which
 * one each module binds to, while glibc always uses libgcc's. A context is valid only for the
 * unwinder that created it, so the runtime selects the functions for each use. Nothing here takes a
 * lock or keeps a pointer into another module. */
#ifndef ZCX_UNWINDER_H
#define ZCX_UNWINDER_H

#include <stdint.h>
#include <unwind.h>

typedef void ResumeFunction(struct _Unwind_Exception *unwind_header);

typedef struct {
    typeof(_Unwind_RaiseException) *raise_exception;
    ResumeFunction *resume;
    typeof(_Unwind_Backtrace) *backtrace;
    typeof(_Unwind_FindEnclosingFunction) *find_enclosing_function;
    typeof(_Unwind_GetIPInfo) *get_ip_info;
    typeof(_Unwind_GetCFA) *get_cfa;
    typeof(_Unwind_GetRegionStart) *get_region_start;
    typeof(_Unwind_GetLanguageSpecificData) *get_lsda;
    typeof(_Unwind_SetGR) *set_register;
    typeof(_Unwind_SetIP) *set_ip;
    bool is_libgcc;
} Unwinder;

/* The unwinder that the runtime's own references are bound to. */
Unwinder unwinder_get_default(void);

Unwinder unwinder_get_libgcc(void);

/* libgcc calls its own _Unwind_GetCFA through the PLT, except in a forced unwind or a backtrace.
 * Returns the function that has interposed it, so that libgcc cannot raise an exception, or 0. */
uintptr_t unwinder_find_libgcc_interposer(void);

/* Finds the unwinder that created `context`, and called a personality routine that returns to
 * `return_address`. Returns false if it exports no functions and is not a copy of libgcc's. */
[[nodiscard]] bool unwinder_find_caller(uintptr_t return_address, struct _Unwind_Context *context,
                                        Unwinder *unwinder);

/* Returns the unwinder that the module containing `client_address` calls. For a module that imports
 * none, such as libc or one linked with -static-libgcc, that is libgcc's. */
Unwinder unwinder_find_for_client(uintptr_t client_address);

#endif
