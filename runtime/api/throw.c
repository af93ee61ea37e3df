/* Drives both phases. A throw uses the first of four methods that can unwind every frame up to the
 * handler: this thread's trace cache, a cached walk, the slow path, or libgcc. */
#include "runtime/api/throw.h"

#include "runtime/api/uncaught.h"
#include "runtime/exception/create.h"
#include "runtime/exception/foreign.h"
#include "runtime/exception/header.h"
#include "runtime/exception/interned_type.h"
#include "runtime/platform/sanitizer.h"
#include "runtime/platform/settings.h"
#include "runtime/report/debug_log.h"
#include "runtime/unwind/cached_walk.h"
#include "runtime/unwind/libgcc_path.h"
#include "runtime/unwind/signal_state.h"
#include "runtime/unwind/slow_path.h"
#include "runtime/unwind/trace_cache.h"

/* A catch clause receives the exception's value, and a cleanup receives `header`. */
static inline void *get_primary_argument(ExceptionHeader *header, const LandingContext *landing)
{
    return landing->enters_catch ? exception_get_value((Exception *)header) : header;
}

[[noreturn]] static void enter_landing_pad(ExceptionHeader *header, const Registers *start,
                                           LandingContext *landing)
{
    void *argument = landing->enters_catch ? header->begin_catch(header) : header;
    landing->lock_flag = &(bool){false};
    registers_install_context(argument, landing, start);
}

/* For a `landing` in the locked caches of `thread`. */
[[gnu::always_inline]] static inline Continuation continue_at(ExceptionHeader *header,
                                                              const Registers *start,
                                                              const LandingContext *landing,
                                                              ThreadState *thread)
{
    if (__builtin_expect(header_is_primary(header), true))
        return (Continuation){get_primary_argument(header, landing), landing};
    LandingContext copy = *landing;
    thread_unlock_caches(thread); /* so that the dependent header can go to the free list */
    enter_landing_pad(header, start, &copy);
}

[[noreturn, gnu::always_inline]] static inline void
raise_with_libgcc(ExceptionHeader *header, const Registers *start, const SlowWalk *walk)
{
    if (settings.logs_unwinding)
        debug_log_set_thrower(start->return_address);
    if (type_has_trait(header->type, TRAIT_FOREIGN))
        foreign_rethrow_exception(header);
    if (settings.logs_unwinding)
        debug_log_throw(header_get_exception(header));
    libgcc_raise_exception(header, walk);
    SearchFailure failure = header->failure;
    handle_uncaught_exception(exception_begin_catch(header), &failure);
}

[[gnu::noinline]] static Continuation unwind_on_slow_path(ExceptionHeader *header,
                                                          const Registers *start, WalkGoal goal)
{
    SlowWalk walk = {};
    SlowWalkStatus status = type_has_trait(header->type, TRAIT_FOREIGN)
                                ? SLOW_WALK_NEEDS_LIBGCC
                                : slow_path_find_landing(start, header->type, goal, &walk);
    if (status == SLOW_WALK_FOUND) {
        if (walk.has_other_runtime)
            exception_share_between_runtimes(header_get_exception(header));
        if (goal == WALK_TO_HANDLER)
            restore_signal_state(walk.outermost_signal);
        enter_landing_pad(header, start, &walk.landing);
    }
    if (goal == WALK_TO_LANDING_PAD)
        return (Continuation){.target = libgcc_select_unwinder(&walk).resume};
    if (status == SLOW_WALK_UNCAUGHT)
        handle_uncaught_exception(exception_begin_catch(header), &walk.failure);
    raise_with_libgcc(header, start, &walk);
}

/* For a thread that has seldom thrown, and for a signal handler that interrupted a use of the
 * caches. */
[[gnu::noinline]] static Continuation
unwind_without_trace_cache(ExceptionHeader *header, const Registers *start, WalkGoal goal)
{
    sanitizer_unpoison_stack(); /* under ASan there is no trace cache, so every throw gets here */
    LandingContext landing;
    if (!type_has_trait(header->type, TRAIT_FOREIGN) &&
        cached_walk_find_landing(start, header->type, goal, &landing))
        enter_landing_pad(header, start, &landing);
    return unwind_on_slow_path(header, start, goal);
}

/* `thread` has locked its caches, in this function and the next two. */
[[gnu::noinline]] static Continuation unwind_by_cached_walk(ExceptionHeader *header,
                                                            const Registers *start, WalkGoal goal,
                                                            ThreadState *thread)
{
    TraceCache *cache = thread->trace_cache ? thread->trace_cache : trace_cache_try_create(thread);
    const Type *thrown = header->type;
    if (!cache || type_has_trait(thrown, TRAIT_FOREIGN)) {
        thread_unlock_caches(thread);
        return unwind_without_trace_cache(header, start, goal);
    }
    size_t slot = trace_cache_get_slot(start->return_address, thrown);
    if (trace_cache_count_miss(cache, slot)
            ? cached_walk_record_trace(start, thrown, goal, &cache->landing, thread, slot)
            : cached_walk_find_landing(start, thrown, goal, &cache->landing))
        return continue_at(header, start, &cache->landing, thread);
    thread_unlock_caches(thread);
    return unwind_on_slow_path(header, start, goal);
}

