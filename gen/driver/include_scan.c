/* Reads the source and the project's own headers, whatever the conditionals say. */
#include "gen/driver/include_scan.h"

#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

#include "gen/driver/command/invocation.h"
#include "gen/driver/word_scan.h"

/* The depth of gcc's -fmax-include-depth. */
enum { MAX_INCLUDE_DEPTH = 200 };

typedef struct {
    GPtrArray *directories;
    GHashTable *inodes; /* of the files that have been read, since one can have many paths */
    GHashTable *searched_names; /* those that have been looked up in `directories` */
    GPtrArray *texts;           /* each after those that it includes */
    const char *zcx_directory;
    bool includes_zcx;
    unsigned depth;
} Search;

static void add_header(Search *search, const char *first_directory, const char *name);

static void add_included_headers(Search *search, const char *text, const char *directory)
{
    for (const char *at = text; (at = strchr(at, '#'));) {
        at += 1 + strspn(at + 1, " \t");
        if (strncmp(at, "include", strlen("include")) != 0)
            continue;
        at += strlen("include");
        at += strspn(at, " \t");
        if (*at != '"' && *at != '<')
            continue;
        g_autofree char *name = g_strndup(at + 1, strcspn(at + 1, "\">\n"));
        add_header(search, *at == '"' ? directory : nullptr, name);
    }
}

/* Returns whether there is such a file. */
static bool add_file(Search *search, const char *directory, const char *name)
{
    g_autofree char *path = g_build_filename(*name == '/' ? "" : directory, name, nullptr);
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    char *text;
    if (search->depth == MAX_INCLUDE_DEPTH ||
        !g_hash_table_add(search->inodes, GSIZE_TO_POINTER(status.st_ino)) ||
        !g_file_get_contents(path, &text, nullptr, nullptr))
        return true;
    g_autofree char *own_directory = g_path_get_dirname(path);
    search->depth++;
    add_included_headers(search, text, own_directory);
    search->depth--;
    g_ptr_array_add(search->texts, text);
    return true;
}

/* The word scan knows what <zcx.h> defines, but not the headers that build on it. */
static void add_header(Search *search, const char *first_directory, const char *name)
{
    if (g_str_equal(name, "zcx.h")) {
        search->includes_zcx = true;
        return;
    }
    bool is_done = (first_directory && add_file(search, first_directory, name)) ||
                   !g_hash_table_add(search->searched_names, g_strdup(name));
    for (unsigned i = 0; !is_done && i < search->directories->len; i++)
        is_done = add_file(search, search->directories->pdata[i], name);
    if (!is_done && g_str_has_prefix(name, "zcx/"))
        add_file(search, search->zcx_directory, name);
}

/* A macro on the command line may stand for an annotation. */
static char *format_command_macros(const Command *command)
{
    GString *macros = g_string_new(nullptr);
    for (unsigned i = 0; i < command->arguments->len; i++)
        if (g_str_has_prefix(command_get_argument(command, i)->text, "-D"))
            g_string_append_printf(macros, "#define %s\n",
                                   get_option_value(command_get_argument(command, i)));
    return g_string_free(macros, false);
}

/* -include FILE, or -Xclang -include -Xclang FILE. */
static void add_forced_headers(Search *search, const Command *command)
{
    for (unsigned i = 0; i < command->arguments->len; i++) {
        const Argument *option = command_get_argument(command, i);
        if (option->role == ROLE_PREPROCESSOR && matches_any(option->text, "-include -Xclang"))
            add_header(search, "", option->value);
    }
}

Usage predict_usage(const Command *command, const Argument *source)
{
    g_autoptr(GPtrArray) directories = g_ptr_array_new();
    g_autoptr(GHashTable) inodes = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    Search search = {directories, inodes, names, texts, get_installed_path(command, "include"),
                     false,       0};
    for (unsigned i = 0; i < command->arguments->len; i++)
        if (matches_any(command_get_argument(command, i)->text, "-I* -iquote"))
            g_ptr_array_add(directories,
                            (void *)(uintptr_t)get_option_value(command_get_argument(command, i)));
    g_ptr_array_add(texts, format_command_macros(command));
    add_forced_headers(&search, command);
    add_file(&search, "", g_str_equal(source->text, "-") ? "/dev/stdin" : source->text);

    bool mentions_zcx = search.includes_zcx;
    for (unsigned i = 0; !mentions_zcx && i < texts->len; i++)
        mentions_zcx = strstr(texts->pdata[i], "zcx") != nullptr;
    if (!mentions_zcx)
        return USAGE_NONE;
    return source->kind != INPUT_C || may_need_generator(texts) ? USAGE_GENERATOR
                                                                : USAGE_UNANNOTATED;
}
