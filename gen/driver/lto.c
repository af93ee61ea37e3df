#include "gen/driver/lto.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "gen/driver/attempt.h"
#include "gen/lto/format/environment.h"

#define RETURN_SLOT_PASS "tree-retslot"

bool requests_lto(const Command *command)
{
    const Argument *option = command_find(command, "-flto -flto=* -fno-lto");
    return option && !g_str_equal(option->text, "-fno-lto");
}

/* The compiler's answer to `options`, which follow the user's, or "". */
static const char *query_compiler(const Command *command, const char *directory,
                                  const char *options)
{
    g_auto(Invocation) invocation = invocation_new(command);
    if (directory)
        invocation_add(&invocation, "-B", directory, nullptr);
    invocation_add_roles(&invocation, ROLE_GENERAL);
    g_autoptr(GString) answer = invocation_capture_output(&invocation, options);
    return command_format(command, "%s", answer ? g_strchomp(answer->str) : "");
}

const char *get_ir_producer(const Command *command, const CompilerTraits *traits)
{
    const char *option = traits == &gcc_traits ? "-dumpfullversion" : "-dumpversion";
    return command_format(command, "%s %s", traits->name, query_compiler(command, nullptr, option));
}

/* The command that `link` would run last, or nullptr. */
static GStrv get_linker_command(const Invocation *link)
{
    g_auto(Invocation) invocation = invocation_copy(link);
    invocation_add(&invocation, "-###", nullptr);
    g_auto(Attempt) attempt = run_attempt(&invocation);
    const char *line = attempt.status ? nullptr : g_strrstr(attempt.errors->str, "\n ");
    g_autofree char *last = line ? g_strndup(line + 1, strcspn(line + 1, "\n")) : nullptr;
    GStrv words = nullptr;
    return last && g_shell_parse_argv(last, nullptr, &words, nullptr) ? words : nullptr;
}

static const char *find_gcc_plugin(char **linker_command)
{
    for (char **word = linker_command; word[0] && word[1]; word++)
        if (g_str_equal(word[0], "-plugin") && g_str_has_suffix(word[1], "/liblto_plugin.so"))
            return word[1];
    return nullptr;
}

static void export_wrapped_symbols(char **linker_command)
{
    g_autoptr(GString) symbols = g_string_new(nullptr);
    for (char **word = linker_command; *word; word++)
        if (matches_any(*word, "--wrap=* -wrap=*") ||
            (matches_any(*word, "--wrap -wrap") && word[1]))
            g_string_append_printf(symbols, "%s\n",
                                   strchr(*word, '=') ? strchr(*word, '=') + 1 : word[1]);
    g_setenv(WRAPPED_VARIABLE, symbols->str, true);
}

static bool add_gcc_tools(Invocation *link, const char *directory, const char *plugin)
{
    const Command *command = link->command;
    /* gcc can be configured with the path of its assembler. */
    if (!g_str_has_prefix(query_compiler(command, directory, "-print-prog-name=as"), directory))
        return false;
    /* The output of -r is IR by default, which any later link would use. */
    if (command_find(command, "-flinker-output=rel"))
        return false;
    if (command_find(command, "-r"))
        invocation_add(link, "-flinker-output=nolto-rel", nullptr);
    g_autofree char *assembler =
        g_shell_quote(query_compiler(command, nullptr, "-print-prog-name=as"));
    g_setenv(ASSEMBLER_VARIABLE, assembler, true);
    g_setenv(LINKER_VARIABLE, plugin, true);
    g_setenv(PRODUCER_VARIABLE, get_ir_producer(command, &gcc_traits), true);
    g_ptr_array_insert(link->words, 0,
                       (void *)(uintptr_t)command_format(command, "-B%s", directory));
    /* Once `*p = f()` is inlined into a try, that pass would let f build its result in a local that
     * a handler reads. */
    invocation_add(link, "-fdwarf2-cfi-asm", "-fdisable-" RETURN_SLOT_PASS, nullptr);
    return true;
}

