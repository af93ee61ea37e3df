/* The action scan, on an LSDA with one call site and a given chain of filters. */
#include <criterion/criterion.h>
#include <glib.h>
#include <stdarg.h>

#include "personality/lsda/scan.h"
#include "zcx.h"

zcx_exception(parse_error, zcx_runtime_error, int line;);

static constexpr uintptr_t FUNCTION_START = 0x1000;
static constexpr uint8_t CALL_OFFSET = 0x10;
static constexpr uint8_t CALL_LENGTH = 5;
static constexpr uint8_t PAD_OFFSET = 0x40;

/* The positive filters index the type table. A list of filters ends with END. */
enum : int8_t {
    CATCH_PARSE_ERROR = 1,
    CATCH_RUNTIME_ERROR = 2,
    CATCH_LOGIC_ERROR = 3,
    FINALLY = 4,
    CATCH_INVALID_ADDRESS = 5,
    COMPILER_CLEANUP = 0,
    ALLOW_RUNTIME_ERROR = -1,
    END = INT8_MIN,
};

static void append_bytes(uint8_t **cursor, const void *bytes, size_t size)
{
    *cursor = mempcpy(*cursor, bytes, size);
}

/* The LSDA is static, since the scan requires its types to be in the same module. */
static ScanRequest create_request(const Type *thrown, const int8_t *filters)
{
    static uint8_t bytes[128];
    const uintptr_t types[] = {8, 0, (uintptr_t)&__ZCX_TYPE(zcx_logic_error),
                               (uintptr_t)&__ZCX_TYPE(zcx_runtime_error),
                               (uintptr_t)&__ZCX_TYPE(parse_error)};
    const uint8_t header[] = {LSDA_OMITTED, LSDA_POINTER, 0, LSDA_ULEB128, 4};
    const uint8_t call_site[] = {CALL_OFFSET, CALL_LENGTH, PAD_OFFSET, *filters != END};
    const uint8_t specification[] = {CATCH_RUNTIME_ERROR, 0, 'f', 0};
    uint8_t *cursor = bytes;
    append_bytes(&cursor, header, sizeof header);
    append_bytes(&cursor, call_site, sizeof call_site);
    for (; *filters != END; filters++)
        append_bytes(&cursor, (uint8_t[]){(uint8_t)(*filters & 0x7f), filters[1] != END}, 2);
    append_bytes(&cursor, types, sizeof types);
    bytes[2] = (uint8_t)(cursor - &bytes[3]); /* the type-table offset */
    append_bytes(&cursor, specification, sizeof specification);
    return (ScanRequest){.lsda = (uintptr_t)bytes,
                         .function_start = FUNCTION_START,
                         .instruction = FUNCTION_START + CALL_OFFSET,
                         .thrown = thrown};
}

static ScanResult scan_filters(const Type *thrown, const int8_t *filters)
{
    ScanRequest request = create_request(thrown, filters);
    return lsda_scan(&request);
}

#define FILTERS(...) ((const int8_t[]){__VA_ARGS__ __VA_OPT__(, ) END})

static const Type *const thrown_type = &__ZCX_TYPE(parse_error);

Test(lsda_scan, the_first_matching_clause_is_selected)
{
    ScanResult result = scan_filters(
        thrown_type, FILTERS(CATCH_LOGIC_ERROR, CATCH_RUNTIME_ERROR, CATCH_PARSE_ERROR));
    cr_assert_eq(result.error, SEARCH_ERROR_NONE);
    cr_assert_eq(result.landing_pad, FUNCTION_START + PAD_OFFSET);
    cr_assert_eq(result.selector, CATCH_RUNTIME_ERROR);
    cr_assert(result.has_handler && result.enters_catch && result.depends_on_type);
}

Test(lsda_scan, no_landing_pad_is_entered_without_a_match)
{
    ScanResult result = scan_filters(thrown_type, FILTERS(CATCH_LOGIC_ERROR));
    cr_assert_eq(result.error, SEARCH_ERROR_NONE);
    cr_assert_eq(result.landing_pad, 0);
    cr_assert(!result.has_handler && result.depends_on_type);
}

Test(lsda_scan, an_inner_finally_is_selected_before_the_handler)
{
    ScanResult result = scan_filters(thrown_type, FILTERS(FINALLY, CATCH_PARSE_ERROR));
    cr_assert_eq(result.selector, FINALLY);
    cr_assert(result.has_handler && !result.enters_catch);
}

Test(lsda_scan, a_compiler_cleanup_leaves_the_selector_to_the_handler)
{
    ScanResult result = scan_filters(thrown_type, FILTERS(COMPILER_CLEANUP, CATCH_PARSE_ERROR));
    cr_assert_eq(result.selector, CATCH_PARSE_ERROR);
    cr_assert(result.enters_catch);
}

