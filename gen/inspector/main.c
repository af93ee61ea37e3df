/* zcx-lsda: shows the exception tables of an ELF file. Each layer uses only those below it.
 *
 *   views/   the output formats
 *   checks/  what --check looks for outside the LSDAs
 *   model/   the program, its functions and their decoded exception tables
 *   types/   type descriptors, and each language's rules for matching them
 *   dwarf/   .eh_frame and source lines
 *   elf/     sections, symbols, relocations and diagnostics
 */
#include <errno.h>
#include <locale.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <unistd.h>

#include "gen/inspector/elf/names.h"
#include "gen/inspector/model/program_loader.h"
#include "gen/inspector/views/format.h"
#include "gen/inspector/views/views.h"

/* The exit statuses. */
enum : int { STATUS_OK = 0, STATUS_INVALID_FILE = 1, STATUS_FAILURE = 2 };

typedef struct {
    const char *option;
    const char *help;
    void (*write)(const ViewRequest *);
} View;

static const View views[] = {
    {"hex", "Show every byte of the CIE, the FDE and the LSDA, field by field", write_hex_view},
    {"size", "Show the bytes of tables and unwind data against code", write_size_view},
    {"check", "Check the tables, and look for code without unwind information", write_check_view},
    {"json", "Write the tables as JSON", write_json_view},
    {"html", "Write a page that links source, call sites, actions and bytes", write_html_view},
};

typedef struct {
    void (*write)(const ViewRequest *);
    char *location;
    char *thrown;
    char **operands;
    const char *function; /* the last of `operands`, or nullptr */
    gboolean compares_files;
    gboolean lists_all;
    gboolean shows_version;
} Options;

static void clear_options(Options *options)
{
    g_free(options->location);
    g_free(options->thrown);
    g_strfreev(options->operands);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, clear_options)

/* Prints an escaped message to stderr, and returns STATUS_FAILURE. */
[[gnu::format(printf, 1, 2)]] static int print_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *printable = name_escape(message);
    (void)fprintf(stderr, "zcx-lsda: %s\n", printable);
    return STATUS_FAILURE;
}

/* Sets options->write from `is_selected`, which is parallel to `views`, and validates the options.
 * Returns an error message, or nullptr. */
static const char *select_view(Options *options, const gboolean *is_selected)
{
    unsigned view_count = options->location != nullptr;
    options->write = write_text_view;
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++) {
        if (is_selected[i]) {
            options->write = views[i].write;
            view_count++;
        }
    }
    if (view_count > 1)
        return "choose one view at a time";
    if (!options->location != !options->thrown)
        return "--explain and --throw must be used together";
    if (options->compares_files && view_count && options->write != write_json_view)
        return "--diff writes text, or JSON with --json";
    if (!options->operands)
        return "no file to read";
    unsigned file_count = options->compares_files ? 2 : 1;
    if (g_strv_length(options->operands) < file_count)
        return "--diff needs two files, the old and the new";
    if (g_strv_length(options->operands) > file_count + 1)
        return options->compares_files
                   ? "too many arguments: give two files and at most one function"
                   : "too many arguments: give one file and at most one function";
    options->function = options->operands[file_count];
    if (!g_strcmp0(options->function, "") || !g_strcmp0(options->thrown, ""))
        return "a name cannot be empty";
    return nullptr;
}

static bool parse_options(Options *options, int argc, char **argv, GError **error)
{
    gboolean is_selected[G_N_ELEMENTS(views)] = {};
    g_autoptr(GOptionContext) context = g_option_context_new(nullptr);
    g_option_context_set_summary(context, "Shows the exception tables (LSDAs) of an ELF file: each "
                                          "call site, its landing pad and its actions.");
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++) {
        GOptionEntry entry[] = {
            {views[i].option, 0, 0, G_OPTION_ARG_NONE, &is_selected[i], views[i].help, nullptr},
            {}};
        g_option_context_add_main_entries(context, entry, nullptr);
    }
    /* G_OPTION_ARG_FILENAME passes the bytes through without conversion, in any locale. */
    GOptionEntry other_entries[] = {
        {"explain", 0, 0, G_OPTION_ARG_FILENAME, &options->location,
         "Explain what both phases do at SOURCE:LINE or at an address", "LOCATION"},
        {"throw", 0, 0, G_OPTION_ARG_FILENAME, &options->thrown,
         "The exception's type, for --explain", "TYPE"},
        {"diff", 0, 0, G_OPTION_ARG_NONE, &options->compares_files,
         "Compare the tables of two files, OLD and NEW, function by function", nullptr},
        {"all", 0, 0, G_OPTION_ARG_NONE, &options->lists_all,
         "List every error, note or function, instead of the first few", nullptr},
        {"version", 0, 0, G_OPTION_ARG_NONE, &options->shows_version, "Show the version", nullptr},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->operands, nullptr,
         "FILE [FUNCTION], or --diff OLD NEW [FUNCTION]"},
        {}};
    g_option_context_add_main_entries(context, other_entries, nullptr);
    if (!g_option_context_parse(context, &argc, &argv, error))
        return false;
    const char *message = options->shows_version ? nullptr : select_view(options, is_selected);
    if (message)
        g_set_error_literal(error, INSPECTOR_ERROR, 0, message);
    return !message;
}

