#include "runtime/platform/module_identity.h"

#include <dlfcn.h>
#include <string.h>

#include "runtime/platform/link_map.h"
#include "runtime/platform/module.h"

/* From the start of its note. */
static constexpr size_t BUILD_ID_OFFSET = sizeof(ElfW(Nhdr)) + sizeof "GNU";

static bool is_build_id_note(const char *image, size_t offset)
{
    const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(image + offset);
    return note->n_type == NT_GNU_BUILD_ID && note->n_descsz >= sizeof(uint64_t) &&
           offset + BUILD_ID_OFFSET + note->n_descsz <= FIRST_PAGE_SIZE &&
           memcmp(note + 1, "GNU", sizeof "GNU") == 0;
}

/* Returns the offset of the build ID's note if the segment `notes` contains it, or else 0. */
static size_t find_build_id_in_segment(const char *image, const ElfW(Phdr) * notes)
{
    size_t padding = notes->p_align == 8 ? 7 : 3;
    size_t end = notes->p_offset + notes->p_filesz;
    for (size_t offset = notes->p_offset;
         end <= FIRST_PAGE_SIZE && offset + sizeof(ElfW(Nhdr)) <= end;) {
        if (is_build_id_note(image, offset))
            return offset;
        const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)(image + offset);
        size_t content = (offset + sizeof *note + note->n_namesz + padding) & ~padding;
        offset = (content + note->n_descsz + padding) & ~padding;
    }
    return 0;
}

[[gnu::noinline]] static size_t find_build_id(const char *image)
{
    size_t count, offset = 0;
    const ElfW(Phdr) *segments = module_get_segments(image, &count);
    for (size_t i = count; !offset && i-- > 0;) /* PT_NOTE is usually near the end */
        if (segments[i].p_type == PT_NOTE)
            offset = find_build_id_in_segment(image, &segments[i]);
    return offset;
}

/* Returns null if there is none. The last offset for the same load address is tried first. */
static const ElfW(Nhdr) * get_build_id_note(const char *image)
{
    static _Atomic uint16_t last_offsets[256];
    _Atomic uint16_t *last_offset = &last_offsets[(uint8_t)((uintptr_t)image / FIRST_PAGE_SIZE)];
    size_t offset = atomic_load_explicit(last_offset, memory_order_relaxed);
    if (!is_build_id_note(image, offset)) {
        offset = find_build_id(image);
        if (!offset)
            return nullptr;
        atomic_store_explicit(last_offset, (uint16_t)offset, memory_order_relaxed);
    }
    return (const ElfW(Nhdr) *)(image + offset);
}

/* This is a bijection of each argument, and carries each bit into both halves of the result. */
static uint64_t hash_word(uint64_t hash, const void *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

uint64_t module_get_identity(uintptr_t address)
{
    struct dl_find_object found;
    if (_dl_find_object((void *)address, &found) != 0)
        return 0;
    /* The low half must not cancel a type's serial number, which the rule cache XORs with it. */
    uint64_t hash = (uintptr_t)found.dlfo_map_start * UINT64_C(0x9e3779b97f4a7c15);
    const ElfW(Nhdr) *note = get_build_id_note(found.dlfo_map_start);
    if (!note) {
        uint64_t serial = link_map_get_serial(found.dlfo_link_map);
        hash = hash_word(hash_word(hash, &serial), (const void *)&found.dlfo_map_end);
        return hash >> 2 | (serial ? MODULE_IDENTITY_IS_UNIQUE : 0) | UINT64_C(1) << 63;
    }
    const char *word = (const char *)note + BUILD_ID_OFFSET;
    const char *last_word = word + note->n_descsz - sizeof hash; /* it may overlap the one before */
    for (; word < last_word; word += sizeof hash)
        hash = hash_word(hash, word);
    return hash_word(hash, last_word) >> 2 | MODULE_IDENTITY_IS_UNIQUE | UINT64_C(1) << 63;
}
