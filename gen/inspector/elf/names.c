#include "gen/inspector/elf/names.h"

#include <glib.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define HAVE_DECL_BASENAME 1 /* or libiberty declares one that conflicts with libc's */
#include <libiberty/demangle.h>

/* Substitutions let a short mangled name expand to gigabytes. */
constexpr size_t MAX_NAME_LENGTH = 1 << 16;

typedef struct {
    GString *text;
    jmp_buf too_long;
} DemangleBuffer;

typedef int Demangler(const char *, int, demangle_callbackref, void *);

char *name_escape(const char *text)
{
    size_t ascii_length = 0;
    while (text[ascii_length] >= ' ' && text[ascii_length] <= '~')
        ascii_length++;
    GString *result = g_string_new_len(text, (gssize)ascii_length);
    text += ascii_length;
    while (*text) {
        gunichar character = g_utf8_get_char_validated(text, -1);
        if (g_unichar_validate(character) && !g_unichar_iscntrl(character)) {
            g_string_append_unichar(result, character);
            text += g_unichar_to_utf8(character, nullptr);
        } else {
            g_string_append_printf(result, "\\x%02x", (unsigned char)*text++);
        }
    }
    return g_string_free(result, false);
}

static void append_fragment(const char *fragment, size_t size, void *context)
{
    DemangleBuffer *buffer = context;
    if (buffer->text->len + size > MAX_NAME_LENGTH)
        longjmp(buffer->too_long, 1); /* the demanglers have no other way to stop */
    g_string_append_len(buffer->text, fragment, (gssize)size);
}

static bool run_demangler(Demangler *demangler, const char *mangled, int options, GString *text)
{
    DemangleBuffer buffer = {.text = text};
    if (setjmp(buffer.too_long))
        return false;
    return demangler(mangled, options | DMGL_ANSI, append_fragment, &buffer);
}

static char *demangle_with(Demangler *demangler, const char *mangled, int options)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    return run_demangler(demangler, mangled, options, text) ? name_escape(text->str) : nullptr;
}

static char *demangle_ada(const char *symbol)
{
    /* ada_demangle overruns its buffer if more follows the suffix of a stream operation. */
    if (g_regex_match_simple("S[RWIO].", symbol, G_REGEX_RAW | G_REGEX_DOTALL, 0))
        return nullptr;
    char *name = ada_demangle(symbol, 0);
    char *result = *name == '<' ? nullptr : name_escape(name); /* <name> means failure */
    free(name);
    return result;
}

static char *demangle_symbol(const char *symbol, bool is_ada, int options)
{
    /* Rust's legacy symbols are valid C++ symbols too, so try Rust first. */
    char *name = demangle_with(rust_demangle_callback, symbol, options);
    if (!name)
        name = demangle_with(cplus_demangle_v3_callback, symbol, options);
    return !name && is_ada ? demangle_ada(symbol) : name;
}

char *name_demangle_symbol(const char *symbol, bool is_ada)
{
    char *name = demangle_symbol(symbol, is_ada, DMGL_PARAMS);
    return name ? name : name_escape(symbol);
}

char *name_demangle_without_parameters(const char *symbol)
{
    return demangle_symbol(symbol, false, 0);
}

/* Returns the offset in `symbol` of the first component that is one of `words`, or its length.
 * Components start with a dot. */
static size_t find_suffix(const char *symbol, const char *const *words)
{
    for (const char *dot = strchr(symbol, '.'); dot; dot = strchr(dot + 1, '.'))
        for (const char *const *word = words; dot > symbol && *word; word++)
            if (g_str_has_prefix(dot + 1, *word) && strchr(".", dot[1 + strlen(*word)]))
                return (size_t)(dot - symbol);
    return strlen(symbol);
}

size_t name_measure_parent(const char *symbol)
{
    /* gcc's and BOLT's, and those of clang's -fbasic-block-sections. */
    return find_suffix(symbol, (const char *const[]){"cold", "warm", "__part", "eh", nullptr});
}

size_t name_measure_origin(const char *symbol)
{
    static const char *const clones[] = {"part", "isra",        "constprop", "lto_priv",
                                         "llvm", "specialized", "__uniq",    "localalias",
                                         "org",  nullptr};
    size_t parent_length = name_measure_parent(symbol), clone_offset = find_suffix(symbol, clones);
    return MIN(parent_length, clone_offset);
}

unsigned name_hash(const void *symbol)
{
    size_t length = strlen(symbol);
    uint64_t hash = length;
    for (size_t offset = 0; offset < length; offset += sizeof hash) {
        uint64_t word = 0;
        if (length - offset >= sizeof word)
            memcpy(&word, (const char *)symbol + offset, sizeof word);
        else
            memcpy(&word, (const char *)symbol + offset, length - offset);
        hash = (hash ^ hash >> 32 ^ word) * 0x9e3779b97f4a7c15; /* 2^64 over the golden ratio */
    }
    return (unsigned)(hash >> 32);
}

char *name_demangle_cxx_type(const char *mangled)
{
    mangled += *mangled == '*'; /* gcc's prefix for a type with internal linkage */
    return demangle_with(cplus_demangle_v3_callback, mangled, DMGL_TYPES | DMGL_PARAMS);
}

/* Returns whether `name` equals `query`, apart from a suffix that starts with one of
 * `separators`. */
static bool matches_with_suffix(const char *name, const char *query, const char *separators)
{
    return g_str_has_prefix(name, query) && strchr(separators, name[strlen(query)]);
}

bool name_matches(const char *symbol, bool is_ada, const char *query)
{
    if (matches_with_suffix(symbol, query, ".")) /* f.cold, f.part.0 */
        return true;
    g_autofree char *full_name = demangle_symbol(symbol, is_ada, DMGL_PARAMS);
    g_autofree char *name_without_parameters = demangle_symbol(symbol, is_ada, 0);
    g_autofree char *clone_prefix = g_strconcat(query, " [clone ", nullptr);
    if (!full_name || !name_without_parameters)
        return false;
    if (g_str_equal(full_name, query) || g_str_has_prefix(full_name, clone_prefix))
        return true;
    /* `query` may omit any number of enclosing scopes, and the template arguments. */
    int depth = 0;
    for (const char *rest = name_without_parameters; *rest; rest++) {
        bool starts_name = rest == name_without_parameters || rest[-1] == ':' || rest[-1] == '.';
        if (!depth && starts_name && matches_with_suffix(rest, query, "<["))
            return true;
        depth += (*rest == '<') - (*rest == '>');
    }
    return false;
}
