#include "gen/inspector/dwarf/subprocess.h"

#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

constexpr rlim_t MEGABYTE = 1 << 20;
constexpr rlim_t BASE_CPU_SECONDS = 3;
constexpr rlim_t BASE_MEMORY = 256 * MEGABYTE;
constexpr rlim_t MEMORY_PER_INPUT_BYTE = 128;

/* Returns this process's virtual memory size in bytes, or 0 if it is unknown. */
static rlim_t get_address_space_size(void)
{
    g_autofree char *pages = nullptr;
    if (!g_file_get_contents("/proc/self/statm", &pages, nullptr, nullptr))
        return 0;
    return g_ascii_strtoull(pages, nullptr, 10) * (rlim_t)getpagesize();
}

/* setrlimit fails only if the hard limit is already lower. */
static void set_limits(size_t input_size)
{
    rlim_t in_use = get_address_space_size();
    rlim_t bytes = in_use + BASE_MEMORY + MEMORY_PER_INPUT_BYTE * input_size;
    rlim_t seconds = BASE_CPU_SECONDS + input_size / MEGABYTE;
    if (in_use)
        setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes});
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
}

[[noreturn]] static void run_child(const SubprocessJob *job, int descriptor)
{
    set_limits(job->input_size);

    /* The parent reports a crash, so suppress the core dump and libdwarf's own messages. */
    prctl(PR_SET_DUMPABLE, 0);
    int null_device = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(null_device, STDOUT_FILENO);
    dup2(null_device, STDERR_FILENO);

    FILE *out = fdopen(descriptor, "w");
    if (out)
        job->produce(job->context, out);
    _exit(out && fclose(out) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

bool subprocess_run(const SubprocessJob *job)
{
    int pipe_ends[2], status;
    (void)signal(SIGCHLD, SIG_DFL); /* SIG_IGN would discard the exit status */
    if (pipe2(pipe_ends, O_CLOEXEC) != 0)
        return false;
    pid_t child = fork();
    if (child == 0) {
        close(pipe_ends[0]);
        run_child(job, pipe_ends[1]);
    }
    close(pipe_ends[1]);
    FILE *in = fdopen(pipe_ends[0], "r");
    if (in) {
        job->consume(job->context, in);
        (void)fclose(in);
    } else {
        close(pipe_ends[0]);
    }
    return child > 0 && waitpid(child, &status, 0) == child && status == 0 && in;
}
