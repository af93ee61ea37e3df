/* The LSDA reader, on tables that are written out byte by byte. */
#include <criterion/criterion.h>
#include <string.h>

#include "personality/lsda/reader.h"

static constexpr uint64_t FUNCTION_START = 0x1000;
static constexpr uint64_t LSDA_ADDRESS = 0x8000;

// clang-format off
static const uint8_t example[] = {
    /*  0: header         */ LSDA_OMITTED, LSDA_PC_RELATIVE | LSDA_SDATA4, 28, LSDA_ULEB128, 12,
    /*  5: call sites     */ 0x10, 0x08, 0x00, 0,
                             0x18, 0x08, 0x40, 0,
                             0x30, 0x04, 0x50, 5,
    /* 17: actions        */ 0x7f, 0,    /* filter -1, end          */
                             2,    0x7d, /* filter 2, next is at 17 */
                             1,    0x7d, /* filter 1, next is at 19 */
    /* 23: types 2 and 1  */ 0, 0, 0, 0,
                             0xe5, 0xff, 0xff, 0xff, /* -27: the LSDA's own address */
    /* 31: specification  */ 1, 2, 0,
};
// clang-format on

static Lsda create_reader(const uint8_t *bytes, size_t size)
{
    return (Lsda){
        .bytes = bytes, .size = size, .address = LSDA_ADDRESS, .function = FUNCTION_START};
}

static Lsda open_example(void)
{
    Lsda lsda = create_reader(example, sizeof example);
    cr_assert(lsda_read_header(&lsda));
    return lsda;
}

/* Reads every field that a call site refers to. Returns the first error. */
static LsdaError read_all_fields(Lsda lsda)
{
    LsdaCallSite site;
    lsda_read_header(&lsda);
    for (size_t offset = lsda.call_sites; lsda_read_call_site(&lsda, &offset, &site);) {
        LsdaChain chain = lsda_begin_chain(&lsda, site.action);
        for (int64_t filter; lsda_read_filter(&lsda, &chain, &filter);) {
            if (filter > 0)
                lsda_read_type_entry(&lsda, (uint64_t)filter);
            size_t list = filter < 0 ? lsda_find_specification(&lsda, filter) : 0;
            while (list && lsda_read_allowed_type(&lsda, &list)) {
            }
        }
    }
    return lsda.error;
}

Test(lsda_reader, the_header_locates_the_tables)
{
    Lsda lsda = open_example();
    cr_assert_eq(lsda.landing_base, FUNCTION_START);
    cr_assert_eq(lsda.call_sites, 5);
    cr_assert_eq(lsda.actions, 17);
    cr_assert_eq(lsda.type_base, 31);
}

Test(lsda_reader, a_call_site_includes_its_start_and_excludes_its_end)
{
    static const struct {
        uint64_t offset;
        bool is_listed;
        uint64_t landing_pad;
    } cases[] = {{0x0f, false, 0},     {0x10, true, 0},  {0x17, true, 0},      {0x18, true, 0x1040},
                 {0x1f, true, 0x1040}, {0x20, false, 0}, {0x33, true, 0x1050}, {0x34, false, 0}};
    Lsda lsda = open_example();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        LsdaCallSite site;
        bool is_listed = lsda_find_call_site(&lsda, FUNCTION_START + cases[i].offset, &site);
        cr_assert_eq(is_listed, cases[i].is_listed, "case %zu", i);
        cr_assert_eq(is_listed ? site.landing_pad : 0, cases[i].landing_pad, "case %zu", i);
    }
    cr_assert_null(lsda.error.problem);
}

Test(lsda_reader, a_chain_yields_its_filters_in_order)
{
    static const int64_t expected[] = {1, 2, -1};
    Lsda lsda = open_example();
    LsdaChain chain = lsda_begin_chain(&lsda, 5);
    int64_t filter;
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {
        cr_assert(lsda_read_filter(&lsda, &chain, &filter));
        cr_assert_eq(filter, expected[i]);
    }
    cr_assert_not(lsda_read_filter(&lsda, &chain, &filter));
    cr_assert_null(lsda.error.problem);
}