Test(lsda_scan, a_call_site_without_actions_is_a_cleanup_for_every_type)
{
    ScanResult result = scan_filters(thrown_type, FILTERS());
    cr_assert_eq(result.landing_pad, FUNCTION_START + PAD_OFFSET);
    cr_assert_eq(result.selector, 0);
    cr_assert(!result.has_handler && !result.depends_on_type);

    static const uint8_t without_types[] = {LSDA_OMITTED, LSDA_OMITTED, LSDA_ULEB128, 4,
                                            CALL_OFFSET,  CALL_LENGTH,  PAD_OFFSET,   0};
    ScanRequest request = create_request(thrown_type, FILTERS());
    request.lsda = (uintptr_t)without_types;
    cr_assert_eq(lsda_scan(&request).selector, LSDA_SOLE_CLEANUP_SELECTOR);
}

Test(lsda_scan, forced_unwinding_runs_cleanups_and_matches_nothing)
{
    ScanResult result =
        scan_filters(nullptr, FILTERS(CATCH_PARSE_ERROR, ALLOW_RUNTIME_ERROR, FINALLY));
    cr_assert_eq(result.error, SEARCH_ERROR_NONE);
    cr_assert_eq(result.selector, FINALLY);
    cr_assert_not(result.has_handler);
}

Test(lsda_scan, a_specification_passes_only_its_types_and_their_descendants)
{
    ScanResult result = scan_filters(thrown_type, FILTERS(ALLOW_RUNTIME_ERROR, CATCH_PARSE_ERROR));
    cr_assert(result.has_handler && !result.error);
    result =
        scan_filters(&__ZCX_TYPE(zcx_logic_error), FILTERS(ALLOW_RUNTIME_ERROR, CATCH_LOGIC_ERROR));
    cr_assert_eq(result.error, SEARCH_ERROR_SPECIFICATION);
    cr_assert_str_eq(result.function_name, "f");
    cr_assert_not(result.has_handler);
}

Test(lsda_scan, another_declaration_of_the_clauses_type_is_a_near_miss)
{
    auto other_declaration = __zcx_type_parse_error;
    other_declaration.__zcx_head.size *= 2;
    ScanResult result = scan_filters(&other_declaration.__zcx_head, FILTERS(CATCH_PARSE_ERROR));
    cr_assert(!result.has_handler && !result.error);
    cr_assert_str_eq(type_get_name(result.near_miss), "parse_error");
}

Test(lsda_scan, an_invalid_type_entry_is_not_dereferenced)
{
    ScanResult result = scan_filters(thrown_type, FILTERS(CATCH_INVALID_ADDRESS));
    cr_assert_eq(result.error, SEARCH_ERROR_MALFORMED_LSDA);
    cr_assert_str_eq(result.lsda_error.field, "type entry");
    cr_assert_eq(result.landing_pad, 0);
}

Test(lsda_scan, an_unlisted_call_is_an_error_except_in_plain_c)
{
    ScanRequest request = create_request(thrown_type, FILTERS());
    cr_assert_eq(lsda_scan_plain_c(&request).landing_pad, FUNCTION_START + PAD_OFFSET);
    request.instruction += CALL_LENGTH;
    cr_assert_eq(lsda_scan(&request).error, SEARCH_ERROR_UNLISTED_CALL);
    ScanResult result = lsda_scan_plain_c(&request);
    cr_assert(!result.error && !result.landing_pad);
}

Test(lsda_scan, a_hardware_fault_needs_the_fault_encoding)
{
    ScanRequest request = create_request(thrown_type, FILTERS(CATCH_PARSE_ERROR));
    request.is_hardware_fault = true;
    cr_assert_eq(lsda_scan(&request).error, SEARCH_ERROR_INTERRUPTED);
}

static GString *log_text;

[[gnu::format(printf, 1, 2)]] static void append_log_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(log_text, format, arguments);
    va_end(arguments);
    g_string_append_c(log_text, '\n');
}

Test(lsda_scan, the_logger_receives_one_line_for_each_action)
{
    log_text = g_string_new(nullptr);
    ScanRequest request = create_request(
        thrown_type, FILTERS(CATCH_LOGIC_ERROR, FINALLY, ALLOW_RUNTIME_ERROR, CATCH_PARSE_ERROR));
    request.log = append_log_line;
    cr_assert(lsda_scan(&request).has_handler);
    cr_assert_str_eq(log_text->str, "catch zcx_logic_error: does not match\n"
                                    "cleanup: noted for phase 2\n"
                                    "specification: allowed\n"
                                    "catch parse_error: matches\n");
    g_string_free(log_text, true);
}
