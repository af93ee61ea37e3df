/* Recording, replaying and caching unwind traces, on a stack that is simulated in an array. */
#include <criterion/criterion.h>

#include "runtime/unwind/trace_cache.h"

static constexpr size_t MAX_FRAMES = 200;
static constexpr uint32_t FRAME_SIZE = 32;
static constexpr int32_t PAD_DISTANCE = 100;
static constexpr size_t OTHER_REGISTER = ARCH_FRAME_POINTER == 0 ? 1 : 0;

static const Type thrown_type, other_type;

typedef struct {
    Registers start;
    uintptr_t words[MAX_FRAMES * FRAME_SIZE / sizeof(uintptr_t)];

    /* What a cached walk would find, innermost first. */
    size_t frame_count;
    uintptr_t return_addresses[MAX_FRAMES];
    UnwindRule rules[MAX_FRAMES];
    uintptr_t *links[MAX_FRAMES]; /* where each frame has saved its own return address */
    uintptr_t stack_pointer;      /* of the next frame to be added */
} Stack;

/* Adds a frame of `size` bytes, as the caller of the last one. Returns its rule. */
static UnwindRule *add_frame(Stack *stack, uintptr_t return_address, uint32_t size)
{
    size_t index = stack->frame_count++;
    if (!index)
        stack->stack_pointer = (uintptr_t)(&stack->start + 1);
    *(index ? stack->links[index - 1] : &stack->start.return_address) = return_address;
    stack->stack_pointer += size;
    stack->links[index] = (uintptr_t *)stack->stack_pointer - 1;
    stack->return_addresses[index] = return_address;
    stack->rules[index] = (UnwindRule){.cfa_offset = size & 0xffffff};
    arch_set_link_offset(&stack->rules[index], -(int32_t)sizeof(uintptr_t));
    return &stack->rules[index];
}

static void add_handler_frame(Stack *stack)
{
    UnwindRule *rule = add_frame(stack, 0x9000, FRAME_SIZE);
    rule->flags = RULE_HAS_LANDING_PAD | RULE_HAS_HANDLER | RULE_ENTERS_CATCH;
    rule->landing_pad_offset = PAD_DISTANCE;
    rule->selector = 7;
}

/* Fills *stack with `depth` frames of fixed size below a handler's. */
static void build_stack(Stack *stack, size_t depth)
{
    *stack = (Stack){};
    for (size_t i = 0; i < depth; i++)
        add_frame(stack, 0x1000 + i, FRAME_SIZE);
    add_handler_frame(stack);
}

static size_t record_frames(TraceRecorder *recorder, const Stack *stack)
{
    for (size_t i = 0; i < stack->frame_count; i++)
        trace_recorder_add_frame(recorder, stack->return_addresses[i], stack->rules[i]);
    return trace_recorder_finish(recorder);
}

static TraceCache *get_cache(void)
{
    for (int i = 0; i < 32 && !thread_get_state()->trace_cache; i++)
        trace_cache_try_create(thread_get_state());
    cr_assert_not_null(thread_get_state()->trace_cache);
    return thread_get_state()->trace_cache;
}

static size_t get_slot(const Stack *stack)
{
    return trace_cache_get_slot(stack->start.return_address, &thrown_type);
}

static UnwindTrace *find_trace(const Stack *stack)
{
    return trace_cache_find_trace(thread_get_state(), &stack->start, &thrown_type);
}

/* Returns the new trace, or null. */
static UnwindTrace *record_trace(const Stack *stack)
{
    TraceCache *cache = get_cache();
    TraceRecorder recorder;
    trace_cache_begin_recording(thread_get_state(), &recorder, stack->start.return_address,
                                &thrown_type);
    size_t size = record_frames(&recorder, stack);
    trace_cache_end_recording(cache, get_slot(stack), size);
    return size ? trace_cache_get_trace(cache, get_slot(stack)) : nullptr;
}

static bool replay_trace(const UnwindTrace *trace, const Stack *stack, LandingContext *landing)
{
    cr_assert_not_null(trace);
    uintptr_t start = (uintptr_t)&stack->start;
    const LandingContext *result = trace_replay_steps(trace, trace->steps, start, 0, landing);
    if (result)
        *landing = *result;
    return result != nullptr;
}

