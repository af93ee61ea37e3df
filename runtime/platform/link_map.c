#include "runtime/platform/link_map.h"

#include <errno.h>
#include <gnu/libc-version.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/platform/module.h"

static constexpr size_t MAX_LINK_MAP_SIZE = 2048;

/* Returns how many bytes from `module` on can be read, up to MAX_LINK_MAP_SIZE. */
static size_t get_readable_size(const struct link_map *module)
{
    size_t size_in_page = -(uintptr_t)module % (size_t)getpagesize();
    unsigned char is_resident;
    bool is_readable = !size_in_page || size_in_page >= MAX_LINK_MAP_SIZE ||
                       mincore((void *)((uintptr_t)module + size_in_page), 1, &is_resident) == 0;
    return is_readable ? MAX_LINK_MAP_SIZE : size_in_page;
}

/* Returns the offset of the LinkMapTail, or 0. It examines libc's, which has TLS and RELRO. */
static size_t find_tail_offset(uintptr_t in_libc)
{
    const struct link_map *libc = module_find_link_map(in_libc);
    const ElfW(Phdr) *tls = module_find_segment(in_libc, PT_TLS);
    const ElfW(Phdr) *relro = module_find_segment(in_libc, PT_GNU_RELRO);
    size_t size = libc && tls && relro ? get_readable_size(libc) : 0;
    for (size_t offset = sizeof *libc; offset + sizeof(LinkMapTail) <= size;
         offset += alignof(LinkMapTail)) {
        const LinkMapTail *tail = (const LinkMapTail *)((const char *)libc + offset);
        if (tail->tls_initimage == libc->l_addr + tls->p_vaddr &&
            tail->tls_initimage_size == tls->p_filesz && tail->tls_blocksize == tls->p_memsz &&
            tail->tls_align == tls->p_align && tail->relro_addr == relro->p_vaddr &&
            tail->relro_size == relro->p_memsz)
            return offset;
    }
    return 0;
}

static LinkMapTail *get_tail_at(const struct link_map *module, size_t offset)
{
    return (LinkMapTail *)((uintptr_t)module + offset);
}

/* Serial numbers are consecutive, but the loader's own link map is listed out of their order. */
static bool has_serial_numbers(const struct link_map *libc, size_t offset)
{
    uint64_t serial = get_tail_at(libc, offset)->serial;
    for (const struct link_map *earlier = libc->l_prev; serial && earlier;
         earlier = earlier->l_prev)
        if (get_tail_at(earlier, offset)->serial == serial - 1)
            return true;
    return false;
}

typedef struct {
    uint16_t tail_offset; /* or 0 */
    bool has_serial;
    bool is_examined;
} Layout;

/* Threads that race here compute the same result. */
static Layout get_layout(void)
{
    static _Atomic Layout cached;
    Layout layout = atomic_load_explicit(&cached, memory_order_relaxed);
    if (layout.is_examined)
        return layout;
    int saved_errno = errno;
    uintptr_t in_libc = (uintptr_t)gnu_get_libc_version();
    size_t offset = find_tail_offset(in_libc);
    layout = (Layout){(uint16_t)offset,
                      offset && has_serial_numbers(module_find_link_map(in_libc), offset), true};
    atomic_store_explicit(&cached, layout, memory_order_relaxed);
    errno = saved_errno;
    return layout;
}

LinkMapTail *link_map_get_tail(const struct link_map *module)
{
    Layout layout = get_layout();
    return layout.tail_offset ? get_tail_at(module, layout.tail_offset) : nullptr;
}

uint64_t link_map_get_serial(const struct link_map *module)
{
    Layout layout = get_layout();
    return layout.has_serial ? get_tail_at(module, layout.tail_offset)->serial : 0;
}
