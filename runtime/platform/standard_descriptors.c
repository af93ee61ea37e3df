#include "runtime/platform/standard_descriptors.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

unsigned standard_descriptors_reserve(void)
{
    unsigned reserved_mask = 0;
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        if (fcntl(descriptor, F_GETFD) >= 0)
            continue;
        long opened = syscall(SYS_openat, AT_FDCWD, "/", O_PATH | O_CLOEXEC);
        if (opened > STDERR_FILENO) /* another thread has opened `descriptor` */
            syscall(SYS_close, opened);
        else if (opened >= 0)
            reserved_mask |= 1U << opened;
    }
    return reserved_mask;
}

void standard_descriptors_release(unsigned reserved_mask)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (reserved_mask & 1U << descriptor)
            syscall(SYS_close, descriptor);
}
