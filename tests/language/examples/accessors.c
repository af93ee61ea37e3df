/* An exception knows its source location, can be kept and rethrown, and releases what its fields
 * own. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zcx.h>

static void free_path(void *exception);
zcx_owning_exception(path_error, zcx_runtime_error, free_path, char *path;);
zcx_exception(missing_file, path_error);

static void free_path(void *exception)
{
    printf("releasing %s\n", ((path_error *)exception)->path);
    free(((path_error *)exception)->path);
}

static int fail(void)
{
#line 100 "origin.c"
    zcx_throw_with(missing_file, (.base.path = strdup("a.txt")), "gone");
}

static void wrap(void)
{
#line 200
    zcx_throwf(zcx_logic_error, "later");
}

static void ask(void)
{
    printf("%d%d%d ", zcx_would_catch(missing_file), zcx_would_catch(zcx_runtime_error),
           zcx_would_catch(zcx_logic_error));
}

int main(void)
{
    zcx_error *kept = zcx_attempt(fail());
    printf("%s:%d in %s, %d\n", zcx_file(kept), zcx_line(kept), zcx_function(kept),
           zcx_attempt(ask()) == NULL);
    for (int i = 0; i < 2; i++) {
        zcx_error *again = zcx_attempt(zcx_rethrow(kept));
        printf("%d ", again == kept);
        zcx_release(again);
    }
    zcx_try
        zcx_try
            zcx_rethrow(kept);
    zcx_catch(path_error)
        ask(), wrap();
    zcx_finally {
    }
    zcx_catch(zcx_logic_error, e)
        zcx_print(e, stdout);
    zcx_release(kept);

    zcx_try {
        zcx_check_errno(close(zcx_check_errno(open("/", O_RDONLY))));
        zcx_check_errno(close(-1));
    }
    zcx_catch(zcx_system_error, e) {
        printf("%d %s\n", e->code == EBADF, zcx_message(e));
    }
    return 0;
}
/* Output:
111 origin.c:100 in fail, 1
1 1 001 zcx_logic_error: later
    thrown at origin.c:200 in wrap
  caused by missing_file: gone
    thrown at origin.c:100 in fail
releasing a.txt
1 close(-1): Bad file descriptor
*/