Test(lsda_reader, types_precede_the_base_and_specifications_follow_it)
{
    Lsda lsda = open_example();
    cr_assert_eq(lsda_read_type_entry(&lsda, 1), LSDA_ADDRESS);
    cr_assert_eq(lsda_read_type_entry(&lsda, 2), 0);
    size_t offset = lsda_find_specification(&lsda, -1);
    cr_assert_eq(lsda_read_allowed_type(&lsda, &offset), 1);
    cr_assert_eq(lsda_read_allowed_type(&lsda, &offset), 2);
    cr_assert_eq(lsda_read_allowed_type(&lsda, &offset), 0);
    cr_assert_null(lsda.error.problem);
}

Test(lsda_reader, each_pointer_encoding_is_decoded)
{
    static const struct {
        uint8_t encoding;
        uint8_t bytes[8];
        size_t size;
        int64_t expected;
    } cases[] = {
        {LSDA_ULEB128, {0xe5, 0x8e, 0x26}, 3, 624485},
        {LSDA_ULEB128, {0x81, 0x80, 0x80, 0x00}, 4, 1}, /* padded, as assemblers do */
        {LSDA_SLEB128, {0xc0, 0xbb, 0x78}, 3, -123456},
        {LSDA_UDATA2, {0xfe, 0xff}, 2, 0xfffe},
        {LSDA_SDATA2, {0xfe, 0xff}, 2, -2},
        {LSDA_UDATA4, {0xfe, 0xff, 0xff, 0xff}, 4, 0xfffffffe},
        {LSDA_SDATA4, {0xfe, 0xff, 0xff, 0xff}, 4, -2},
        {LSDA_POINTER, {1, 0, 0, 0, 0, 0, 0, 2}, 8, 0x0200000000000001},
        {LSDA_PC_RELATIVE | LSDA_SDATA2, {0xfe, 0xff}, 2, LSDA_ADDRESS - 2},
        {LSDA_PC_RELATIVE | LSDA_SDATA2, {0, 0}, 2, 0},
        {LSDA_FUNCTION_RELATIVE | LSDA_ULEB128, {5}, 1, FUNCTION_START + 5},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Lsda lsda = create_reader(cases[i].bytes, cases[i].size);
        size_t offset = 0;
        uint64_t value = lsda_read_pointer(&lsda, &offset, cases[i].encoding, "pointer");
        cr_assert_eq((int64_t)value, cases[i].expected, "case %zu", i);
        cr_assert_eq(offset, cases[i].size, "case %zu", i);
        cr_assert_null(lsda.error.problem);
    }
}

Test(lsda_reader, an_error_names_the_malformed_field)
{
    static const struct {
        size_t offset;
        uint8_t value;
        LsdaError expected;
    } cases[] = {
        {2, 100, {"reaches past the end of the table", "type-table offset", 2}},
        {3, 0x05, {"has an unknown encoding", "call-site start", 5}},
        {4, 100, {"reaches past the end of the table", "call-site table length", 4}},
        {16, 100, {"lies outside the action table", "first action", 16}},
        {17, 0x70, {"lies outside the table", "specification", 17}},
        {22, 0x7f, {"makes a chain that does not end", "next action", 22}},
        {21, 9, {"lies outside the type table", "type index", 21}},
        {22, 0x60, {"lies outside the action table", "next action", 22}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        uint8_t bytes[sizeof example];
        memcpy(bytes, example, sizeof bytes);
        bytes[cases[i].offset] = cases[i].value;
        LsdaError error = read_all_fields(create_reader(bytes, sizeof bytes));
        cr_assert_not_null(error.problem, "case %zu", i);
        cr_assert_str_eq(error.problem, cases[i].expected.problem, "case %zu", i);
        cr_assert_str_eq(error.field, cases[i].expected.field, "case %zu", i);
        cr_assert_eq(error.offset, cases[i].expected.offset, "case %zu", i);
    }
}

Test(lsda_reader, the_first_error_is_sticky)
{
    Lsda lsda = open_example();
    lsda_read_type_entry(&lsda, 100);
    cr_assert_eq(lsda_read_byte(&lsda, &(size_t){0}, "byte"), 0);
    cr_assert_str_eq(lsda.error.field, "type index");
}

static void check_field_bounds(void *size, const LsdaField *field)
{
    cr_assert_leq(field->offset + field->size, *(const size_t *)size);
}

Test(lsda_reader, every_truncation_is_an_error_and_reads_nothing_past_the_end)
{
    for (size_t size = 0; size <= sizeof example; size++) {
        Lsda lsda = create_reader(example, size);
        lsda.observer = &(LsdaObserver){check_field_bounds, &size};
        cr_assert_eq(read_all_fields(lsda).problem != nullptr, size < sizeof example, "%zu", size);
    }
}
