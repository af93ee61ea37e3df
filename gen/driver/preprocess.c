#include "gen/driver/preprocess.h"

#include <string.h>
#include <unistd.h>

#include "gen/driver/command/invocation.h"
#include "gen/driver/command/output_paths.h"
#include "gen/driver/diagnostics/sinks.h"
#include "gen/driver/front_end.h"
#include "gen/driver/pragma_macros.h"

static bool contains_text(const GString *text, const char *part)
{
    return memmem(text->str, text->len, part, strlen(part));
}

static bool includes_zcx_header(const GString *preprocessed)
{
    return contains_text(preprocessed, "__zcx_type");
}

bool is_plain_source(const Command *command, const Argument *source)
{
    g_auto(Invocation) invocation = invocation_new_for_source(command, source);
    g_autoptr(GString) text = invocation_capture_output(&invocation, "-E -w");
    return text && !includes_zcx_header(text);
}

/* The plain compiler goes on after most preprocessor errors, and writes to the user's sinks. */
static void report_preprocessor_failure(const Command *command, const Argument *source,
                                        const GString *messages)
{
    g_auto(Invocation) invocation = invocation_new_for_source(command, source);
    invocation_add(&invocation, "-fsyntax-only", "-D__ZCX_CHECK__", nullptr);
    invocation_add_sinks(&invocation, source);
    if (!invocation_run(&invocation, (Streams){}))
        write_stderr(messages);
}

/* ---- Text from an earlier run of the preprocessor ----
 * -E expands everything. gcc's -fdirectives-only and clang's -frewrite-includes leave the macros,
 * but have decided the conditionals of <zcx.h>, so its stand-ins are gone as after -E. */

void detect_preprocessed_source(Argument *source)
{
    /* The compiler reports a source that cannot be read. */
    if (!g_str_equal(source->text, "-") &&
        (!g_file_test(source->text, G_FILE_TEST_IS_REGULAR) || access(source->text, R_OK) != 0))
        return;
    g_autoptr(GString) text = read_input(source->text);
    if (!contains_text(text, "struct __zcx_type {"))
        return;
    /* For a .i file, clang would drop the macros that zcx-cc defines. */
    if (source->kind == INPUT_C || contains_text(text, "/* expanded by -frewrite-includes */"))
        source->language = "c";
    source->kind = INPUT_PREPROCESSED_C;
}

static bool has_macros(const Command *command, const Argument *source)
{
    return source->kind != INPUT_PREPROCESSED_C || g_str_equal(source->language, "c") ||
           command_find(command, "-fdirectives-only");
}

/* gcc's -E takes a .i file only as C, and then needs to be told what its suffix implies. */
static Invocation create_expanding_invocation(const Command *command, const Argument *source)
{
    Argument as_c = *source;
    if (source->kind == INPUT_PREPROCESSED_C)
        as_c.language = "c";
    Invocation invocation = invocation_new_for_source(command, &as_c);
    if (source->kind == INPUT_PREPROCESSED_C && command_find(command, "-fdirectives-only"))
        invocation_add(&invocation, "-fpreprocessed", "-fdirectives-only", nullptr);
    return invocation;
}

/* nullptr if it fails. Its warnings are dropped, since a later run gives them again. */
static GString *preprocess_source(const Command *command, const Argument *source, int *status)
{
    if (!has_macros(command, source))
        return read_input(source->text);
    g_auto(Invocation) invocation = create_expanding_invocation(command, source);
    invocation_add(&invocation, "-E", "-w", nullptr);
    invocation_add_roles(&invocation, ROLE_DEPENDENCIES);
    if (command_find(command, "-MD -MMD") && !command_find(command, "-MF*"))
        invocation_add(&invocation, "-MF", get_dependency_path(command, source), nullptr);
    if (command_find(command, "-MD -MMD") && !command_find(command, "-MT* -MQ*"))
        invocation_add(&invocation, "-MQ", get_dependency_target(command, source), nullptr);
    Streams streams = {.output = memory_file_new(nullptr, 0),
                       .errors = memory_file_new(nullptr, 0)};
    *status = invocation_run(&invocation, streams);
    g_autoptr(GString) messages = memory_file_read_and_close(streams.errors);
    g_autoptr(GString) text = memory_file_read_and_close(streams.output);
    if (*status)
        report_preprocessor_failure(command, source, messages);
    return *status ? nullptr : g_steal_pointer(&text);
}

/* <zcx.h> leaves a line such as `typedef char __zcx_old_GCC_12_2;` in the preprocessed text. */
static void refuse_old_compiler(const GString *text)
{
    static const char marker[] = "typedef char __zcx_old_";
    const char *name = memmem(text->str, text->len, marker, strlen(marker));
    if (!name)
        return;
    name += strlen(marker);
    g_autofree char *compiler = g_strndup(name, strcspn(name, "; \n"));
    compiler[strcspn(compiler, "_")] = strchr(compiler, '_') ? ' ' : '\0';
    exit_with_error(
        "zcx needs GCC 16 or clang 22, but the compiler is %s; ZCX_CC names the one to use",
        g_strdelimit(compiler, "_", '.'));
}

Preprocessed preprocess_and_lower(const Command *command, const Argument *source)
{
    Preprocessed result = {};
    GString *text = result.text = preprocess_source(command, source, &result.status);
    if (!text || !includes_zcx_header(text))
        return result;
    refuse_old_compiler(text);
    if (text->len >= SOURCE_MAX_LENGTH)
        exit_with_error("%s: a file that uses zcx may have at most %zu MiB after preprocessing",
                        source->text, SOURCE_MAX_LENGTH >> 20);

    if (has_macros(command, source))
        expand_pragma_macros(command, source, text);
    FrontEnd front_end = get_front_end(command);
    result.lowering =
        lower_source(text->str, text->len, source->text, source->kind == INPUT_C, &front_end);
    return result;
}

void preprocessed_clear(Preprocessed *preprocessed)
{
    g_clear_pointer(&preprocessed->lowering, lowering_free);
    if (preprocessed->text)
        g_string_free(preprocessed->text, true);
}
