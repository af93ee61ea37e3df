#include "gen/driver/ir_assembly.h"

#include <unistd.h>

#include "gen/driver/lto.h"
#include "gen/lowering/mergeable_ir.h"
#include "gen/lto/format/ir_section.h"
#include "gen/lto/format/metadata.h"
#include "gen/tables/dynamic_stack.h"
#include "gen/tables/nothrow_calls.h"

static bool leaks_arrays(const Job *job, const Assembly *assembly)
{
    if (job->traits != &gcc_traits || !has_dynamic_stack_allocation(assembly))
        return false;
    g_auto(Invocation) invocation = invocation_new(job->command);
    invocation_add_roles(&invocation, ROLE_GENERAL);
    invocation_add_options(&invocation, "-fno-lto -O0 -w -fdump-tree-cfg=stdout -S -o /dev/null");
    invocation_add_input(&invocation, "-", "cpp-output");
    g_autoptr(GString) text = lowering_emit_plain_c(job->lowering);
    Streams streams = create_text_streams(text);
    int status = invocation_run(&invocation, streams);
    close(streams.input);
    close(streams.errors);
    g_autoptr(GString) dump = memory_file_read_and_close(streams.output);
    job_restore_names(dump->str, dump->len, job);
    return status || has_unprotected_array(job->lowering, dump->str);
}

char *format_ir_section(const Job *job, const GString *ir, const GString *compiled)
{
    const Placeholders *placeholders = &job->lowering->placeholders;
    g_autofree char *text = g_memdup2(compiled->str, compiled->len + 1);
    g_autoptr(Assembly) assembly = assembly_split(text, compiled->len);
    g_autoptr(GHashTable) declarations =
        select_link_declarations(assembly, placeholders->declarations);
    g_autofree char *metadata = format_metadata(placeholders, declarations, !job->command->aborts);
    g_autoptr(GString) contents =
        create_ir_section(get_ir_producer(job->command, job->traits), ir, metadata,
                          (job->command->aborts ? 0 : IR_HAS_TABLES) |
                              (leaks_arrays(job, assembly) ? IR_LEAKS_ARRAYS : 0));
    /* The flag "e" keeps the section out of a program. */
    return g_strdup_printf("\t.section " IR_SECTION_NAME ",\"e\",%%progbits\n\t.p2align 3\n"
                           "\t.incbin \"/dev/fd/%d\"\n",
                           memory_file_new(contents->str, contents->len));
}
