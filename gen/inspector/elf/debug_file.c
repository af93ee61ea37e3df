#include "gen/inspector/elf/debug_file.h"

#include <string.h>
#include <zlib.h>

#define SYSTEM_DEBUG_DIRECTORY "/usr/lib/debug"

/* Returns the build ID of `image` in hexadecimal, or nullptr. */
static char *get_build_id(const Image *image)
{
    const Section *note = image_find_section(image, ".note.gnu.build-id");
    size_t start = sizeof(Elf64_Nhdr) + sizeof ELF_NOTE_GNU;
    if (!note || note->size < start + 2)
        return nullptr;
    GString *id = g_string_new(nullptr);
    for (size_t i = start; i < note->size; i++)
        g_string_append_printf(id, "%02x", note->stored[i]);
    return g_string_free(id, false);
}

/* `link` holds a file name, padding to four bytes, and the CRC-32 of the debug file. */
static bool matches_checksum(const Section *link, const Image *candidate)
{
    const char *name = section_get_string(link, 0);
    uint32_t checksum;
    return name &&
           section_read_entry(link, strlen(name) / sizeof checksum + 1, &checksum,
                              sizeof checksum) &&
           checksum == crc32_z(0, candidate->stored, candidate->size);
}

Image *debug_file_open(const Image *image, const char *path)
{
    g_autofree char *id = get_build_id(image);
    if (image_find_section(image, ".debug_line"))
        return nullptr;
    g_autoptr(GPtrArray) candidate_paths = g_ptr_array_new_with_free_func(g_free);
    if (id)
        g_ptr_array_add(
            candidate_paths,
            g_strdup_printf(SYSTEM_DEBUG_DIRECTORY "/.build-id/%.2s/%s.debug", id, id + 2));
    const Section *link_section = image_find_section(image, ".gnu_debuglink");
    const char *link = section_get_string(link_section, 0);
    if (link) {
        g_autofree char *name = g_path_get_basename(link);
        g_autofree char *absolute = g_canonicalize_filename(path, nullptr);
        g_autofree char *directory = g_path_get_dirname(absolute);
        g_ptr_array_add(candidate_paths, g_build_filename(directory, name, nullptr));
        g_ptr_array_add(candidate_paths, g_build_filename(directory, ".debug", name, nullptr));
        g_ptr_array_add(candidate_paths,
                        g_build_filename(SYSTEM_DEBUG_DIRECTORY, directory, name, nullptr));
    }
    for (unsigned i = 0; i < candidate_paths->len; i++) {
        g_autoptr(Image) candidate = image_open(g_ptr_array_index(candidate_paths, i), nullptr);
        if (!candidate || !image_find_section(candidate, ".debug_line"))
            continue;
        g_autofree char *candidate_id = get_build_id(candidate);
        if (id ? g_strcmp0(id, candidate_id) == 0 : matches_checksum(link_section, candidate))
            return g_steal_pointer(&candidate);
    }
    return nullptr;
}
