/* Private members of glibc's link map, which no lock-free function exposes. Their offset is found
 * at run time from known values, so an unknown layout is detected. All of this is
 * async-signal-safe, and preserves errno. */
#ifndef ZCX_LINK_MAP_H
#define ZCX_LINK_MAP_H

#include <link.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

/* Consecutive members of struct link_map in glibc's include/link.h. */
typedef struct {
    uintptr_t tls_initimage;
    size_t tls_initimage_size;
    size_t tls_blocksize;
    size_t tls_align;
    size_t tls_firstbyte_offset;
    ptrdiff_t tls_offset;
    size_t tls_modid;
    atomic_size_t tls_dtor_count;
    uintptr_t relro_addr;
    size_t relro_size;
    uint64_t serial; /* verified only by link_map_get_serial */
} LinkMapTail;

/* Returns null if the layout is unknown. */
LinkMapTail *link_map_get_tail(const struct link_map *module);

/* How many modules the process had loaded before `module`, unloaded ones included. So no other load
 * has the same number. Returns 0 if the layout is unknown. */
uint64_t link_map_get_serial(const struct link_map *module);

#endif
