#include "runtime/unwind/cached_walk.h"

#include <string.h>
#include <sys/param.h>

#include "runtime/unwind/rule_lookup.h"
#include "runtime/unwind/trace_cache.h"

/* Each caller gets a copy that is specialized for its constant arguments. */
#define INLINE [[gnu::always_inline]] static inline

/* One lane for each callee-saved register, and some to spare. */
enum { LANE_COUNT = ARCH_SAVED_COUNT <= 8 ? 8 : 32 };
typedef int16_t Lanes [[gnu::vector_size(LANE_COUNT * sizeof(int16_t))]];
typedef int8_t ByteLanes [[gnu::vector_size(LANE_COUNT)]];

static constexpr int16_t UNCHANGED = INT16_MIN;
static constexpr size_t MAX_LINK_INDEX = INT16_MAX - INT8_MAX;

/* A step updates the locations of all registers with a few vector instructions and no branch. A
 * location is an index from `origin`, so the origin has to move in a deep stack. */
typedef struct {
    uintptr_t return_address; /* into the current frame */
    const uintptr_t *stack_pointer;
    const uintptr_t *origin;
    Lanes saved; /* where each register's value is, or UNCHANGED since the origin moved */
    const uintptr_t **saved_before_origin;
} Cursor;

/* `locations` has ARCH_SAVED_COUNT elements, which stay unused until the origin moves. */
INLINE Cursor create_cursor(const Registers *start, const uintptr_t **locations)
{
    Cursor cursor = {
        start->return_address, (const uintptr_t *)(start + 1), start->saved, {}, locations};
#pragma GCC unroll 32
    for (size_t i = 0; i < ARCH_SAVED_COUNT; i++)
        cursor.saved[i] = (int16_t)i;
    return cursor;
}

INLINE const uintptr_t *locate_register(const Cursor *cursor, size_t index)
{
    return __builtin_expect(cursor->saved[index] != UNCHANGED, true)
               ? cursor->origin + cursor->saved[index]
               : cursor->saved_before_origin[index];
}

INLINE void move_origin(Cursor *cursor, const uintptr_t *origin)
{
#pragma GCC unroll 32
    for (size_t i = 0; i < ARCH_SAVED_COUNT; i++)
        cursor->saved_before_origin[i] = locate_register(cursor, i);
    cursor->saved = (Lanes){} + UNCHANGED;
    cursor->origin = origin;
}

/* Returns false if `view` is stale, so that the rule's members were arbitrary, or if the frame is
 * misaligned. */
INLINE bool step_to_caller(Cursor *cursor, RuleEntry entry, RuleCacheView view)
{
    const UnwindRule *rule = entry.rule;
    const uintptr_t *base = cursor->stack_pointer;
    if (__builtin_expect(rule->flags & CFA_USES_FRAME_POINTER, false)) {
        base = (const uintptr_t *)*locate_register(cursor, ARCH_FRAME_POINTER);
        if ((uintptr_t)base % sizeof *base)
            return false;
    }
    const uintptr_t *cfa = base + entry.cfa_words;
    const uintptr_t *link = cfa + arch_get_link_offset(rule) / (int)sizeof *link;
    ByteLanes bytes = {};
    memcpy(&bytes, rule->saved, MIN(sizeof bytes, sizeof *rule - offsetof(UnwindRule, saved)));
    if (!rule_cache_is_current(view))
        return false;
    cursor->stack_pointer = cfa;
    cursor->return_address = arch_strip_signature(*link);

    uintptr_t distance = (uintptr_t)link - (uintptr_t)cursor->origin;
    if (__builtin_expect(distance > MAX_LINK_INDEX * sizeof *link, false)) {
        move_origin(cursor, link);
        distance = 0;
    }
    Lanes offsets = __builtin_convertvector(bytes, Lanes), is_unchanged = offsets == 0;
    cursor->saved = (cursor->saved & is_unchanged) |
                    ((offsets + (int16_t)(distance / sizeof *link)) & ~is_unchanged);
    return true;
}

INLINE void fill_landing_context(LandingContext *landing, const Cursor *cursor,
                                 const UnwindRule *rule, const Registers *start)
{
    bool has_moved = cursor->origin != start->saved;
#pragma GCC unroll 32
    for (size_t i = 0; i < ARCH_SAVED_COUNT; i++)
        landing->saved[i] = __builtin_expect(has_moved, false)
                                ? (uintptr_t)locate_register(cursor, i) - (uintptr_t)start
                                : (uintptr_t)cursor->saved[i] * sizeof(uintptr_t);
    landing->stack_pointer =
        (uintptr_t)cursor->stack_pointer - (uintptr_t)start + rule_get_argument_size(*rule);
    landing->landing_pad = rule_get_landing_pad(*rule, cursor->return_address);
    landing->selector = rule->selector;
    landing->enters_catch = rule->flags & RULE_ENTERS_CATCH;
}