Test(trace_cache, a_replay_gives_the_landing_context_at_any_stack_address)
{
    Stack stack, other_stack;
    build_stack(&stack, 3);
    build_stack(&other_stack, 3);
    stack.rules[0].saved[OTHER_REGISTER] = -1;
    stack.rules[1].saved[OTHER_REGISTER] = -2; /* the outermost save holds the handler's value */
    stack.rules[3].argument_words = 2;
    LandingContext landing;
    cr_assert(replay_trace(record_trace(&stack), &other_stack, &landing));
    uintptr_t start = (uintptr_t)&other_stack.start;
    cr_assert_eq(start + landing.saved[OTHER_REGISTER], (uintptr_t)(other_stack.links[1] - 2));
    cr_assert_eq(start + landing.saved[ARCH_FRAME_POINTER],
                 (uintptr_t)&other_stack.start.saved[ARCH_FRAME_POINTER]);
    cr_assert_eq(start + landing.stack_pointer, (uintptr_t)(other_stack.links[2] + 1 + 2));
    cr_assert_eq(landing.landing_pad, 0x9000 + PAD_DISTANCE);
    cr_assert_eq(landing.selector, 7);
    cr_assert(landing.enters_catch);
}

Test(trace_cache, a_replay_stops_at_any_changed_return_address)
{
    constexpr size_t DEPTH = 9; /* more than two iterations of the unrolled loop */
    Stack stack;
    build_stack(&stack, DEPTH);
    const UnwindTrace *trace = record_trace(&stack);
    cr_assert_eq(trace_find_mismatch(trace->steps, (uintptr_t)&stack.start)->kind, STEP_END);
    for (size_t i = 0; i < DEPTH; i++) {
        ++*stack.links[i];
        cr_assert_eq(trace_find_mismatch(trace->steps, (uintptr_t)&stack.start), &trace->steps[i]);
        cr_assert_not(replay_trace(trace, &stack, &(LandingContext){}));
        --*stack.links[i];
    }
}

Test(trace_cache, a_trace_lands_at_the_first_cleanup_and_checks_frames_up_to_the_handler)
{
    Stack stack;
    build_stack(&stack, 3);
    stack.rules[1].flags = RULE_HAS_LANDING_PAD;
    stack.rules[1].landing_pad_offset = PAD_DISTANCE;
    const UnwindTrace *trace = record_trace(&stack);
    LandingContext landing;
    cr_assert(replay_trace(trace, &stack, &landing));
    cr_assert_eq(landing.landing_pad, stack.return_addresses[1] + PAD_DISTANCE);
    cr_assert_not(landing.enters_catch);
    ++*stack.links[2];
    cr_assert_not(replay_trace(trace, &stack, &landing));
}

static void build_stack_with_vla(Stack *stack, uint32_t frame_size)
{
    *stack = (Stack){};
    UnwindRule *rule = add_frame(stack, 0x1000, frame_size);
    rule->flags = CFA_USES_FRAME_POINTER;
    rule->cfa_offset = 16;
    stack->start.saved[ARCH_FRAME_POINTER] = stack->stack_pointer - rule->cfa_offset;
    add_handler_frame(stack);
}

Test(trace_cache, a_replay_follows_the_frame_pointer_of_a_variable_size_frame)
{
    Stack stack;
    build_stack_with_vla(&stack, 32);
    const UnwindTrace *trace = record_trace(&stack);
    build_stack_with_vla(&stack, 256);
    LandingContext landing;
    cr_assert(replay_trace(trace, &stack, &landing));
    cr_assert_eq(landing.stack_pointer, sizeof(Registers) + 256);
    ++*stack.links[0];
    cr_assert_not(replay_trace(trace, &stack, &landing));
}

Test(trace_cache, a_replay_checks_the_identity_of_an_unloadable_module)
{
    Stack stack = {};
    add_frame(&stack, (uintptr_t)add_frame + 1, FRAME_SIZE)->flags = RULE_MAY_UNLOAD;
    add_handler_frame(&stack);
    const UnwindTrace *trace = record_trace(&stack);
    LandingContext landing;
    cr_assert(replay_trace(trace, &stack, &landing));

    stack.start.return_address = 0x1000; /* in no module, as after dlclose */
    cr_assert_not(replay_trace(trace, &stack, &landing));
    uint64_t loaded_module = module_get_identity((uintptr_t)add_frame);
    cr_assert(
        trace_replay_steps(trace, trace->steps, (uintptr_t)&stack.start, loaded_module, &landing));
}

