/* Takes one sample of one workload, and prints it. The runner starts a process for each sample.
 *
 *     PROGRAM METHOD WORKLOAD PARAMETER MILLISECONDS
 */
#include <dlfcn.h>
#include <err.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "bench/workloads/workload.h"

typedef struct {
    WorkloadFunction *workload;
    long parameter;
    double duration_ns; /* the target duration of the timed batch */
    double ns_per_operation;
} Job;

static pthread_barrier_t warmup_barrier;

static double get_time_ns(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static long run_once(WorkloadFunction *workload, long parameter, long iteration)
{
    long value;
    CALL(value, workload, parameter, iteration);
    return value;
failed:
    __attribute__((unused));
    return -1;
}

static double time_batch(WorkloadFunction *workload, long parameter, long first_iteration,
                         long count)
{
    long correct_count = 0;
    double start = get_time_ns();
    for (long iteration = first_iteration; iteration < first_iteration + count; iteration++)
        correct_count += run_once(workload, parameter, iteration) == iteration;
    double elapsed = get_time_ns() - start;
    if (correct_count != count)
        errx(EXIT_FAILURE, "the workload returned an unexpected value");
    return elapsed;
}

/* Doubles the batch size until a batch takes half of `duration_ns`, which also warms the caches,
 * then times one more batch as the sample. */
static void *time_warm(void *argument)
{
    Job *job = (Job *)argument;
    long count = 1, first_iteration = 0;
    long minimum_iterations = 256 + 8 * job->parameter;
    double warmup_deadline = get_time_ns() + 100e6; /* ends the warm-up of slow mechanisms */
    while (time_batch(job->workload, job->parameter, first_iteration, count) <
               job->duration_ns / 2 ||
           (first_iteration < minimum_iterations && get_time_ns() < warmup_deadline)) {
        first_iteration += count;
        count *= 2;
    }
    pthread_barrier_wait(&warmup_barrier);
    job->ns_per_operation =
        time_batch(job->workload, job->parameter, first_iteration + count, count) / (double)count;
    return NULL;
}

/* Returns nanoseconds per operation for the whole process: half as many for two threads that do not
 * contend. */
static double time_threads(Job job, unsigned thread_count)
{
    pthread_t threads[thread_count];
    Job jobs[thread_count];
    pthread_barrier_init(&warmup_barrier, NULL, thread_count);
    for (unsigned i = 0; i < thread_count; i++) {
        jobs[i] = job;
        if (pthread_create(&threads[i], NULL, time_warm, &jobs[i]) != 0)
            errx(EXIT_FAILURE, "cannot start a thread");
    }
    double rate = 0;
    for (unsigned i = 0; i < thread_count; i++) {
        pthread_join(threads[i], NULL);
        rate += 1 / jobs[i].ns_per_operation;
    }
    return 1 / rate;
}

static void *find_symbol(const char *prefix, const char *name)
{
    char symbol[100];
    snprintf(symbol, sizeof symbol, "%s_%s", prefix, name);
    return dlsym(RTLD_DEFAULT, symbol);
}

static double take_sample(const char *method, Job job)
{
    enum { PATH_FRAMES = 10, STACK_FRAMES = 100 };
    if (strcmp(method, "cores") == 0)
        return time_threads(job, (unsigned)sysconf(_SC_NPROCESSORS_ONLN));
    if (strcmp(method, "stack") == 0)
        return (double)(run_once(job.workload, 0, 0) - run_once(job.workload, STACK_FRAMES, 0)) /
               (double)STACK_FRAMES;
    if (strcmp(method, "cold") == 0) { /* job.parameter is the number of throws */
        if (job.workload == (WorkloadFunction *)find_symbol("workload", "new_path"))
            time_batch((WorkloadFunction *)find_symbol("workload", "frames"), PATH_FRAMES, 0, 100);
        get_time_ns();
        return time_batch(job.workload, PATH_FRAMES, 0, job.parameter);
    }
    pthread_barrier_init(&warmup_barrier, NULL, 1);
    time_warm(&job);
    return job.ns_per_operation;
}

int main(int argc, char **argv)
{
    if (argc != 5)
        errx(EXIT_FAILURE, "usage: PROGRAM warm|cores|cold|stack WORKLOAD PARAMETER MILLISECONDS");
    Job job = {(WorkloadFunction *)find_symbol("workload", argv[2]), strtol(argv[3], NULL, 10),
               strtod(argv[4], NULL) * 1e6, 0};
    void (*setup)(long) = (void (*)(long))find_symbol("setup", argv[2]);
    if (!job.workload)
        errx(EXIT_FAILURE, "unknown workload");
    if (setup)
        setup(job.parameter);
    printf("%f\n", take_sample(argv[1], job));
    return 0;
}
