#include "gen/lto/lld_inputs.h"

#include <glib/gstdio.h>
#include <string.h>

#include "gen/common/files.h"
#include "gen/lto/format/archive.h"
#include "gen/lto/format/elf_file.h"
#include "gen/lto/format/environment.h"
#include "gen/lto/format/ir_section.h"

static void clear_ir_input(void *element)
{
    IrInput *input = element;
    g_free(input->path);
    g_free(input->directory);
    g_free(input->ir_copy);
    g_free(input->native_archive);
}

/* A line is "OBJECT" or "ARCHIVE(MEMBER)", and either name may hold parentheses. */
static char *find_traced_path(const char *line)
{
    for (const char *end = line + strlen(line); end;
         end = memrchr(line, '(', (size_t)(end - line))) {
        g_autofree char *path = g_strndup(line, (size_t)(end - line));
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return nullptr;
}

static GBytes *find_fat_bitcode(GBytes *object)
{
    g_autoptr(Elf) elf = open_elf_bytes(object);
    for (Section section = {}; read_next_section(elf, &section);)
        if (g_str_equal(section.name, ".llvm.lto") &&
            g_bytes_get_region(object, 1, section.header.sh_offset, section.header.sh_size))
            return g_bytes_new_from_bytes(object, section.header.sh_offset, section.header.sh_size);
    return nullptr;
}

/* The bitcode that `object` is or holds, or nullptr. */
static GBytes *extract_bitcode(GBytes *object, bool uses_fat_objects, GString *metadata)
{
    const void *magic = g_bytes_get_region(object, 1, 0, 4);
    if (magic && memcmp(magic, "BC\xc0\xde", 4) == 0)
        return g_bytes_ref(object);
    IrSection section;
    if (!find_ir_section(object, get_required_variable(PRODUCER_VARIABLE), &section))
        return uses_fat_objects ? find_fat_bitcode(object) : nullptr;
    g_string_append_len(metadata, section.metadata, (gssize)section.metadata_size);
    return g_bytes_new_from_bytes(object, section.ir_offset, section.ir_size);
}

/* The copy keeps the base name of the input, which --exclude-libs and linker scripts match. */
static char *write_copy(const IrInput *input, const char *subdirectory, const GArray *members)
{
    g_autofree char *name = g_path_get_basename(input->path);
    g_autofree char *directory = g_build_filename(input->directory, subdirectory, nullptr);
    char *path = g_build_filename(directory, name, nullptr);
    g_mkdir(directory, 0700);
    const Member *object = members->len ? &g_array_index(members, Member, 0) : nullptr;
    g_autoptr(GString) contents =
        object && !object->name ? g_string_new_len(g_bytes_get_data(object->contents, nullptr),
                                                   (gssize)g_bytes_get_size(object->contents))
                                : format_archive(members);
    write_output(path, contents);
    return path;
}

/* lld writes a member's assembly beside the path of its archive before any remapping. */
static void hide_archive_behind_script(IrInput *input)
{
    g_autofree char *archive = input->ir_copy;
    g_autoptr(GString) script = g_string_new(nullptr);
    g_string_printf(script, "INPUT(\"%s\")\n", archive);
    input->ir_copy = g_build_filename(input->directory, ".script", nullptr);
    write_output(input->ir_copy, script);
}

typedef struct {
    const char *directory;
    bool uses_fat_objects;
    GHashTable
        *loaded; /* the set of each object's or member's name, as format_module_name gives it */
    GString *metadata;
    GArray *modules;
    GArray *inputs;
} Copier;

static char *format_module_name(const char *path, const char *member_name)
{
    g_autofree char *base_name = member_name ? g_path_get_basename(member_name) : nullptr;
    return base_name ? g_strdup_printf("%s(%s)", path, base_name) : g_strdup(path);
}

static void add_input(const Copier *copier, const char *path)
{
    bool is_complete;
    g_autoptr(GArray) members = read_members(path, &is_complete);
    if (!is_complete)
        request_fallback("%s is not an archive in the format of System V", path);
    g_autoptr(GArray) native_members = create_members();
    for (unsigned i = 0; i < members->len; i++) {
        Member *member = &g_array_index(members, Member, i);
        GBytes *bitcode =
            extract_bitcode(member->contents, copier->uses_fat_objects, copier->metadata);
        if (!bitcode) {
            g_array_append_vals(native_members,
                                &(Member){g_strdup(member->name), g_bytes_ref(member->contents)},
                                1);
            continue;
        }
        g_bytes_unref(member->contents);
        member->contents = bitcode;
        g_autofree char *name = format_module_name(path, member->name);
        if (g_hash_table_contains(copier->loaded, name))
            g_array_append_vals(copier->modules,
                                &(Member){g_steal_pointer(&name), g_bytes_ref(bitcode)}, 1);
    }
    if (native_members->len == members->len)
        return;
    IrInput input = {.path = g_strdup(path),
                     .directory = g_strdup_printf("%s/%u", copier->directory, copier->inputs->len)};
    input.ir_copy = write_copy(&input, "", members);
    if (g_array_index(members, Member, 0).name) {
        input.native_archive = write_copy(&input, ".native", native_members);
        hide_archive_behind_script(&input);
    }
    g_array_append_val(copier->inputs, input);
}

GArray *copy_ir_inputs(const char *trace, const char *directory, bool uses_fat_objects,
                       GString *metadata, GArray *modules)
{
    g_autoptr(GHashTable) loaded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) lines = g_strsplit(trace, "\n", -1);
    for (char **line = lines; *line; line++) {
        char *path = find_traced_path(*line);
        if (!path)
            continue;
        const char *rest = *line + strlen(path);
        g_autofree char *member_name =
            *rest && rest[1] ? g_strndup(rest + 1, strlen(rest) - 2) : nullptr;
        g_hash_table_add(loaded, format_module_name(path, member_name));
        g_ptr_array_add(paths, path);
    }
    Copier copier = {directory, uses_fat_objects, loaded,
                     metadata,  modules,          g_array_new(false, false, sizeof(IrInput))};
    g_array_set_clear_func(copier.inputs, clear_ir_input);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < paths->len; i++)
        if (g_hash_table_add(seen, paths->pdata[i]))
            add_input(&copier, paths->pdata[i]);
    return copier.inputs;
}