Test(trace_cache, a_trace_that_exceeds_the_capacity_is_rejected_without_overflow)
{
    Stack stack;
    build_stack(&stack, 3);
    constexpr size_t TRACE_SIZE = sizeof(UnwindTrace) + 4 * sizeof(TraceStep);
    alignas(UnwindTrace) char buffer[TRACE_SIZE] = {};
    TraceRecorder recorder;
    trace_recorder_initialize(&recorder, buffer, TRACE_SIZE - 1, 0x1000, &thrown_type);
    cr_assert_eq(record_frames(&recorder, &stack), 0);
    cr_assert_arr_eq(buffer + TRACE_SIZE - sizeof(TraceStep), &(TraceStep){}, sizeof(TraceStep));
    trace_recorder_initialize(&recorder, buffer, TRACE_SIZE, 0x1000, &thrown_type);
    cr_assert_eq(record_frames(&recorder, &stack), TRACE_SIZE);
}

Test(trace_cache, a_trace_with_too_many_bases_is_not_stored)
{
    Stack stack;
    build_stack(&stack, TRACE_MAX_BASES);
    for (size_t i = 0; i < TRACE_MAX_BASES; i++) {
        cr_assert_not_null(record_trace(&stack), "%zu frame pointers", i);
        stack.rules[i].flags = CFA_USES_FRAME_POINTER;
        stack.rules[i].saved[ARCH_FRAME_POINTER] = -1;
    }
    cr_assert_null(record_trace(&stack));
}

Test(trace_cache, a_trace_is_found_under_its_key_only)
{
    Stack stack;
    build_stack(&stack, 1);
    cr_assert_not_null(record_trace(&stack));
    cr_assert_not_null(find_trace(&stack));
    cr_assert_null(trace_cache_find_trace(thread_get_state(), &stack.start, &other_type));
    stack.start.return_address++;
    cr_assert_null(find_trace(&stack));
}

Test(trace_cache, a_full_pool_evicts_every_trace)
{
    Stack stack, other_stack;
    build_stack(&stack, 100);
    other_stack = stack;
    while (get_slot(&other_stack) == get_slot(&stack))
        other_stack.start.return_address++;
    trace_cache_count_hit(thread_get_state(), record_trace(&stack));
    while (get_cache()->pool_used <= TRACE_POOL_SOFT_LIMIT)
        cr_assert_not_null(record_trace(&other_stack));
    cr_assert_not_null(find_trace(&stack));
    cr_assert_not_null(record_trace(&other_stack));
    cr_assert_null(find_trace(&stack));
}

Test(trace_cache, allocation_waits_for_32_walks)
{
    for (int i = 1; i <= 32; i++)
        cr_assert_eq(trace_cache_try_create(thread_get_state()) != nullptr, i == 32);
    cr_assert(trace_cache_count_miss(get_cache(), 0));
}

Test(trace_cache, a_slot_keeps_the_traces_that_hit_and_evicts_the_others)
{
    Stack stack;
    build_stack(&stack, 1);
    UnwindTrace *traces[MAX_TRACES_IN_SLOT];
    unsigned trace_count = 0;
    for (int i = 0; i < 1000; i++) {
        for (unsigned j = 0; j < trace_count; j++)
            trace_cache_count_hit(thread_get_state(), traces[j]);
        if (trace_cache_count_miss(get_cache(), get_slot(&stack))) {
            cr_assert_lt(trace_count, MAX_TRACES_IN_SLOT);
            traces[trace_count++] = record_trace(&stack);
        }
    }
    unsigned visit_count = 0;
    for (UnwindTrace *trace = traces[1]; trace; visit_count++)
        trace = trace_cache_find_alternative(get_cache(), trace, traces[1]);
    cr_assert_eq(visit_count, MAX_TRACES_IN_SLOT);

    cr_assert_not_null(find_trace(&stack));
    int miss_count = 0;
    while (!trace_cache_count_miss(get_cache(), get_slot(&stack)))
        miss_count++;
    cr_assert_gt(miss_count, 1000, "the slot stays empty for a while");
    cr_assert_null(find_trace(&stack), "although one is still a successor");
}
