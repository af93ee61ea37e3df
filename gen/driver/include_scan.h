/* Predicts how a source uses zcx, without running the compiler. */
#ifndef ZCX_INCLUDE_SCAN_H
#define ZCX_INCLUDE_SCAN_H

#include "gen/driver/command/command.h"

typedef enum {
    USAGE_NONE,
    USAGE_UNANNOTATED, /* it includes <zcx.h>, and at most declares types and throws */
    USAGE_GENERATOR,
} Usage;

/* The compiler refuses a source that uses more than the prediction, so a wrong one costs only
 * time. The exception is the check of throws in nothrow functions; see word_scan.h. */
Usage predict_usage(const Command *command, const Argument *source);

static inline bool may_use_zcx(const Command *command, const Argument *source)
{
    return predict_usage(command, source) != USAGE_NONE;
}

#endif