/* Replays `trace` from `step`, which handles variable-size frames and unloadable modules too. If
 * the stack does not match, tries each other trace in the slot. */
[[gnu::noinline]] static Continuation
unwind_by_trace_replay(ExceptionHeader *header, const Registers *start, WalkGoal goal,
                       ThreadState *thread, UnwindTrace *trace, const TraceStep *step)
{
    TraceCache *cache = thread->trace_cache;
    for (const UnwindTrace *first_tried = trace; trace; step = trace ? trace->steps : nullptr) {
        const LandingContext *landing = trace_replay_steps(trace, step, (uintptr_t)start,
                                                           header->thrower_module, &cache->landing);
        if (landing) {
            trace_cache_count_hit(thread, thread->last_trace->head.successor = trace);
            return continue_at(header, start, landing, thread);
        }
        trace = trace_cache_find_alternative(cache, trace, first_tried);
    }
    return unwind_by_cached_walk(header, start, goal, thread);
}

/* The fast path: a load and a comparison for each frame, with no atomic write or shared lock. */
[[gnu::always_inline]] static inline Continuation
unwind_by_trace(ExceptionHeader *header, const Registers *start, WalkGoal goal, ThreadState *thread,
                bool is_primary)
{
    UnwindTrace *trace = trace_cache_find_trace(thread, start, header->type);
    if (!trace)
        return unwind_by_cached_walk(header, start, goal, thread);
    const TraceStep *step = trace_find_mismatch(trace->steps, (uintptr_t)start);
    if (__builtin_expect(step->kind != STEP_END || !is_primary, false))
        return unwind_by_trace_replay(header, start, goal, thread, trace, step);
    trace_cache_count_hit(thread, trace);
    const LandingContext *landing = &trace->head.landing;
    return (Continuation){get_primary_argument(header, landing), landing};
}

[[gnu::always_inline]] static inline Continuation
unwind_stack(ExceptionHeader *header, const Registers *start, WalkGoal goal)
{
    ThreadState *thread = thread_find_state();
    if (!thread_try_lock_caches(thread))
        return unwind_without_trace_cache(header, start, goal);
    return unwind_by_trace(header, start, goal, thread, header_is_primary(header));
}

/* _Unwind_Resume may continue after a phase 1 that did not use libgcc. It must find no stop
 * function (private_1) and no handler frame (private_2) from an earlier throw. */
static inline ExceptionHeader *reset_header(ExceptionHeader *header)
{
    header->unwind_header.private_1 = header->unwind_header.private_2 = 0;
    return header;
}

[[gnu::noinline]] static Continuation throw_dependent_exception(Exception *exception,
                                                                const Registers *start)
{
    return unwind_stack(reset_header(header_create_dependent(exception)), start, WALK_TO_HANDLER);
}

/* Takes over one reference to `exception`. */
[[gnu::noinline]] static Continuation throw_exception(Exception *exception, const Registers *start)
{
    if (exception_is_unshared(exception))
        return unwind_stack(reset_header(&exception->header), start, WALK_TO_HANDLER);
    return throw_dependent_exception(exception, start);
}

static inline void store_small_value(Exception *exception, uint64_t low_word, uint64_t high_word)
{
    uint64_t *words = exception_get_value(exception);
    words[0] = low_word;
    words[1] = high_word;
}

[[gnu::noinline]] static Continuation create_and_throw(Type *declared, const char *file, int line,
                                                       const char *function, uint64_t low_word,
                                                       uint64_t high_word, const Registers *start)
{
    Exception *exception =
        exception_create((ThrowOrigin){declared, file, function}, line, start->return_address);
    store_small_value(exception, low_word, high_word);
    return throw_exception(exception, start);
}

Continuation dispatch_throw(uintptr_t target, const char *file, int line, const char *function,
                            uint64_t low_word, uint64_t high_word, const Registers *start)
{
    if (__builtin_expect(target % 2 == 0, false))
        return throw_exception(exception_get_from_value((const void *)target), start);
    Type *declared = (Type *)(target - 1);
    ThreadState *thread = thread_find_state();
    if (thread_try_lock_caches(thread)) {
        Exception *exception =
            exception_try_reuse(thread, (ThrowOrigin){declared, file, function}, line);
        if (__builtin_expect(exception != nullptr, true)) {
            store_small_value(exception, low_word, high_word);
            return unwind_by_trace(reset_header(&exception->header), start, WALK_TO_HANDLER, thread,
                                   true);
        }
        thread_unlock_caches(thread);
    }
    return create_and_throw(declared, file, line, function, low_word, high_word, start);
}

Continuation resume_unwinding(struct _Unwind_Exception *unwind_header, const Registers *start)
{
    ExceptionHeader *header = header_cast_native(unwind_header);
    if (__builtin_expect(header != nullptr, true))
        return unwind_stack(header, start, WALK_TO_LANDING_PAD);
    return (Continuation){.target = foreign_find_resume_function(unwind_header)};
}
