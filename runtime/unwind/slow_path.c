#include "runtime/unwind/slow_path.h"

#include "runtime/platform/module.h"
#include "runtime/platform/settings.h"

static void fill_landing_context(SlowWalk *walk, const FrameState *state, const FrameStep *step,
                                 uintptr_t start)
{
    for (size_t i = 0; i < ARCH_SAVED_COUNT; i++) {
        walk->registers[i] = state->saved[i];
        walk->landing.saved[i] = (uintptr_t)&walk->registers[i] - start;
    }
    walk->landing.stack_pointer = state->stack_pointer + step->argument_size - start;
    walk->landing.landing_pad = step->scan.landing_pad;
    walk->landing.selector = (uint32_t)step->scan.selector;
    walk->landing.enters_catch = step->scan.enters_catch;
}

SlowWalkStatus slow_path_find_landing(const Registers *start, const Type *thrown, WalkGoal goal,
                                      SlowWalk *walk)
{
    *walk = (SlowWalk){};
    if (!settings.bypasses_libgcc)
        return SLOW_WALK_NEEDS_LIBGCC;
    FrameStep step;
    for (FrameState state = frame_state_create(start); state.program_counter; state = step.caller) {
        bool needs_landing = !walk->landing.landing_pad;
        if (!step_frame(&state, thrown, needs_landing, &step) || step.foreign_personality) {
            uintptr_t instruction = frame_state_get_instruction(&state);
            walk->foreign_personality = step.foreign_personality;
            walk->unlisted_instruction = module_find_link_map(instruction) ? 0 : instruction;
            return SLOW_WALK_NEEDS_LIBGCC;
        }
        const ScanResult *result = &step.scan;
        if (result->error) {
            walk->failure = scan_get_failure(result, frame_state_get_instruction(&state));
            break;
        }
        walk->has_other_runtime |= step.has_other_runtime;
        if (state.signal_context)
            walk->outermost_signal = state.signal_context;
        if (needs_landing && result->landing_pad)
            fill_landing_context(walk, &state, &step, (uintptr_t)start);
        if (goal == WALK_TO_HANDLER ? result->has_handler : result->landing_pad != 0)
            return SLOW_WALK_FOUND;
    }
    return SLOW_WALK_UNCAUGHT;
}
