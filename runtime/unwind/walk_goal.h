/* Where a stack walk ends. With either goal, its result is the first landing pad. */
#ifndef ZCX_WALK_GOAL_H
#define ZCX_WALK_GOAL_H

typedef enum {
    WALK_TO_HANDLER,     /* a throw: phase 1, which also finds where phase 2 starts */
    WALK_TO_LANDING_PAD, /* a resume: phase 2 continues after a cleanup */
} WalkGoal;

#endif
