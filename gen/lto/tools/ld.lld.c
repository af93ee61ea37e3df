/* `ld.lld`, which clang runs in place of the real one. lld has no plugins and never runs an
 * assembler, so this runs it three times: to list the inputs, to compile their IR to assembly, and
 * to link the rewritten assembly in their place. */
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#include "gen/lto/format/archive.h"
#include "gen/lto/format/environment.h"
#include "gen/lto/link_time_tables.h"
#include "gen/lto/lld_inputs.h"
#include "gen/lto/llvm_hazards.h"
#include "gen/tables/sunk_copies.h"

#define WORDS(...) ((const char *[]){__VA_ARGS__, nullptr})

typedef struct {
    char **arguments; /* of the real lld, from its path on */
    char **options;   /* the same, with the contents of response files */
    const char *directory;
    GArray *inputs; /* of IrInput */
} Link;

/* Runs lld with the link's arguments and then `additions`, which override them. */
static int run_lld(const Link *link, const char *const *additions, Streams streams)
{
    g_auto(GStrv) words = concatenate_words((const char *const *)link->arguments, additions);
    return process_wait(process_start(words, streams));
}

/* Returns the standard output, and sets `messages`. Its output file is temporary. */
static GString *run_preliminary_step(const Link *link, const char *const *options,
                                     GString **messages)
{
    g_autofree char *output = get_link_file_path("output");
    g_auto(GStrv) additions = concatenate_words(options, WORDS("-o", output));
    Streams streams = {.output = memory_file_new(nullptr, 0),
                       .errors = memory_file_new(nullptr, 0)};
    int status = run_lld(link, (const char *const *)additions, streams);
    *messages = memory_file_read_and_close(streams.errors);
    if (status)
        request_fallback("%s", (*messages)->str);
    return memory_file_read_and_close(streams.output);
}

/* These options make lld stop soon after it has resolved the symbols. */
static GString *trace_inputs(const Link *link)
{
    g_autoptr(GString) messages = nullptr;
    return run_preliminary_step(
        link, WORDS("--trace", "--lto-emit-llvm", "--lto-O0", "--thinlto-single-module=//none//"),
        &messages);
}

/* ---- Runs of clang, one on each processor ---- */

typedef struct {
    GPid process;
    Streams streams;
    const char *name; /* of the module that it disassembles, or nullptr */
} ClangRun;

static void finish_oldest_run(GQueue *runs)
{
    g_autofree ClangRun *run = g_queue_pop_head(runs);
    int status = process_wait(run->process);
    g_autoptr(GString) messages = memory_file_read_and_close(run->streams.errors);
    g_autoptr(GString) output = memory_file_read_and_close(run->streams.output);
    if (status)
        request_fallback("%s", messages->str);
    LlvmHazards hazards = run->name ? find_llvm_hazards(output->str) : (LlvmHazards){};
    if (hazards.lacks_exceptions)
        request_fallback(LACKS_EXCEPTIONS_REASON, run->name);
    if (hazards.has_inlinable_convention)
        request_fallback("%s has a call with the ms_abi, preserve_most, preserve_all or regcall "
                         "convention in a function that is not noinline",
                         run->name);
}

static void finish_runs(GQueue *runs)
{
    while (runs->length)
        finish_oldest_run(runs);
}

static void start_clang(GQueue *runs, const char *const *options, MemoryFile input,
                        const char *name)
{
    if (runs->length >= g_get_num_processors())
        finish_oldest_run(runs);
    g_auto(GStrv) words = create_assembler_command(options);
    Streams streams = {input, memory_file_new(nullptr, 0), memory_file_new(nullptr, 0)};
    ClangRun run = {process_start(words, streams), streams, name};
    g_queue_push_tail(runs, g_memdup2(&run, sizeof run));
    close(input);
}

static void check_modules(const GArray *modules)
{
    GQueue runs = G_QUEUE_INIT;
    for (unsigned i = 0; i < modules->len; i++) {
        const Member *module = &g_array_index(modules, Member, i);
        size_t size;
        const char *bitcode = g_bytes_get_data(module->contents, &size);
        start_clang(&runs,
                    WORDS("-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o", "-", "-x",
                          "ir", "-"),
                    memory_file_new(bitcode, size), module->name);
    }
    finish_runs(&runs);
}

/* ---- Generating the code ---- */

static char *create_remap_option(const GString *rules)
{
    g_autofree char *path = get_link_file_path("remap");
    write_output(path, rules);
    return g_strconcat("--remap-inputs-file=", path, nullptr);
}

/* lld names each file OUTPUT.lto.*s. They are sorted, so that the link is reproducible. */
static void list_assembly_files(const char *directory, GQueue *paths)
{
    g_autoptr(GDir) entries = g_dir_open(directory, 0, nullptr);
    GSList *found = nullptr;
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (g_str_has_prefix(name, "output.lto.") && g_str_has_suffix(name, ".s"))
            found = g_slist_prepend(found, g_build_filename(directory, name, nullptr));
    for (found = g_slist_sort(found, (GCompareFunc)strcmp); found;
         found = g_slist_delete_link(found, found))
        g_queue_push_tail(paths, found->data);
}

static GQueue *list_generated_assembly(const Link *link)
{
    GQueue *paths = g_queue_new();
    list_assembly_files(link->directory, paths);
    for (unsigned i = 0; i < link->inputs->len; i++)
        list_assembly_files(g_array_index(link->inputs, IrInput, i).directory, paths);
    return paths;
}