static char *format_clang_assembler(const Command *command)
{
    g_auto(Invocation) invocation = invocation_new(command);
    g_ptr_array_extend(invocation.words, command->compiler, nullptr, nullptr);
    invocation_add_roles(&invocation, ROLE_GENERAL);
    invocation_add_options(&invocation, "-Qunused-arguments -w -g0");
    if (command_find(command, "-masm=intel")) /* lld writes AT&T's syntax regardless */
        invocation_add(&invocation, "-masm=att", nullptr);
    GString *line = g_string_new(nullptr);
    for (unsigned i = 0; i < invocation.words->len; i++) {
        g_autofree char *word = g_shell_quote(invocation.words->pdata[i]);
        g_string_append_printf(line, "%s ", word);
    }
    return g_string_free(line, false);
}

static void add_clang_tools(Invocation *link, const char *directory, const char *lld)
{
    const Command *command = link->command;
    g_autofree char *assembler = format_clang_assembler(command);
    g_setenv(ASSEMBLER_VARIABLE, assembler, true);
    g_setenv(LINKER_VARIABLE, lld, true);
    g_setenv(PRODUCER_VARIABLE, get_ir_producer(command, &clang_traits), true);
    invocation_add(link, command_format(command, "--ld-path=%sld.lld", directory), nullptr);
}

/* With these, lld does not link, or generates its code in other processes. */
static bool redirects_lld_output(char **linker_command)
{
    for (char **word = linker_command; *word; word++)
        if (matches_any(*word, "--lto-emit-* --thinlto-index-only* --thinlto-single-module* "
                               "--thinlto-distributor* -plugin-opt=emit-* --plugin-opt=emit-* "
                               "-plugin-opt=thinlto-index-only* --plugin-opt=thinlto-index-only*"))
            return true;
    return false;
}

/* Returns false if the link's compiler or linker cannot use them. */
static bool add_lto_tools(Invocation *link)
{
    const char *directory =
        command_format(link->command, "%s/", get_installed_path(link->command, "libexec/zcx"));
    g_auto(GStrv) linker_command = get_linker_command(link);
    if (!linker_command || !g_file_test(directory, G_FILE_TEST_IS_DIR))
        return false;
    g_autofree char *linker = g_path_get_basename(linker_command[0]);
    const char *plugin = find_gcc_plugin(linker_command);
    if (plugin) {
        export_wrapped_symbols(linker_command);
        return add_gcc_tools(link, directory, plugin);
    }
    if (!g_str_has_prefix(linker, "ld.lld") || redirects_lld_output(linker_command))
        return false;
    add_clang_tools(link, directory, linker_command[0]);
    return true;
}

/* gcc has no option to suppress its notes about a disabled pass. */
static void remove_pass_notes(GString *messages)
{
    g_auto(GStrv) lines = g_strsplit(messages->str, "\n", -1);
    g_string_truncate(messages, 0);
    for (char **line = lines; *line; line++)
        if (!strstr(*line, RETURN_SLOT_PASS) || strstr(*line, "-fdisable-"))
            g_string_append_printf(messages, line[1] ? "%s\n" : "%s", *line);
}

int link_with_annotated_ir(const Invocation *link, Streams streams)
{
    g_auto(Invocation) with_tools = invocation_copy(link);
    if (!add_lto_tools(&with_tools))
        return invocation_run(link, streams);
    g_setenv(DIRECTORY_VARIABLE, create_temporary_directory(), true);
    g_auto(Attempt) attempt = run_attempt(&with_tools);
    remove_pass_notes(attempt.errors);
    if (!attempt.status || attempt.status > 128)
        return publish_attempt(&attempt, streams);
    /* If this fails too, its errors are the user's. */
    int status = invocation_run(link, streams);
    g_autofree char *path = get_link_file_path(FALLBACK_FILE), *reason = nullptr;
    if (!g_file_get_contents(path, &reason, nullptr, nullptr))
        reason = g_strconcat("with it, the link fails:\n", attempt.errors->str, nullptr);
    if (!status)
        (void)fprintf(stderr,
                      "zcx-cc: warning: files with annotations get no link-time optimisation: %s",
                      reason);
    return status;
}
