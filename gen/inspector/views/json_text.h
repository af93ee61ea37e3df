/* Appends JSON to a string. Jansson's integers are signed, unlike addresses, and building its tree
 * for a large library would be many times slower. `prefix` is the punctuation and the key before
 * the value. */
#ifndef ZCX_INSPECTOR_JSON_TEXT_H
#define ZCX_INSPECTOR_JSON_TEXT_H

#include "gen/inspector/model/table_summary.h"

/* `value` must be valid UTF-8. For nullptr, this appends null. */
void json_append_string(GString *text, const char *prefix, const char *value);

/* The same for a name from the file, which it passes through name_escape. */
void json_append_name(GString *text, const char *prefix, const char *name);
void json_append_number(GString *text, const char *prefix, uint64_t value);

/* An array of objects with the keys "offset", "kind" and "message". */
void json_append_diagnostics(GString *text, const char *prefix, const Diagnostics *diagnostics);

/* A member for each of `counts`, and the array "handlers" unless `summary` is nullptr. */
void json_append_counts(GString *text, const uint64_t counts[COUNT_KINDS],
                        const TableSummary *summary);

#endif
