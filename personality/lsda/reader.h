/* The one reader of LSDAs, in a running program or in a file. It never reads outside `bytes`. The
 * first error is sticky: later reads return 0, and every iteration ends. */
#ifndef ZCX_LSDA_READER_H
#define ZCX_LSDA_READER_H

#include <stddef.h>
#include <stdint.h>

#include "personality/lsda/format.h"

typedef struct {
    const char *problem; /* null if there is no error */
    const char *field;   /* the name of the malformed field */
    size_t offset;       /* of that field in `bytes` */
} LsdaError;

/* A field as it is stored, before any base is added to it. */
typedef struct {
    const char *name;
    size_t offset;
    size_t size;
    uint8_t encoding; /* LSDA_OMITTED for a plain byte */
    uint64_t value;
} LsdaField;

/* Called for each field that is read, so that a tool can show the layout without parsing it. */
typedef struct {
    void (*on_field)(void *context, const LsdaField *field);
    void *context;
} LsdaObserver;

typedef struct {
    /* Set by the caller. */
    const uint8_t *bytes;
    size_t size;       /* of the readable bytes, which may extend far past the LSDA */
    uint64_t address;  /* of bytes[0] in the program */
    uint64_t function; /* the address at which the function, or this part of it, starts */
    const LsdaObserver *observer; /* or null */

    /* Set by lsda_read_header. Each table is an offset into `bytes`. */
    uint64_t landing_base;
    uint8_t type_encoding;
    uint8_t call_site_encoding;
    size_t call_sites;
    size_t actions;
    size_t type_base; /* 0 without a type table */

    size_t referrer; /* offset of the last field that refers into a table, for range errors */
    size_t landing_pad_field; /* offset of that field in the last call site that was read */
    LsdaError error;
} Lsda;

typedef struct {
    uint64_t start;
    uint64_t end;
    uint64_t landing_pad; /* 0 for none */
    uint64_t action;      /* 1 + an offset into the action table, or 0 for none */
} LsdaCallSite;

/* An iterator over a chain of action records. */
typedef struct {
    size_t next;       /* offset of the next record, or 0 at the end */
    size_t checkpoint; /* offset of an earlier record, to detect a cycle */
    size_t length;
} LsdaChain;

/* Sets lsda->error, unless it is already set. Returns 0, as a failed read does. */
static inline uint64_t lsda_set_error(Lsda *lsda, size_t offset, const char *field,
                                      const char *problem)
{
    if (!lsda->error.problem)
        lsda->error = (LsdaError){.problem = problem, .field = field, .offset = offset};
    return 0;
}

/* Returns false on an error. */
bool lsda_read_header(Lsda *lsda);

/* These read the field at *offset and advance *offset. `field` names it for errors and for the
 * observer. An indirect pointer is not dereferenced. */
uint8_t lsda_read_byte(Lsda *lsda, size_t *offset, const char *field);
uint64_t lsda_read_pointer(Lsda *lsda, size_t *offset, uint8_t encoding, const char *field);

/* Start with *offset = lsda->call_sites. Returns false at the end of the table or on an error. */
bool lsda_read_call_site(Lsda *lsda, size_t *offset, LsdaCallSite *site);

/* Returns false if no call site contains `address`, or on an error. */
bool lsda_find_call_site(Lsda *lsda, uint64_t address, LsdaCallSite *site);

/* `action` is a call site's. lsda_read_filter returns false at the chain's end or on an error. */
LsdaChain lsda_begin_chain(Lsda *lsda, uint64_t action);
bool lsda_read_filter(Lsda *lsda, LsdaChain *chain, int64_t *filter);

/* Returns the type table's entry at `index`, which is a positive filter. */
uint64_t lsda_read_type_entry(Lsda *lsda, uint64_t index);

static inline size_t lsda_get_type_offset(const Lsda *lsda, uint64_t index)
{
    return lsda->type_base - index * lsda_get_encoded_width(lsda->type_encoding);
}

/* The first returns the offset of the list of type indices for a negative `filter`. The second
 * returns the index at *offset and advances *offset; 0 ends the list. */
size_t lsda_find_specification(Lsda *lsda, int64_t filter);
uint64_t lsda_read_allowed_type(Lsda *lsda, size_t *offset);

#endif
