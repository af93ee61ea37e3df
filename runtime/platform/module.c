#include "runtime/platform/module.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <sys/auxv.h>

#include "runtime/platform/dynamic_symbol.h"

static const struct link_map *last_startup_module; /* null before the runtime's constructor */

const struct link_map *module_find_link_map(uintptr_t address)
{
    struct dl_find_object found;
    return _dl_find_object((void *)address, &found) == 0 ? found.dlfo_link_map : nullptr;
}

/* Returns null for the loader of a static program. */
static const struct link_map *find_auxiliary_module(unsigned long entry_type)
{
    int saved_errno = errno;
    uintptr_t address = getauxval(entry_type);
    errno = saved_errno;
    return module_find_link_map(address);
}

/* Whether `module` is `last`, or precedes it in its namespace's list. */
static bool is_listed_up_to(const struct link_map *module, const struct link_map *last)
{
    while (last && last != module)
        last = last->l_prev;
    return last != nullptr;
}

/* dlopen only appends to the list, so the modules before the loader are from start-up. */
static const struct link_map *find_loader_or_program(void)
{
    const struct link_map *loader = find_auxiliary_module(AT_BASE);
    return loader ? loader : find_auxiliary_module(AT_ENTRY);
}

/* Whether an earlier module needs the name of `module`, which no earlier module has. */
static bool is_dependency_of_earlier_module(const struct link_map *module)
{
    const char *name = basename(module->l_name);
    bool is_needed = false;
    for (const struct link_map *earlier = module->l_prev; earlier; earlier = earlier->l_prev) {
        if (strcmp(basename(earlier->l_name), name) == 0 ||
            dynamic_section_has_name(earlier, DT_SONAME, name))
            return false;
        is_needed = is_needed || dynamic_section_has_name(earlier, DT_NEEDED, name) ||
                    dynamic_section_has_name(earlier, DT_NEEDED, module->l_name);
    }
    return is_needed;
}

/* The list is in breadth-first order, so deeper dependencies follow the loader. */
void module_find_startup_modules(void)
{
    const struct link_map *last = find_loader_or_program();
    while (last && last->l_next && is_dependency_of_earlier_module(last->l_next))
        last = last->l_next;
    last_startup_module = last;
}

bool module_is_from_startup(uintptr_t address)
{
    return is_listed_up_to(module_find_link_map(address),
                           last_startup_module ? last_startup_module : find_loader_or_program());
}

bool module_is_permanent(uintptr_t address)
{
    const struct link_map *module = module_find_link_map(address);
    return (module && module == module_find_link_map((uintptr_t)module_find_link_map)) ||
           module_is_from_startup(address);
}

bool modules_share_namespace(uintptr_t left, uintptr_t right)
{
    const struct link_map *left_module = module_find_link_map(left);
    const struct link_map *right_module = module_find_link_map(right);
    return is_listed_up_to(left_module, right_module) || is_listed_up_to(right_module, left_module);
}

bool module_is_in_base_namespace(uintptr_t address)
{
    const struct link_map *program = find_auxiliary_module(AT_ENTRY);
    return !program || is_listed_up_to(program, module_find_link_map(address));
}

const ElfW(Phdr) * module_get_segments(const char *image, size_t *count)
{
    const ElfW(Ehdr) *file = (const ElfW(Ehdr) *)image;
    bool is_valid = memcmp(file->e_ident, ELFMAG, SELFMAG) == 0 &&
                    file->e_phoff + file->e_phnum * sizeof(ElfW(Phdr)) <= FIRST_PAGE_SIZE;
    *count = is_valid ? file->e_phnum : 0;
    return (const ElfW(Phdr) *)(image + (is_valid ? file->e_phoff : 0));
}

const ElfW(Phdr) * module_find_segment(uintptr_t address, uint32_t type)
{
    struct dl_find_object found;
    if (_dl_find_object((void *)address, &found) != 0)
        return nullptr;
    size_t count;
    const ElfW(Phdr) *segments = module_get_segments(found.dlfo_map_start, &count);
    for (size_t i = 0; i < count; i++)
        if (segments[i].p_type == type)
            return &segments[i];
    return nullptr;
}
