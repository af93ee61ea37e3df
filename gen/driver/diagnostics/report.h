/* The diagnostics of one compiler run, as records. */
#ifndef ZCX_REPORT_H
#define ZCX_REPORT_H

#include <glib.h>
#include <jansson.h>

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

/* A warning, an error or a remark, with its notes. No string is null. */
typedef struct {
    Severity severity;
    bool is_promoted; /* gcc made it an error because of -Werror */
    const char *path;
    unsigned line; /* 0 if it has no location */
    unsigned column;
    const char *option;   /* without "-W" */
    const char *function; /* gcc only */
    const char *message;
    GPtrArray *notes; /* their messages */
    json_t *results;  /* its elements of a SARIF "results" array */

    /* The compiler's text. It prints the first two only where they change. */
    const char *include_context;
    const char *function_context;
    bool starts_context; /* the compiler printed function_context for this diagnostic */
    GString *text;

    const char *key;      /* path, line and option: preprocessing keeps these, but not the column */
    const char *identity; /* the key and the message */
} Diagnostic;

typedef struct {
    int status;
    GPtrArray *diagnostics;
    json_t *document;    /* SARIF, or nullptr */
    GString *text;       /* all of standard error */
    GString *other_text; /* the lines that belong to no diagnostic, as from -v */
    GHashTable *by_key;  /* GPtrArray of Diagnostic */
    GHashTable *by_identity;
    GStringChunk *strings;
} Report;

Report *report_new(void);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

/* Appends a diagnostic whose strings are empty. */
Diagnostic *report_add_diagnostic(Report *report, Severity severity);

/* A copy that lasts as long as the report. nullptr becomes "". */
const char *report_copy_string(Report *report, const char *text);

/* Fills in the keys and both tables, once all diagnostics are added. */
void report_build_index(Report *report);

/* An error that no warning option controls. */
bool is_hard_error(const Diagnostic *diagnostic);
bool has_hard_error(const GPtrArray *diagnostics);
unsigned count_diagnostics(const GPtrArray *diagnostics, Severity severity);

#endif
