#include "personality/lsda/reader.h"

#include <string.h>

static uint64_t read_fixed(Lsda *lsda, size_t *offset, unsigned width, const char *field)
{
    if (lsda->error.problem || *offset > lsda->size || width > lsda->size - *offset)
        return lsda_set_error(lsda, *offset, field, "lies past the end of the data");
    uint64_t value = 0;
    memcpy(&value, lsda->bytes + *offset, width); /* every target is little-endian */
    *offset += width;
    return value;
}

/* Returns `value`, after passing the field to the observer. */
static uint64_t notify_observer(const Lsda *lsda, const char *field, size_t start, size_t end,
                                uint8_t encoding, uint64_t value)
{
    if (__builtin_expect(lsda->observer != nullptr, false) && !lsda->error.problem)
        lsda->observer->on_field(lsda->observer->context,
                                 &(LsdaField){field, start, end - start, encoding, value});
    return value;
}

uint8_t lsda_read_byte(Lsda *lsda, size_t *offset, const char *field)
{
    size_t start = *offset;
    uint64_t value = read_fixed(lsda, offset, 1, field);
    return (uint8_t)notify_observer(lsda, field, start, *offset, LSDA_OMITTED, value);
}

static uint64_t extend_sign(uint64_t value, unsigned bits)
{
    uint64_t sign = bits < 64 ? UINT64_C(1) << (bits - 1) : 0;
    return (value ^ sign) - sign;
}

static uint64_t read_leb128(Lsda *lsda, size_t *offset, bool is_signed, const char *field)
{
    size_t start = *offset;
    uint64_t value = 0;
    /* Assemblers pad these numbers to align what follows, so allow more than ten bytes. */
    for (unsigned bits = 0; bits < 16 * 7; bits += 7) {
        uint64_t byte = read_fixed(lsda, offset, 1, field);
        if (bits < 64)
            value |= (byte & 0x7f) << bits;
        if (!(byte & 0x80))
            return is_signed ? extend_sign(value, bits + 7) : value;
    }
    return lsda_set_error(lsda, start, field, "is a number that does not end");
}

static uint64_t read_form(Lsda *lsda, size_t *offset, uint8_t encoding, const char *field)
{
    unsigned form = encoding & LSDA_FORM_MASK;
    if (form == LSDA_ULEB128 || form == LSDA_SLEB128)
        return read_leb128(lsda, offset, form == LSDA_SLEB128, field);
    unsigned width = lsda_get_encoded_width(form);
    if (!width)
        return lsda_set_error(lsda, *offset, field, "has an unknown encoding");
    uint64_t value = read_fixed(lsda, offset, width, field);
    return form > LSDA_SLEB128 ? extend_sign(value, 8 * width) : value;
}

static uint64_t read_number(Lsda *lsda, size_t *offset, uint8_t encoding, const char *field)
{
    size_t start = *offset;
    uint64_t value = read_form(lsda, offset, encoding, field);
    return notify_observer(lsda, field, start, *offset, encoding, value);
}

uint64_t lsda_read_pointer(Lsda *lsda, size_t *offset, uint8_t encoding, const char *field)
{
    size_t start = *offset;
    uint64_t value = read_number(lsda, offset, encoding, field);
    if (!value)
        return 0; /* null is null in every encoding */
    switch (encoding & LSDA_RELATION_MASK) {
    case LSDA_ABSOLUTE:
        return value;
    case LSDA_PC_RELATIVE:
        return lsda->address + start + value;
    case LSDA_FUNCTION_RELATIVE:
        return lsda->function + value;
    default:
        return lsda_set_error(lsda, start, field, "has an unknown encoding");
    }
}

/* Reads a length, and returns the offset of the end of that many bytes, at most `limit`. */
static size_t read_end_offset(Lsda *lsda, size_t *offset, size_t limit, const char *field)
{
    size_t start = *offset;
    uint64_t length = read_number(lsda, offset, LSDA_ULEB128, field);
    if (*offset > limit || length > limit - *offset)
        return lsda_set_error(lsda, start, field, "reaches past the end of the table");
    return *offset + length;
}

static size_t get_action_table_end(const Lsda *lsda)
{
    return lsda->type_base ? lsda->type_base : lsda->size;
}

