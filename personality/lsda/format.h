/* The language-specific data area (LSDA): one for each function, in .gcc_except_table.
 *
 *   header        landing-pad base: encoding, then the base unless it is omitted
 *                 type table: encoding, then the distance to its base unless it is omitted
 *                 call sites: encoding, length of their table
 *
 *   call sites    start, length, landing pad, action      sorted by start
 *                                             │ 0: a cleanup alone, else 1 + an offset
 *   actions       filter, distance to next ◄──┘           a chain, innermost first
 *                 │ 0: a cleanup
 *   types         │ > 0: an index ─► ... entry 2, entry 1
 *     base ─────► │
 *   specifications└ < 0: 1 + an offset ─► index, index, ..., 0
 *
 * A landing pad gets the filter that applied, as its "selector", and dispatches on it.
 *
 * Under zcx's personality a type entry points at a struct __zcx_type. A finally or a defer needs a
 * selector too, so it is either a null type entry or, in a function that has no type table, a
 * plain cleanup with the selector below. After a specification's list comes the name of the
 * function that declared it, since that may have been inlined.
 */
#ifndef ZCX_LSDA_FORMAT_H
#define ZCX_LSDA_FORMAT_H

#define ZCX_PERSONALITY_SYMBOL "__zcx_personality_v0"

enum { LSDA_SOLE_CLEANUP_SELECTOR = 1 };

/* DWARF's DW_EH_PE pointer encodings: a form, what it is relative to, and an indirection. */
typedef enum {
    LSDA_POINTER = 0x00,
    LSDA_ULEB128 = 0x01,
    LSDA_UDATA2 = 0x02,
    LSDA_UDATA4 = 0x03,
    LSDA_UDATA8 = 0x04,
    LSDA_SLEB128 = 0x09,
    LSDA_SDATA2 = 0x0a,
    LSDA_SDATA4 = 0x0b,
    LSDA_SDATA8 = 0x0c,
    LSDA_FORM_MASK = 0x0f,

    LSDA_ABSOLUTE = 0x00,
    LSDA_PC_RELATIVE = 0x10,
    LSDA_FUNCTION_RELATIVE = 0x40,
    LSDA_RELATION_MASK = 0x70,

    LSDA_INDIRECT = 0x80,
    LSDA_OMITTED = 0xff,
} LsdaEncoding;

/* Call sites in this encoding say that the function was compiled with --zcx-faults: they cover each
 * instruction that can fault, and the landing pads are right for those too. */
enum { LSDA_FAULT_SITE_ENCODING = LSDA_UDATA4 };

/* The width in bytes of a value in `encoding`, or 0 if it has no fixed width. */
static inline unsigned lsda_get_encoded_width(unsigned encoding)
{
    switch (encoding & LSDA_FORM_MASK) {
    case LSDA_UDATA2:
    case LSDA_SDATA2:
        return 2;
    case LSDA_UDATA4:
    case LSDA_SDATA4:
        return 4;
    case LSDA_POINTER:
    case LSDA_UDATA8:
    case LSDA_SDATA8:
        return 8;
    default:
        return 0;
    }
}

#endif
