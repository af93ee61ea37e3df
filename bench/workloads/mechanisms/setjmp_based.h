/* Mechanisms built on setjmp and its variants, with a linked list of handlers for each thread. */
#include <setjmp.h>

#include "bench/workloads/mechanisms/failure_state.h"

#if defined WITH_sigsetjmp
typedef sigjmp_buf JumpBuffer;
#define SETJMP(buffer) sigsetjmp(buffer, 1)
#define LONGJMP siglongjmp
#elif defined WITH_builtin
typedef void *JumpBuffer[5];
#define SETJMP __builtin_setjmp
#define LONGJMP __builtin_longjmp
#else
typedef jmp_buf JumpBuffer;
#define SETJMP _setjmp
#define LONGJMP _longjmp
#endif

typedef struct Handler {
    struct Handler *outer;
    JumpBuffer buffer;
} Handler;

PER_THREAD Handler *innermost_handler;

#ifdef WITH_builtin /* __builtin_longjmp may not be in the function that calls __builtin_setjmp */
NOT_INLINED __attribute__((unused))
#else
inline
#endif
static _Noreturn void jump_to_handler(void)
{
    LONGJMP(innermost_handler->buffer, 1);
}

#define SETJMP_VOLATILE volatile
#define RAISE jump_to_handler()
#define PUSH_HANDLER                   \
    Handler handler;                   \
    handler.outer = innermost_handler; \
    innermost_handler = &handler
#define POP_HANDLER innermost_handler = handler.outer

#ifndef WITH_region
#define PROPAGATE jump_to_handler()
#define ENTER(...)                 \
    PUSH_HANDLER;                  \
    if (!SETJMP(handler.buffer)) { \
        __VA_ARGS__;               \
        POP_HANDLER;               \
        goto done;                 \
    }                              \
    POP_HANDLER;
#else
/* One setjmp for the whole function. `region` holds the label of the innermost active handler. */
#define BEGIN_HANDLING                   \
    PUSH_HANDLER;                        \
    void *volatile region = &&unhandled; \
    if (SETJMP(handler.buffer))          \
        goto *region;
#define END_HANDLING       \
    if (0) {               \
    unhandled:             \
        POP_HANDLER;       \
        jump_to_handler(); \
    }                      \
    POP_HANDLER;
#define PROPAGATE goto *region
#define ENTER(...)                     \
    {                                  \
        __label__ caught;              \
        void *volatile outer = region; \
        region = &&caught;             \
        __VA_ARGS__;                   \
        region = outer;                \
        goto done;                     \
    caught:                            \
        region = outer;                \
    }
#endif
