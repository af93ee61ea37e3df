#include "gen/common/process.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gen/common/fatal_error.h"

/* A child to end or a temporary file to remove on exit. These form a linked list, which a signal
 * handler can traverse safely. */
typedef struct ExitCleanup {
    struct ExitCleanup *next;
    volatile GPid process;
    char *path;
} ExitCleanup;

static ExitCleanup *exit_cleanups;
static volatile sig_atomic_t is_deferring_signals, deferred_signal;

static int remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
    (void)remove(path);
    return 0;
}

static void run_exit_cleanups(int signal_number)
{
    for (const ExitCleanup *cleanup = exit_cleanups; cleanup; cleanup = cleanup->next)
        if (cleanup->process && kill(cleanup->process, signal_number) == 0)
            waitpid(cleanup->process, nullptr, 0);
    for (const ExitCleanup *cleanup = exit_cleanups; cleanup; cleanup = cleanup->next)
        if (cleanup->path && unlink(cleanup->path) != 0 && errno == EISDIR)
            nftw(cleanup->path, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static void handle_fatal_signal(int signal_number)
{
    if (is_deferring_signals) {
        deferred_signal = signal_number;
        return;
    }
    run_exit_cleanups(signal_number);
    (void)signal(signal_number, SIG_DFL);
    (void)raise(signal_number);
}

/* Call this before creating a file or a child, and resume_signals once it is in the list. Blocking
 * the signals would block them in a child too. */
static void defer_signals(void)
{
    is_deferring_signals = true;
}

static void resume_signals(void)
{
    atomic_signal_fence(memory_order_seq_cst);
    is_deferring_signals = false;
    if (deferred_signal)
        (void)raise(deferred_signal);
}

static void handle_exit(void)
{
    run_exit_cleanups(SIGTERM);
}

static ExitCleanup *add_exit_cleanup(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ};
    for (size_t i = 0; !exit_cleanups && i < G_N_ELEMENTS(signals); i++) {
        struct sigaction action;
        if (sigaction(signals[i], nullptr, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaction(
                signals[i],
                &(struct sigaction){.sa_handler = handle_fatal_signal, .sa_flags = SA_RESTART},
                nullptr);
    }
    if (!exit_cleanups)
        (void)atexit(handle_exit);
    ExitCleanup *cleanup = g_new(ExitCleanup, 1);
    *cleanup = (ExitCleanup){.next = exit_cleanups};
    __atomic_store_n(&exit_cleanups, cleanup, __ATOMIC_SEQ_CST);
    return cleanup;
}

const char *create_temporary_file(const char *prefix)
{
    ExitCleanup *cleanup = add_exit_cleanup();
    char *path = g_strconcat(prefix, ".zcxXXXXXX", nullptr);
    defer_signals();
    int descriptor = g_mkstemp_full(path, O_WRONLY, 0666);
    if (descriptor < 0)
        exit_with_error("cannot create a file for %s: %s", prefix, g_strerror(errno));
    cleanup->path = path;
    resume_signals();
    close(descriptor);
    return path;
}

const char *create_temporary_directory(void)
{
    ExitCleanup *cleanup = add_exit_cleanup();
    g_autoptr(GError) error = nullptr;
    defer_signals();
    cleanup->path = g_dir_make_tmp("zcxXXXXXX", &error);
    resume_signals();
    if (!cleanup->path)
        exit_with_error("cannot create a temporary directory: %s", error->message);
    return cleanup->path;
}

[[noreturn]] static void exit_with_spawn_error(const char *compiler, const char *reason)
{
    exit_with_error("cannot run the compiler '%s': %s; ZCX_CC names the one to use", compiler,
                    reason);
}

GStrv concatenate_words(const char *const *first, const char *const *second)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)(uintptr_t)first);
    g_strv_builder_addv(builder, (const char **)(uintptr_t)second);
    return g_strv_builder_end(builder);
}

GPid process_start(char **words, Streams streams)
{
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                        G_SPAWN_LEAVE_DESCRIPTORS_OPEN |
                        (streams.input ? 0 : G_SPAWN_CHILD_INHERITS_STDIN);
    ExitCleanup *cleanup = add_exit_cleanup();
    GPid process;
    g_autoptr(GError) error = nullptr;
    defer_signals();
    if (!g_spawn_async_with_fds(nullptr, words, nullptr, flags, nullptr, nullptr, &process,
                                streams.input ? streams.input : -1,
                                streams.output ? streams.output : -1,
                                streams.errors ? streams.errors : -1, &error))
        exit_with_spawn_error(words[0], error->code == G_SPAWN_ERROR_NOENT ? g_strerror(ENOENT)
                                                                           : error->message);
    cleanup->process = process;
    resume_signals();
    return process;
}

int process_wait(GPid process)
{
    int status;
    if (waitpid(process, &status, 0) < 0)
        exit_with_error("lost the compiler's process: %s", g_strerror(errno));
    ExitCleanup *cleanup = exit_cleanups;
    while (cleanup->process != process)
        cleanup = cleanup->next;
    cleanup->process = 0;
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    (void)fprintf(stderr, "zcx-cc: error: the compiler ended with a signal: %s\n",
                  g_strsignal(WTERMSIG(status)));
    return 128 + WTERMSIG(status);
}

void process_exec(char **words)
{
    execvp(words[0], words);
    exit_with_spawn_error(words[0], g_strerror(errno));
}
