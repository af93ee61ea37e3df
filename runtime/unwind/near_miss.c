#include "runtime/unwind/near_miss.h"

#include "runtime/unwind/frame_step.h"

NearMiss find_near_miss(const Registers *start, const Type *thrown)
{
    FrameStep step;
    for (FrameState state = frame_state_create(start); state.program_counter; state = step.caller) {
        /* A cached rule has only the scan's outcome. */
        if (!step_frame_uncached(&state, thrown, &step))
            break;
        if (step.scan.near_miss)
            return (NearMiss){step.scan.near_miss, frame_state_get_instruction(&state)};
        if (step.scan.error)
            break;
    }
    return (NearMiss){};
}
