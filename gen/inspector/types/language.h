/* The differences between personality routines, which all read the same LSDA layout. */
#ifndef ZCX_INSPECTOR_LANGUAGE_H
#define ZCX_INSPECTOR_LANGUAGE_H

typedef struct {
    const char *personality;
    const char *root_type;       /* the ancestor of every exception, or nullptr */
    const char *foreign_type;    /* the type that matches foreign exceptions, or nullptr */
    bool null_type_is_cleanup;   /* otherwise a null type entry is a catch-all */
    bool lands_on_specification; /* a violated specification enters the landing pad */
    const char *on_violation;    /* describes the effect of a violated specification */
    const char
        *on_unlisted; /* the same for a call in no call site; nullptr if the exception propagates */
} Language;

extern const Language language_zcx, language_cxx, language_ada, language_unknown;

/* Returns the language of the routine named `personality`, or &language_unknown. */
const Language *language_find(const char *personality);

#endif