/* Returns lld's messages. `option` may be nullptr. */
static GString *compile_ir(const Link *link, const char *option)
{
    g_autoptr(GString) rules = g_string_new(nullptr);
    for (unsigned i = 0; i < link->inputs->len; i++) {
        const IrInput *input = &g_array_index(link->inputs, IrInput, i);
        append_remap_rule(rules, input, input->ir_copy);
    }
    g_autofree char *remap = create_remap_option(rules);
    /* With assembly as its output, lld can neither write .dwo files nor use its cache. */
    GString *messages = nullptr;
    g_autoptr(GString) output = run_preliminary_step(
        link,
        WORDS(remap, "--lto-emit-asm", "-plugin-opt=dwo_dir=", "--thinlto-cache-dir=", option),
        &messages);
    return messages;
}

static void generate_assembly(const Link *link)
{
    g_autoptr(GString) messages = compile_ir(link, nullptr);
    write_stderr(messages);
    g_autoptr(GQueue) paths = list_generated_assembly(link);
    bool is_suspect = false;
    while (paths->length) {
        g_autofree char *path = g_queue_pop_head(paths);
        g_autoptr(GString) assembly = read_input(path);
        is_suspect = is_suspect || may_have_sunk_copy(assembly);
    }
    if (is_suspect)
        g_string_free(compile_ir(link, "-mllvm=" DISABLE_SINKING_OPTION), true);
}

/* Appends each object's quoted path to `script`. */
static void assemble_modules(const Link *link, const LinkMetadata *metadata, GString *script)
{
    GQueue runs = G_QUEUE_INIT;
    g_autoptr(GQueue) paths = list_generated_assembly(link);
    for (unsigned count = 0; paths->length; count++) {
        g_autofree char *path = g_queue_pop_head(paths);
        g_autofree char *object = g_strdup_printf("%s/lto.%u.o", link->directory, count);
        g_string_append_printf(script, " \"%s\"", object);
        start_clang(&runs, WORDS("-c", "-o", object, "-x", "assembler", "-"),
                    rewrite_assembly_file(path, metadata), nullptr);
    }
    finish_runs(&runs);
}

/* ---- The link of the objects ---- */

static const char *find_dependency_file(char **arguments)
{
    const char *path = nullptr;
    for (; *arguments; arguments++) {
        const char *option = *arguments + strspn(*arguments, "-");
        if (option != *arguments && g_str_has_prefix(option, "dependency-file"))
            path = strchr(option, '=') ? strchr(option, '=') + 1 : arguments[1];
    }
    return path;
}

/* The objects in `script` take the position of the first input with IR. */
static int link_objects(const Link *link, GString *script)
{
    g_autofree char *script_path = get_link_file_path("objects.ld");
    g_autoptr(GString) rules = g_string_new(nullptr);
    for (unsigned i = 0; i < link->inputs->len; i++) {
        const IrInput *input = &g_array_index(link->inputs, IrInput, i);
        if (i == 0 && input->native_archive)
            g_string_append_printf(script, " \"%s\"", input->native_archive);
        append_remap_rule(rules, input, i == 0 ? script_path : input->native_archive ?: "/dev/null");
    }
    write_output(script_path, g_string_append(script, ")\n"));
    g_autofree char *remap = create_remap_option(rules);
    /* A version script may name a symbol that is now internal. The step before has checked it. */
    int status = run_lld(link, WORDS(remap, "--undefined-version"), (Streams){});
    const char *dependency_file = find_dependency_file(link->options);
    if (!status && dependency_file)
        restore_dependency_file(dependency_file, link->directory, link->inputs);
    return status;
}

static GStrv expand_response_files(char **arguments)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (; *arguments; arguments++) {
        g_autofree char *text = nullptr;
        g_auto(GStrv) words = nullptr;
        if (**arguments == '@' && g_file_get_contents(*arguments + 1, &text, nullptr, nullptr) &&
            g_shell_parse_argv(text, nullptr, &words, nullptr))
            g_strv_builder_addv(builder, (const char **)(uintptr_t)words);
        else
            g_strv_builder_add(builder, *arguments);
    }
    return g_strv_builder_end(builder);
}

int main(int, char **argv)
{
    g_autofree char *lld = argv[0] = g_strdup(get_required_variable(LINKER_VARIABLE));
    g_auto(GStrv) options = expand_response_files(argv);
    bool uses_fat_objects = g_strv_contains((const char *const *)options, "--fat-lto-objects");
    Link link = {.arguments = argv,
                 .options = options,
                 .directory = get_required_variable(DIRECTORY_VARIABLE)};
    g_autoptr(GString) trace = trace_inputs(&link), lines = g_string_new(nullptr);
    g_autoptr(GArray) modules = create_members();
    g_autoptr(GArray) inputs = link.inputs =
        copy_ir_inputs(trace->str, link.directory, uses_fat_objects, lines, modules);
    if (!lines->len)
        return run_lld(&link, WORDS(nullptr), (Streams){});

    g_auto(LinkMetadata) metadata = read_link_metadata(lines);
    if (metadata.has_tables)
        check_modules(modules);
    generate_assembly(&link);
    g_autoptr(GString) script = g_string_new("INPUT(");
    assemble_modules(&link, &metadata, script);
    return link_objects(&link, script);
}