/* Advances `cursor` to the first frame whose rule has `flag`, and returns that rule. Returns null
 * if the slow path is needed. `recorder` may be null. */
INLINE const UnwindRule *advance_to_flag(Cursor *cursor, RuleLookup *lookup, RuleCacheView *view,
                                         uint8_t flag, TraceRecorder *recorder)
{
    for (;;) {
        RuleEntry entry = rule_cache_find_entry(*view, cursor->return_address, 0);
        uint8_t stop_flags = flag | RULE_NEEDS_SLOW_PATH;
        if (recorder || __builtin_expect(!entry.rule, false) ||
            __builtin_expect(entry.rule->flags & (stop_flags | RULE_NEEDS_CONTEXT), false)) {
            entry = rule_lookup_resolve_entry(entry, lookup, view, cursor->return_address);
            if (recorder)
                trace_recorder_add_frame(recorder, cursor->return_address, *entry.rule);
            if (entry.rule->flags & stop_flags)
                return entry.rule->flags & RULE_NEEDS_SLOW_PATH ? nullptr : entry.rule;
        }
        if (!step_to_caller(cursor, entry, *view))
            return nullptr;
    }
}

INLINE bool walk_stack(const Registers *start, const Type *thrown, WalkGoal goal,
                       LandingContext *landing, TraceRecorder *recorder)
{
    RuleLookup lookup; /* no initializer, which would also clear computed_rule */
    lookup.thrown = thrown;
    lookup.module_page = lookup.module_identity = 0;
    RuleCacheView view = rule_cache_get_view();
    const uintptr_t *locations[ARCH_SAVED_COUNT];
    Cursor cursor = create_cursor(start, locations);

    const UnwindRule *rule =
        advance_to_flag(&cursor, &lookup, &view, RULE_HAS_LANDING_PAD, recorder);
    if (!rule)
        return false;
    fill_landing_context(landing, &cursor, rule, start);
    bool has_reached_goal =
        goal == WALK_TO_LANDING_PAD || rule->flags & RULE_HAS_HANDLER ||
        (step_to_caller(&cursor, (RuleEntry){rule, rule->cfa_offset / sizeof(uintptr_t)}, view) &&
         advance_to_flag(&cursor, &lookup, &view, RULE_HAS_HANDLER, recorder));
    return has_reached_goal && rule_cache_is_current(view);
}

bool cached_walk_find_landing(const Registers *start, const Type *thrown, WalkGoal goal,
                              LandingContext *landing)
{
    return walk_stack(start, thrown, goal, landing, nullptr);
}

bool cached_walk_record_trace(const Registers *start, const Type *thrown, WalkGoal goal,
                              LandingContext *landing, ThreadState *thread, size_t slot)
{
    TraceRecorder recorder;
    trace_cache_begin_recording(thread, &recorder, start->return_address, thrown);
    bool is_found = walk_stack(start, thrown, goal, landing, &recorder);
    trace_cache_end_recording(thread->trace_cache, slot,
                              is_found ? trace_recorder_finish(&recorder) : 0);
    return is_found;
}

bool cached_walk_list_frames(const Registers *start, const Type *thrown, BacktraceFrame *frames,
                             size_t *frame_count)
{
    RuleLookup lookup = {.thrown = thrown};
    RuleCacheView view = rule_cache_get_view();
    const uintptr_t *locations[ARCH_SAVED_COUNT];
    Cursor cursor = create_cursor(start, locations);
    for (size_t i = 0; i < *frame_count; i++) {
        RuleEntry entry = rule_cache_find_entry(view, cursor.return_address, 0);
        entry = rule_lookup_resolve_entry(entry, &lookup, &view, cursor.return_address);
        const UnwindRule *rule = entry.rule;
        frames[i] = (BacktraceFrame){cursor.return_address,
                                     rule_lookup_get_module(&lookup, rule, cursor.return_address)};
        if (rule->flags & RULE_IS_OUTERMOST)
            *frame_count = i + 1;
        else if (!rule->cfa_offset || !step_to_caller(&cursor, entry, view))
            return false;
    }
    return rule_cache_is_current(view);
}
