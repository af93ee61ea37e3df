/* Every setting that CException documents, for cexception_hooks.c. */
#include <stdio.h>

#define CEXCEPTION_T signed char
#define CEXCEPTION_NONE (-1)
#define CEXCEPTION_NUM_ID 4
#define CEXCEPTION_GET_ID current_task()
#define CEXCEPTION_NO_CATCH_HANDLER(code) printf("no handler for %d, ", code)

#define CEXCEPTION_HOOK_START_TRY int saved = printf("start, ")
#define CEXCEPTION_HOOK_HAPPY_TRY printf("happy, ")
#define CEXCEPTION_HOOK_START_CATCH printf("caught, ")
#define CEXCEPTION_HOOK_AFTER_TRY printf("after %d, ", saved)
