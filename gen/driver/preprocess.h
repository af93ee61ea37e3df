/* Preprocesses one C source and decides whether it has annotations. */
#ifndef ZCX_PREPROCESS_H
#define ZCX_PREPROCESS_H

#include "gen/driver/command/command.h"
#include "gen/lowering/lowering.h"

typedef struct {
    int status;         /* of the preprocessor */
    GString *text;      /* nullptr if the preprocessor fails */
    Lowering *lowering; /* nullptr unless `text` includes <zcx.h>; see its `text` and errors */
} Preprocessed;

/* Makes `source` an INPUT_PREPROCESSED_C, whatever its language, if it holds the text of <zcx.h>.
 */
void detect_preprocessed_source(Argument *source);

Preprocessed preprocess_and_lower(const Command *command, const Argument *source);
void preprocessed_clear(Preprocessed *preprocessed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Preprocessed, preprocessed_clear)

/* Does the preprocessor succeed on `source` without including <zcx.h>? */
bool is_plain_source(const Command *command, const Argument *source);

#endif
