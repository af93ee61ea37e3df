#include "personality/lsda/scan.h"

#include <dlfcn.h>

#define LOG(request, ...) ((request)->log ? (request)->log(__VA_ARGS__) : (void)0)

static bool find_call_site(Lsda *lsda, const ScanRequest *request, LsdaCallSite *site)
{
    /* An LSDA does not state its size. Its module's end bounds it; a JIT's has no known end. */
    struct dl_find_object module;
    bool is_in_module = _dl_find_object((void *)request->lsda, &module) == 0;
    uintptr_t end = is_in_module ? (uintptr_t)module.dlfo_map_end : UINTPTR_MAX;
    *lsda = (Lsda){.bytes = (const uint8_t *)request->lsda,
                   .size = end - request->lsda,
                   .address = request->lsda,
                   .function = request->function_start};
    return lsda_read_header(lsda) && lsda_find_call_site(lsda, request->instruction, site);
}

/* A type descriptor is in the same module as `lsda`. For a JIT's LSDA it may be at any address. */
static bool is_type_descriptor(const Lsda *lsda, uintptr_t address)
{
    struct dl_find_object lsda_module, type_module;
    if (_dl_find_object((void *)lsda->address, &lsda_module) != 0)
        return true;
    return _dl_find_object((void *)address, &type_module) == 0 &&
           type_module.dlfo_link_map == lsda_module.dlfo_link_map && address % alignof(Type) == 0 &&
           ((const Type *)address)->format == __ZCX_TYPE_FORMAT;
}

/* Returns null for a cleanup's entry, and on an error. */
static const Type *read_type(Lsda *lsda, uint64_t index)
{
    uintptr_t address = lsda_read_type_entry(lsda, index);
    if (!address || is_type_descriptor(lsda, address))
        return (const Type *)address;
    lsda_set_error(lsda, lsda_get_type_offset(lsda, index), "type entry",
                   "points at no exception type");
    return nullptr;
}

static bool match_type(ScanResult *result, const Type *thrown, const Type *target)
{
    result->depends_on_type = true;
    TypeMatch match = thrown && target ? type_match_ancestor(thrown, target) : TYPE_UNRELATED;
    if (match == TYPE_NEAR_MISS && !result->near_miss)
        result->near_miss = target;
    return match == TYPE_MATCHES;
}

static bool match_specification(ScanResult *result, Lsda *lsda, int64_t filter, const Type *thrown)
{
    size_t offset = lsda_find_specification(lsda, filter);
    for (uint64_t index; (index = lsda_read_allowed_type(lsda, &offset));)
        if (match_type(result, thrown, read_type(lsda, index)))
            return true;
    result->function_name = (const char *)lsda->bytes + offset;
    return false;
}

/* The first nonzero `selector` is kept, since its code resumes unwinding to reach the later ones.
 * The compiler's own cleanups have selector 0: the landing pad runs them for any selector. */
static void select_action(ScanResult *result, const LsdaCallSite *site, int64_t selector)
{
    result->landing_pad = site->landing_pad;
    if (!result->selector)
        result->selector = selector;
}

/* Forced unwinding passes a list of types. It cannot pass an empty one, since the callers of that
 * function have no landing pads. The cleanups inside the function run first. */
static bool violates_specification(ScanResult *result, Lsda *lsda, int64_t filter,
                                   const Type *thrown)
{
    if (thrown)
        return !match_specification(result, lsda, filter, thrown);
    size_t offset = lsda_find_specification(lsda, filter);
    if (result->landing_pad || lsda_read_allowed_type(lsda, &offset))
        return false;
    result->function_name = (const char *)lsda->bytes + offset;
    return true;
}

static void evaluate_action(ScanResult *result, Lsda *lsda, const LsdaCallSite *site,
                            int64_t filter, const ScanRequest *request)
{
    const Type *catch_type = filter > 0 ? read_type(lsda, (uint64_t)filter) : nullptr;
    if (filter < 0) {
        if (violates_specification(result, lsda, filter, request->thrown))
            result->error = SEARCH_ERROR_SPECIFICATION;
        LOG(request, "specification: %s", result->error ? "not allowed" : "allowed");
    } else if (!catch_type) {
        select_action(result, site, filter);
        LOG(request, "cleanup: noted for phase 2");
    } else {
        result->has_handler = match_type(result, request->thrown, catch_type);
        result->enters_catch = result->has_handler && !result->selector;
        if (result->has_handler)
            select_action(result, site, filter);
        LOG(request, "catch %s: %s", type_get_name(catch_type),
            result->has_handler ? "matches" : "does not match");
    }
}

static void scan_action_chain(ScanResult *result, Lsda *lsda, const LsdaCallSite *site,
                              const ScanRequest *request)
{
    if (!site->action) {
        select_action(result, site, lsda->type_base ? 0 : LSDA_SOLE_CLEANUP_SELECTOR);
        LOG(request, "cleanup: noted for phase 2");
    }
    LsdaChain chain = lsda_begin_chain(lsda, site->action);
    int64_t filter;
    while (!result->has_handler && !result->error && lsda_read_filter(lsda, &chain, &filter))
        evaluate_action(result, lsda, site, filter, request);
}

/* Returns `result`, or the error that replaces it if `lsda` is malformed. */
static ScanResult finish_scan(ScanResult result, const Lsda *lsda)
{
    if (lsda->error.problem)
        return (ScanResult){.error = SEARCH_ERROR_MALFORMED_LSDA, .lsda_error = lsda->error};
    return result;
}

ScanResult lsda_scan(const ScanRequest *request)
{
    Lsda lsda;
    LsdaCallSite site;
    ScanResult result = {};
    bool is_listed = find_call_site(&lsda, request, &site);
    result.landing_pad_field = lsda.landing_pad_field;
    result.has_other_base = lsda.landing_base != lsda.function;
    if (request->is_hardware_fault && lsda.call_site_encoding != LSDA_FAULT_SITE_ENCODING)
        result.error = SEARCH_ERROR_INTERRUPTED;
    else if (!is_listed && !request->is_hardware_fault) /* an unlisted fault is a stack probe */
        result.error = SEARCH_ERROR_UNLISTED_CALL;
    else if (is_listed && site.landing_pad)
        scan_action_chain(&result, &lsda, &site, request);
    else
        LOG(request, "no landing pad: the exception passes");
    return finish_scan(result, &lsda);
}

ScanResult lsda_scan_plain_c(const ScanRequest *request)
{
    Lsda lsda;
    LsdaCallSite site;
    bool is_listed = find_call_site(&lsda, request, &site);
    return finish_scan((ScanResult){.landing_pad = is_listed ? site.landing_pad : 0}, &lsda);
}
