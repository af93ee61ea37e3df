#include "gen/driver/link.h"

#include <stdlib.h>
#include <string.h>

#include "gen/driver/attempt.h"
#include "gen/driver/link_inputs.h"
#include "gen/driver/lto.h"
#include "gen/driver/runtime_use.h"

static bool names_shared_libunwind(const Command *command)
{
    bool is_named = command_find(command, "-lunwind");
    for (unsigned i = 0; i < command->arguments->len; i++)
        is_named |= strstr(command_get_argument(command, i)->text, "libunwind.so") != nullptr;
    return is_named && !command_find(command, "-r -static -static-pie -static-libgcc -nostdlib "
                                              "-nodefaultlibs -unwindlib=* --unwindlib=*");
}

Invocation create_whole_invocation(const Command *command)
{
    Invocation invocation = invocation_new(command);
    /* libunwind's _Unwind_* would interpose libgcc's, and thread exits would crash in C cleanups.
     */
    if (command->goal == GOAL_LINK && names_shared_libunwind(command))
        invocation_add(&invocation, "-Wl,--push-state,--no-as-needed,-lgcc_s,--pop-state", nullptr);
    /* gcc's driver would truncate the SARIF file that the generator has written. */
    bool only_links = command->has_generated_object && !command_count_inputs(command, INPUT_HEADER);
    invocation_add_roles(&invocation, only_links ? ROLE_ANY & ~ROLE_DIAGNOSTIC_SINK : ROLE_ANY);
    if (command_count_inputs(command, INPUT_HEADER) || command->goal == GOAL_TEXT)
        invocation_add_zcx(&invocation);
    return invocation;
}

static void add_runtime(Invocation *invocation)
{
    const Command *command = invocation->command;
    if (links_statically(command)) {
        /* libunwind has its own _Unwind_* and backtrace, so libgcc's and libc's must come first. */
        invocation_add(invocation, "-Xlinker", get_installed_path(command, "lib/libzcx.a"),
                       nullptr);
        invocation_add_options(invocation,
                               "-Wl,--eh-frame-hdr,--start-group -lgcc_eh -lc -Wl,--end-group "
                               "-lunwind-generic -lunwind -llzma");
        return;
    }
    invocation_add(invocation, "-Wl,--push-state,--as-needed,-Bdynamic", "-Xlinker",
                   get_installed_path(command, "lib/libzcx.so"), "-Wl,--pop-state", nullptr);
    const char *libraries = get_installed_path(command, "lib");
    if (!is_searched_by_loader(libraries, LOADER_CACHE_PATH))
        invocation_add(invocation, "-Xlinker", "-rpath", "-Xlinker", libraries, nullptr);
}

/* With nothing else to link, as in `cc -v` or for a precompiled header, the runtime would start a
 * link. */
static bool runs_linker(const Command *command)
{
    unsigned headers = command_count_inputs(command, INPUT_HEADER) -
                       command_count_inputs(command, INPUT_OTHER_SOURCE);
    return command->goal == GOAL_LINK &&
           (command_count_inputs(command, INPUT_FOR_LINKER) > headers ||
            command_find(command, "-l*"));
}

static bool takes_runtime(const Command *command)
{
    return !command_find(command, "-r -m32 -mx32 -nostdlib");
}

static int link_with_zcx(const Invocation *plain, const LinkInputs *inputs, Streams streams)
{
    const Command *command = plain->command;
    g_auto(Invocation) invocation = invocation_copy(plain);
    /* The runtime caches a dlopen'ed library's unwind rules under its build ID. This comes first,
     * so that the user's own --build-id wins. */
    if (command_find(command, "-shared"))
        g_ptr_array_insert(invocation.words, 0,
                           g_string_chunk_insert(command->texts, "-Wl,--build-id"));
    if (takes_runtime(command))
        add_runtime(&invocation);
    /* gcc optimises the IR that it finds even if the link has no -flto. */
    bool uses_ir = command_find(command, "-flto -flto=* -fno-lto") ? requests_lto(command)
                                                                   : inputs->has_annotated_ir;
    return uses_ir && inputs->can_be_read_again ? link_with_annotated_ir(&invocation, streams)
                                                : invocation_run(&invocation, streams);
}

/* A link that uses nothing of zcx gives the plain compiler's output. The inputs predict which kind
 * this is, and the output tells. A wrong prediction costs a second link. */
static int run_link(const Invocation *plain, Streams streams)
{
    const Command *command = plain->command;
    const char *output = command->output ? command->output : "a.out";
    LinkInputs inputs = scan_link_inputs(command);
    /* CMake takes the libraries that every C program needs from the output of -v. */
    if (inputs.mentions_zcx || !inputs.can_be_read_again || command_find(command, "-v")) {
        int status = link_with_zcx(plain, &inputs, streams);
        if (status || !inputs.can_be_read_again || !takes_runtime(command) ||
            links_statically(command) || get_runtime_use(output) != RUNTIME_UNUSED)
            return status;
        g_auto(Attempt) attempt = run_attempt(plain);
        return attempt.status ? publish_attempt(&attempt, streams) : 0;
    }
    g_auto(Attempt) attempt = run_attempt(plain);
    bool needs_runtime = attempt.status ? mentions_runtime_symbol(attempt.errors)
                                        : get_runtime_use(output) == RUNTIME_USED;
    return needs_runtime && takes_runtime(command) ? link_with_zcx(plain, &inputs, streams)
                                                   : publish_attempt(&attempt, streams);
}

int run_whole_invocation(const Invocation *invocation, Streams streams)
{
    return runs_linker(invocation->command) ? run_link(invocation, streams)
                                            : invocation_run(invocation, streams);
}

void exec_whole_invocation(const Command *command)
{
    Invocation invocation = create_whole_invocation(command);
    if (runs_linker(command))
        exit(run_link(&invocation, (Streams){}));
    invocation_exec(&invocation);
}
