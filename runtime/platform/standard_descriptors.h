/* Keeps a library call that opens files from taking descriptor 0, 1 or 2. A program that has closed
 * one would otherwise read or write the library's file through its standard stream. */
#ifndef ZCX_STANDARD_DESCRIPTORS_H
#define ZCX_STANDARD_DESCRIPTORS_H

/* Fills each closed standard descriptor with one on which reads and writes still fail with EBADF.
 * Returns a bit mask of those descriptors. Neither function is a cancellation point. */
[[nodiscard]] unsigned standard_descriptors_reserve(void);

/* Closes the descriptors in `reserved_mask`. */
void standard_descriptors_release(unsigned reserved_mask);

#endif
