#include "gen/lto/format/archive.h"

#include <ar.h>
#include <string.h>

#include "gen/lto/format/elf_file.h"

#define THIN_ARCHIVE_MAGIC "!<thin>\n"

typedef struct {
    const char *path;
    GBytes *file;
    bool is_thin;
    const char *long_names;
    size_t long_names_size;
} Archive;

static void clear_member(void *element)
{
    Member *member = element;
    g_free(member->name);
    g_bytes_unref(member->contents);
}

GArray *create_members(void)
{
    GArray *members = g_array_new(false, false, sizeof(Member));
    g_array_set_clear_func(members, clear_member);
    return members;
}

static bool parse_field(const char *field, size_t length, guint64 limit, guint64 *value)
{
    g_autofree char *text = g_strchomp(g_strndup(field, length));
    return g_ascii_string_to_unsigned(text, 10, 0, limit, value, nullptr);
}

/* "NAME/", or "/OFFSET" into the long names, where "/\n" ends it. nullptr for any other form. */
static char *read_member_name(const Archive *archive, const struct ar_hdr *header)
{
    const char *start = header->ar_name, *end = memchr(start, '/', sizeof header->ar_name);
    guint64 offset;
    if (end == start) {
        if (!archive->long_names ||
            !parse_field(start + 1, sizeof header->ar_name - 1, archive->long_names_size, &offset))
            return nullptr;
        start = archive->long_names + offset;
        end = memmem(start, archive->long_names_size - offset, "/\n", 2);
    }
    return end && !g_str_has_prefix(header->ar_name, "#1/")
               ? g_strndup(start, (size_t)(end - start))
               : nullptr;
}

static GBytes *map_thin_member(const Archive *archive, const char *name)
{
    g_autofree char *directory = g_path_get_dirname(archive->path);
    g_autofree char *path = g_build_filename(*name == '/' ? "" : directory, name, nullptr);
    return map_regular_file(path);
}

/* Returns false at the first member that cannot be read. */
static bool add_members(Archive *archive, GArray *members)
{
    size_t file_size, offset = SARMAG;
    const char *bytes = g_bytes_get_data(archive->file, &file_size);
    while (offset + sizeof(struct ar_hdr) <= file_size) {
        const struct ar_hdr *header = (const void *)(bytes + offset);
        offset += sizeof *header;
        bool is_table = header->ar_name[0] == '/' && !g_ascii_isdigit(header->ar_name[1]);
        guint64 size = 0;
        if ((is_table || !archive->is_thin) &&
            !parse_field(header->ar_size, sizeof header->ar_size, file_size - offset, &size))
            return false;
        if (is_table && header->ar_name[1] == '/') {
            archive->long_names = bytes + offset;
            archive->long_names_size = size;
        } else if (!is_table) {
            g_autofree char *name = read_member_name(archive, header);
            GBytes *contents = !name ? nullptr
                               : archive->is_thin
                                   ? map_thin_member(archive, name)
                                   : g_bytes_new_from_bytes(archive->file, offset, size);
            if (!contents)
                return false;
            g_array_append_vals(members, &(Member){g_path_get_basename(name), contents}, 1);
        }
        offset += size + size % 2;
    }
    return offset >= file_size;
}

static bool starts_with_magic(GBytes *file, const char *magic)
{
    const void *start = g_bytes_get_region(file, 1, 0, SARMAG);
    return start && memcmp(start, magic, SARMAG) == 0;
}

GArray *read_members(const char *path, bool *is_complete)
{
    GArray *members = create_members();
    g_autoptr(GBytes) file = map_regular_file(path);
    *is_complete = file != nullptr;
    if (!file)
        return members;
    Archive archive = {.path = path, .file = file};
    archive.is_thin = starts_with_magic(file, THIN_ARCHIVE_MAGIC);
    if (archive.is_thin || starts_with_magic(file, ARMAG))
        *is_complete = add_members(&archive, members);
    else
        g_array_append_vals(members, &(Member){nullptr, g_bytes_ref(file)}, 1);
    return members;
}

/* In BSD's form, where a name of any length precedes the contents. */
GString *format_archive(const GArray *members)
{
    GString *out = g_string_new(ARMAG);
    for (unsigned i = 0; i < members->len; i++) {
        const Member *member = &g_array_index(members, Member, i);
        size_t size, name_length = strlen(member->name), name_size = name_length + name_length % 2;
        const char *contents = g_bytes_get_data(member->contents, &size);
        g_string_append_printf(out, "#1/%-13zu%-12d%-6d%-6d%-8d%-10zu" ARFMAG, name_size, 0, 0, 0,
                               644, name_size + size);
        g_string_append_len(out, member->name, (gssize)name_size);
        g_string_append_len(out, contents, (gssize)size);
        g_string_append_len(out, "\n", (gssize)(size % 2));
    }
    return out;
}
