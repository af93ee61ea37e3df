/* liblto_plugin.so, which gcc finds before its own. It loads that one, and shows it the IR inside
 * an annotated object as if that were a member of an archive. So the linker itself searches for
 * libraries and selects their members, and no file is copied. */
#include <dlfcn.h>
#include <stdint.h>

#include <plugin-api.h>

#include "gen/common/fatal_error.h"
#include "gen/lto/format/elf_file.h"
#include "gen/lto/format/environment.h"
#include "gen/lto/format/ir_section.h"
#include "gen/lto/tools/gcc_hazards.h"

/* Debian 12's header is older than the second form of the handler, which GCC 14 introduced. */
enum { REGISTER_CLAIM_FILE_HOOK_V2 = 35 };
typedef enum ld_plugin_status ClaimHandlerV2(const struct ld_plugin_input_file *, int *, int);
typedef enum ld_plugin_status RegisterHandlerV2(ClaimHandlerV2 *);

static ld_plugin_register_claim_file register_with_linker;
static ld_plugin_claim_file_handler gcc_handler;
static RegisterHandlerV2 *register_with_linker_v2;
static ClaimHandlerV2 *gcc_handler_v2;

/* `section` is nullptr for an object without annotated IR. */
static void check_hazards(const char *name, GBytes *object, const IrSection *section)
{
    static bool has_tables;
    static char *name_without_exceptions;
    GccHazards hazards =
        section ? (GccHazards){!(section->flags & IR_HAS_TABLES), section->flags & IR_LEAKS_ARRAYS}
                : find_gcc_hazards(object);
    has_tables |= section && section->flags & IR_HAS_TABLES;
    if (!name_without_exceptions && hazards.lacks_exceptions)
        name_without_exceptions = g_strdup(name);
    if (has_tables && name_without_exceptions)
        request_fallback(LACKS_EXCEPTIONS_REASON, name_without_exceptions);
    if (hazards.leaks_arrays)
        append_to_link_file(ARRAYS_FILE, "", 0);
}

/* The linker wraps only a reference that is undefined in its object, which merging would change. */
static bool names_wrapped_symbol(GBytes *object)
{
    g_auto(GStrv) wrapped = g_strsplit(get_required_variable(WRAPPED_VARIABLE), "\n", -1);
    g_autoptr(Elf) elf = open_elf_bytes(object);
    for (Section section = {}; *wrapped && read_next_section(elf, &section);) {
        const char *name;
        for (int i = 0; section.header.sh_type == SHT_SYMTAB &&
                        (name = read_symbol(elf, &section, i, &(GElf_Sym){}));
             i++)
            if (*name && g_strv_contains((const char *const *)wrapped, name))
                return true;
    }
    return false;
}

/* The IR in `file`, or else `file` itself. */
static struct ld_plugin_input_file select_contents(struct ld_plugin_input_file file)
{
    g_autoptr(GMappedFile) mapping = g_mapped_file_new_from_fd(file.fd, false, nullptr);
    if (!mapping || (size_t)(file.offset + file.filesize) > g_mapped_file_get_length(mapping))
        return file;
    g_autoptr(GBytes) object = g_bytes_new_static(g_mapped_file_get_contents(mapping) + file.offset,
                                                  (size_t)file.filesize);
    IrSection section;
    bool has_ir = find_ir_section(object, get_required_variable(PRODUCER_VARIABLE), &section) &&
                  !names_wrapped_symbol(object);
    check_hazards(file.name, object, has_ir ? &section : nullptr);
    if (has_ir) {
        append_to_link_file(METADATA_FILE, section.metadata, section.metadata_size);
        file.offset += (off_t)section.ir_offset;
        file.filesize = (off_t)section.ir_size;
    }
    return file;
}

static enum ld_plugin_status claim_file(const struct ld_plugin_input_file *file, int *is_claimed)
{
    struct ld_plugin_input_file contents = select_contents(*file);
    return gcc_handler(&contents, is_claimed);
}

static enum ld_plugin_status claim_file_v2(const struct ld_plugin_input_file *file, int *is_claimed,
                                           int is_used)
{
    struct ld_plugin_input_file contents = select_contents(*file);
    return gcc_handler_v2(&contents, is_claimed, is_used);
}

static enum ld_plugin_status register_handler(ld_plugin_claim_file_handler handler)
{
    gcc_handler = handler;
    return register_with_linker(claim_file);
}

static enum ld_plugin_status register_handler_v2(ClaimHandlerV2 *handler)
{
    gcc_handler_v2 = handler;
    return register_with_linker_v2(claim_file_v2);
}

[[gnu::visibility("default")]] enum ld_plugin_status onload(struct ld_plugin_tv *linker_entries);

enum ld_plugin_status onload(struct ld_plugin_tv *linker_entries)
{
    void *library = dlopen(get_required_variable(LINKER_VARIABLE), RTLD_NOW);
    ld_plugin_onload gcc_onload = library ? (ld_plugin_onload)dlsym(library, "onload") : nullptr;
    if (!gcc_onload)
        exit_with_error("cannot load gcc's linker plugin: %s", dlerror());
    g_autoptr(GArray) entries = g_array_new(true, true, sizeof(struct ld_plugin_tv));
    for (; linker_entries->tv_tag != LDPT_NULL; linker_entries++) {
        struct ld_plugin_tv entry = *linker_entries;
        ld_plugin_register_claim_file *function = &entry.tv_u.tv_register_claim_file;
        if (entry.tv_tag == LDPT_REGISTER_CLAIM_FILE_HOOK) {
            register_with_linker = *function;
            *function = register_handler;
        } else if ((int)entry.tv_tag == REGISTER_CLAIM_FILE_HOOK_V2) {
            register_with_linker_v2 = (RegisterHandlerV2 *)(void (*)(void))*function;
            *function = (ld_plugin_register_claim_file)(void (*)(void))register_handler_v2;
        }
        g_array_append_val(entries, entry);
    }
    return gcc_onload(&g_array_index(entries, struct ld_plugin_tv, 0));
}
