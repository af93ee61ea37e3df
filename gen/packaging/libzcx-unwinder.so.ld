/* GNU ld script: the runtime's dependencies in a dynamic link, which must share the process's one
 * libgcc unwinder. libunwind has its own _Unwind_* and backtrace, so it comes last. */
INPUT(-lgcc_s -lc AS_NEEDED(-lunwind-generic -lunwind))
