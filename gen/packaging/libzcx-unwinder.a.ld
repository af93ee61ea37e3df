/* GNU ld script: the runtime's dependencies in a -static link.
 * libunwind has its own _Unwind_* and backtrace, so libgcc's and libc's must come first. */
GROUP(-lgcc_eh -lc)
INPUT(-lunwind-generic -lunwind -llzma)