/* The left side is a glob, and the file's syntax has no way to quote "=" or "#". */
void append_remap_rule(GString *rules, const IrInput *input, const char *replacement)
{
    g_autofree char *pattern = g_strdelimit(g_strdup(input->path), "*[]{}\\=#", '?');
    g_string_append_printf(rules, "%s=%s\n", pattern, replacement);
}

static GString *quote_for_make(const char *path)
{
    GString *quoted = g_string_new(path);
    g_string_replace(quoted, " ", "\\ ", 0);
    g_string_replace(quoted, "#", "\\#", 0);
    g_string_replace(quoted, "$", "$$", 0);
    return quoted;
}

/* lld writes "OUTPUT: \", a line " INPUT \" for each input, and then a rule "INPUT:" for each. */
void restore_dependency_file(const char *path, const char *directory, const GArray *inputs)
{
    g_autoptr(GString) text = read_input(path), result = g_string_new(nullptr),
                       rules = g_string_new(nullptr), prefix = quote_for_make(directory);
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (!strstr(*line, prefix->str) && !strstr(*line, "/dev/null"))
            g_string_append_printf(result, "%s\n", *line);
        for (unsigned i = 0; line == lines && i < inputs->len; i++) {
            g_autoptr(GString) input = quote_for_make(g_array_index(inputs, IrInput, i).path);
            g_string_append_printf(result, " %s \\\n", input->str);
            g_string_append_printf(rules, "%s:\n\n", input->str);
        }
    }
    write_output(path, g_string_append(result, rules->str));
}
