/* Describes the value of a field of a CIE, FDE or LSDA, for --hex and --html. */
#ifndef ZCX_INSPECTOR_FIELD_DESCRIPTION_H
#define ZCX_INSPECTOR_FIELD_DESCRIPTION_H

#include "gen/inspector/model/exception_table.h"

typedef struct {
    ExceptionTable *table;
    Lsda reader;             /* of the CIE, FDE or LSDA that the fields are in */
    uint64_t previous_value; /* the start address or landing pad that the next field depends on */
} FieldContext;

/* Appends the value of `field` and its description to `text`. Call it for a record's fields in
 * order. */
void describe_field(GString *text, FieldContext *context, const LsdaField *field);

/* Returns the DW_EH_PE name of the value format in `encoding`, such as "sdata4". */
const char *get_format_name(uint8_t encoding);

#endif