static const ColourScheme *select_colours(void)
{
    const char *no_color = g_getenv("NO_COLOR");
    bool is_enabled = !(no_color && *no_color) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    return is_enabled && isatty(STDOUT_FILENO) ? &terminal_colours : &no_colours;
}

static int print_diagnostics(const Program *program, const Options *options)
{
    const Diagnostics *diagnostics = &program->image->diagnostics;
    if (program->lines && program->lines->error_message)
        print_error("%s: source lines are missing: %s", program->name,
                    program->lines->error_message);
    g_autofree char *prefix = g_strconcat("zcx-lsda: ", program->name, ": ", nullptr);
    g_autoptr(GString) text = g_string_new(nullptr);
    format_errors(text, diagnostics, prefix, options->lists_all);
    flush_text(text, stderr);
    return diagnostics->list->len ? STATUS_INVALID_FILE : STATUS_OK;
}

static void warn_if_no_tables(const ViewRequest *request, const Options *options)
{
    if (options->write == write_check_view || request_get_next_fde(request, &(unsigned){0}))
        return;
    if (!request->is_whole_file)
        print_error("%s: %s has no exception table, so an exception passes it",
                    request->program->name, options->function);
    else if (request->program->image->diagnostics.list->len)
        print_error("%s: no exception tables can be read", request->program->name);
    else
        print_error("%s: no exception tables", request->program->name);
}

static void clear_request(ViewRequest *request)
{
    g_clear_pointer(&request->fdes, g_ptr_array_unref);
    g_clear_pointer(&request->program, program_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ViewRequest, clear_request)

/* Reads the file `path` into `*request`. Prints an error and returns false if it cannot. */
static bool open_request(ViewRequest *request, const Options *options, const char *path)
{
    g_autoptr(GError) error = nullptr;
    Image *image = image_open(path, &error);
    if (!image) {
        print_error("%s: %s", path, error->message);
        return false;
    }
    Program *program = program_new(image, path);
    *request = (ViewRequest){program,
                             program_select_functions(program, options->function),
                             !options->function,
                             stdout,
                             select_colours(),
                             options->lists_all};
    return true;
}

/* Prints an error and returns false if any output was lost. */
static bool flush_output(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    print_error("cannot write the output: %s", g_strerror(errno));
    return false;
}

static int inspect_file(const Options *options)
{
    const char *path = options->operands[0];
    g_autoptr(GError) error = nullptr;
    g_auto(ViewRequest) request = {};
    if (!open_request(&request, options, path))
        return STATUS_FAILURE;
    if (options->function && !request.fdes->len)
        g_set_error(&error, INSPECTOR_ERROR, 0, "no function %s with unwind information",
                    options->function);
    else if (options->location)
        write_explain_view(&request, options->location, options->thrown, &error);
    else
        options->write(&request);
    if (!flush_output())
        return STATUS_FAILURE;
    if (!error && !options->location)
        warn_if_no_tables(&request, options);
    int status = print_diagnostics(request.program, options);
    return error ? print_error("%s: %s", path, error->message) : status;
}

static int compare_files(const Options *options)
{
    g_auto(ViewRequest) old = {};
    g_auto(ViewRequest) new = {};
    if (!open_request(&old, options, options->operands[0]) ||
        !open_request(&new, options, options->operands[1]))
        return STATUS_FAILURE;
    if (options->function && !old.fdes->len && !new.fdes->len)
        return print_error("neither file has a function %s with unwind information",
                           options->function);
    if (options->write == write_json_view)
        write_json_diff_view(&old, &new);
    else
        write_diff_view(&old, &new);
    if (!flush_output())
        return STATUS_FAILURE;
    int old_status = print_diagnostics(old.program, options);
    int new_status = print_diagnostics(new.program, options);
    return MAX(old_status, new_status);
}

int main(int argc, char **argv)
{
    (void)setlocale(LC_CTYPE, ""); /* for the text of --help */
    static char buffer[1 << 16];   /* the capacity of a pipe */
    (void)setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    __fsetlocking(stdout, FSETLOCKING_BYCALLER);
    g_auto(Options) options = {};
    g_autoptr(GError) error = nullptr;
    if (!parse_options(&options, argc, argv, &error))
        return print_error("%s; try 'zcx-lsda --help'", error->message);
    if (options.shows_version)
        return puts("zcx-lsda " ZCX_VERSION) < 0 ? STATUS_FAILURE : STATUS_OK;
    return options.compares_files ? compare_files(&options) : inspect_file(&options);
}
