/* With --wrap=main, this runs an example often enough to reach each of the runtime's caches. */
#include <stdlib.h>

int __real_main(void);
int __wrap_main(int count, char **words);

int __wrap_main(int count, char **words)
{
    int status = 0;
    for (long left = count > 1 ? strtol(words[1], NULL, 10) : 1; left > 0; left--)
        status |= __real_main();
    return status;
}
