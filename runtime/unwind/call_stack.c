#include "runtime/unwind/call_stack.h"

#include "runtime/platform/unwinder.h"
#include "runtime/unwind/frame_step.h"

typedef struct {
    Unwinder libgcc;
    const FrameState *first_frame; /* the first frame to visit; null once libgcc has reached it */
    FrameVisitor *visit;
    void *argument;
    bool has_reached_end;
} LibgccVisit;

static _Unwind_Reason_Code visit_libgcc_frame(struct _Unwind_Context *context, void *argument)
{
    LibgccVisit *visit = argument;
    int is_interrupted = 0;
    uintptr_t address = visit->libgcc.get_ip_info(context, &is_interrupted);
    if (visit->first_frame && (address != visit->first_frame->program_counter ||
                               visit->libgcc.get_cfa(context) != visit->first_frame->stack_pointer))
        return _URC_NO_REASON;
    visit->first_frame = nullptr;
    visit->has_reached_end = !address;
    return address && visit->visit(visit->argument, is_interrupted ? address : address - 1)
               ? _URC_NO_REASON
               : _URC_END_OF_STACK;
}

bool call_stack_visit_frames(const Registers *start, const Type *thrown, FrameVisitor *visit,
                             void *argument)
{
    FrameStep step;
    for (FrameState state = frame_state_create(start); state.program_counter; state = step.caller) {
        if (!step_frame(&state, thrown, false, &step)) {
            LibgccVisit remainder_visit = {.libgcc = unwinder_get_libgcc(),
                                           .first_frame = &state,
                                           .visit = visit,
                                           .argument = argument};
            remainder_visit.libgcc.backtrace(visit_libgcc_frame, &remainder_visit);
            return remainder_visit.has_reached_end;
        }
        if (!visit(argument, frame_state_get_instruction(&state)) || step.lacks_unwind_info)
            return false;
    }
    return true;
}