bool lsda_read_header(Lsda *lsda)
{
    size_t offset = 0;
    uint8_t base_encoding = lsda_read_byte(lsda, &offset, "landing-pad base encoding");
    lsda->landing_base = lsda->function;
    if (base_encoding != LSDA_OMITTED)
        lsda->landing_base = lsda_read_pointer(lsda, &offset, base_encoding, "landing-pad base");

    lsda->type_encoding = lsda_read_byte(lsda, &offset, "type encoding");
    lsda->type_base = 0;
    if (lsda->type_encoding != LSDA_OMITTED)
        lsda->type_base = read_end_offset(lsda, &offset, lsda->size, "type-table offset");

    lsda->call_site_encoding = lsda_read_byte(lsda, &offset, "call-site encoding");
    lsda->actions =
        read_end_offset(lsda, &offset, get_action_table_end(lsda), "call-site table length");
    lsda->call_sites = offset;
    return !lsda->error.problem;
}

bool lsda_read_call_site(Lsda *lsda, size_t *offset, LsdaCallSite *site)
{
    size_t start = *offset;
    if (start >= lsda->actions)
        return false;
    uint8_t encoding = lsda->call_site_encoding;
    site->start = lsda->function + read_number(lsda, offset, encoding, "call-site start");
    site->end = site->start + read_number(lsda, offset, encoding, "call-site length");
    lsda->landing_pad_field = *offset;
    uint64_t pad = read_number(lsda, offset, encoding, "landing pad");
    site->landing_pad = pad ? lsda->landing_base + pad : 0;
    lsda->referrer = *offset;
    site->action = read_number(lsda, offset, LSDA_ULEB128, "first action");
    if (*offset > lsda->actions)
        lsda_set_error(lsda, start, "call site", "reaches past the end of the table");
    return !lsda->error.problem;
}

bool lsda_find_call_site(Lsda *lsda, uint64_t address, LsdaCallSite *site)
{
    size_t offset = lsda->call_sites;
    while (lsda_read_call_site(lsda, &offset, site) && site->start <= address)
        if (address < site->end)
            return true;
    return false;
}

LsdaChain lsda_begin_chain(Lsda *lsda, uint64_t action)
{
    if (action > get_action_table_end(lsda) - lsda->actions)
        action =
            lsda_set_error(lsda, lsda->referrer, "first action", "lies outside the action table");
    return (LsdaChain){.next = action ? lsda->actions + action - 1 : 0};
}

bool lsda_read_filter(Lsda *lsda, LsdaChain *chain, int64_t *filter)
{
    size_t offset = chain->next;
    if (!offset)
        return false;
    /* Brent's cycle detection: move the checkpoint whenever the length is a power of two. */
    chain->length++;
    if (!(chain->length & (chain->length - 1)))
        chain->checkpoint = offset;

    lsda->referrer = offset;
    *filter = (int64_t)read_number(lsda, &offset, LSDA_SLEB128, "action filter");
    size_t link = offset;
    uint64_t displacement = read_number(lsda, &offset, LSDA_SLEB128, "next action");
    chain->next = displacement ? link + displacement : 0;
    if (displacement && (chain->next < lsda->actions || chain->next >= get_action_table_end(lsda)))
        lsda_set_error(lsda, link, "next action", "lies outside the action table");
    else if (chain->next == chain->checkpoint)
        lsda_set_error(lsda, link, "next action", "makes a chain that does not end");
    return !lsda->error.problem;
}

uint64_t lsda_read_type_entry(Lsda *lsda, uint64_t index)
{
    unsigned width = lsda_get_encoded_width(lsda->type_encoding);
    if (!lsda->type_base || !width || index > (lsda->type_base - lsda->actions) / width)
        return lsda_set_error(lsda, lsda->referrer, "type index", "lies outside the type table");
    size_t offset = lsda_get_type_offset(lsda, index);
    return lsda_read_pointer(lsda, &offset, lsda->type_encoding, "type entry");
}

size_t lsda_find_specification(Lsda *lsda, int64_t filter)
{
    uint64_t displacement = ~(uint64_t)filter;
    if (!lsda->type_base || displacement >= lsda->size - lsda->type_base)
        return lsda_set_error(lsda, lsda->referrer, "specification", "lies outside the table");
    return lsda->type_base + displacement;
}

uint64_t lsda_read_allowed_type(Lsda *lsda, size_t *offset)
{
    lsda->referrer = *offset;
    return read_number(lsda, offset, LSDA_ULEB128, "allowed type");
}
