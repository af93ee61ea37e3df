#include "gen/driver/word_scan.h"

#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

/* A macro has the flags of the words in its definition. */
enum {
    WORD_ANNOTATES = 1 << 0,
    WORD_THROWS = 1 << 1,
    WORD_IS_NOTHROW_ATTRIBUTE = 1 << 2,
    WORD_IS_ATTRIBUTE_KEYWORD = 1 << 3,
    WORD_IS_CONST = 1 << 4, /* an attribute only inside an attribute specifier */
    MACRO_FLAGS = WORD_ANNOTATES | WORD_THROWS | WORD_IS_NOTHROW_ATTRIBUTE,
    WORD_NAMES_NOTHROW_FUNCTION = 1 << 5,
};

static const struct {
    unsigned flags;
    const char *words;
} known_words[] = {
    {WORD_ANNOTATES, "zcx_try zcx_defer zcx_errdefer zcx_on_exception zcx_jump zcx_attempt "
                     "zcx_ensure zcx_noexcept zcx_throws zcx_is_noexcept"},
    {WORD_THROWS, "zcx_throw zcx_throwf zcx_throw_with zcx_rethrow zcx_require zcx_check_errno"},
    {WORD_IS_NOTHROW_ATTRIBUTE, "nothrow __nothrow__ pure __pure__ __const__ __THROW __THROWNL "
                                "__NTH __attribute_pure__ __attribute_const__ G_GNUC_PURE "
                                "G_GNUC_CONST"},
    {WORD_IS_ATTRIBUTE_KEYWORD, "__attribute__ __attribute gnu __gnu__"},
    {WORD_IS_CONST, "const"},
};

enum { MAX_WORD_LENGTH = 255, FILTER_SIZE = 1 << 14 };

typedef struct {
    const char *text;
    size_t length;
} Word;

typedef struct {
    GHashTable *flags;           /* of each word that has any */
    uint8_t filter[FILTER_SIZE]; /* set at the hash of each of those, to spare most lookups */
    /* The state of the current external declaration. */
    unsigned brace_depth;
    unsigned parenthesis_depth;
    bool is_in_attribute;
    bool is_nothrow;
    Word function; /* the last name before parentheses */
} WordScan;

static size_t hash_word(Word word)
{
    const unsigned char *text = (const unsigned char *)word.text;
    return (word.length * 1543U + text[0] * 211UL + text[word.length / 2] * 31UL +
            text[word.length - 1]) %
           FILTER_SIZE;
}

static const char *copy_word(Word word, char buffer[MAX_WORD_LENGTH + 1])
{
    size_t length = MIN(word.length, MAX_WORD_LENGTH);
    buffer[length] = '\0';
    return memcpy(buffer, word.text, length);
}

static unsigned get_flags(const WordScan *scan, Word word)
{
    char buffer[MAX_WORD_LENGTH + 1];
    return scan->filter[hash_word(word)]
               ? GPOINTER_TO_UINT(g_hash_table_lookup(scan->flags, copy_word(word, buffer)))
               : 0;
}

static void add_flags(WordScan *scan, Word word, unsigned flags)
{
    if (!flags || !word.length)
        return;
    char buffer[MAX_WORD_LENGTH + 1];
    g_hash_table_insert(scan->flags, g_strdup(copy_word(word, buffer)),
                        GUINT_TO_POINTER(get_flags(scan, word) | flags));
    scan->filter[hash_word(word)] = true;
}

static bool is_word_character(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

static Word read_word(const char *at)
{
    Word word = {at, 0};
    while (is_word_character(at[word.length]))
        word.length++;
    return word;
}

/* The end of the comment or literal at `at`, or else of the character there. */
static const char *skip_other_text(const char *at)
{
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 : at + strlen(at);
    }
    if (at[0] == '/' && at[1] == '/')
        return strchrnul(at, '\n');
    if (*at == '"' || *at == '\'') {
        char quote = *at++;
        while (*at && *at != quote && *at != '\n')
            at += at[0] == '\\' && at[1] ? 2 : 1;
        return at + (*at == quote);
    }
    if (at[0] == '\\' && at[1])
        return at + (at[1] == '\r' && at[2] == '\n' ? 3 : 2);
    return at + 1;
}

/* The flags of `word` in its context. */
static unsigned read_flags(WordScan *scan, Word word)
{
    unsigned flags = get_flags(scan, word);
    scan->is_in_attribute |= (flags & WORD_IS_ATTRIBUTE_KEYWORD) != 0;
    return flags | (flags & WORD_IS_CONST && scan->is_in_attribute ? WORD_IS_NOTHROW_ATTRIBUTE : 0);
}

/* Returns the end of the directive whose name is at `at`. */
static const char *scan_directive(WordScan *scan, const char *at)
{
    bool is_definition = strncmp(at, "define", strlen("define")) == 0;
    at += read_word(at).length;
    Word macro = read_word(at + strspn(at, " \t"));
    unsigned flags = 0;
    while (*at && *at != '\n') {
        Word word = read_word(at);
        flags |= word.length && is_definition ? read_flags(scan, word) : 0;
        at = word.length ? at + word.length : skip_other_text(at);
    }
    scan->is_in_attribute = false;
    add_flags(scan, macro, flags & MACRO_FLAGS);
    return at;
}

/* The system's headers are not read, but most of what they declare is in the driver's libc. */
static bool is_in_nothrow_function(const WordScan *scan)
{
    char buffer[MAX_WORD_LENGTH + 1];
    return scan->is_nothrow ||
           (scan->function.length && dlsym(RTLD_DEFAULT, copy_word(scan->function, buffer)));
}

/* Returns whether the word needs the generator. */
static bool scan_word(WordScan *scan, Word word)
{
    unsigned flags = read_flags(scan, word);
    if (!scan->brace_depth) {
        scan->is_nothrow |=
            (flags & (WORD_IS_NOTHROW_ATTRIBUTE | WORD_NAMES_NOTHROW_FUNCTION)) != 0;
        const char *next = word.text + word.length;
        if (!scan->parenthesis_depth && !(flags & ~(unsigned)WORD_NAMES_NOTHROW_FUNCTION) &&
            next[*next == ' '] == '(')
            scan->function = word;
    }
    return flags & WORD_ANNOTATES || (flags & WORD_THROWS && is_in_nothrow_function(scan));
}

/* Conditionals can unbalance the braces, so one in the first column ends the function. */
static void scan_punctuator(WordScan *scan, char punctuator, bool starts_line)
{
    if (punctuator == '(')
        scan->parenthesis_depth++;
    else if (punctuator == '{')
        scan->brace_depth++;
    else if (punctuator == ')' && scan->parenthesis_depth)
        scan->parenthesis_depth--;
    else if (punctuator == '}' && scan->brace_depth)
        scan->brace_depth = starts_line ? 0 : scan->brace_depth - 1;
    scan->is_in_attribute &= punctuator != ')' && punctuator != ']';
    if (scan->brace_depth || (punctuator != ';' && punctuator != '}'))
        return;
    add_flags(scan, scan->function, scan->is_nothrow ? WORD_NAMES_NOTHROW_FUNCTION : 0);
    scan->function = (Word){};
    scan->is_nothrow = false;
    scan->parenthesis_depth = 0;
}

/* `extern "C" {` in a conditional for C++ opens no function. */
static bool is_linkage_brace(const char *text, const char *at)
{
    while (at > text && g_ascii_isspace(at[-1]))
        at--;
    return at > text && at[-1] == '"';
}

static bool scan_text(WordScan *scan, const char *text)
{
    for (const char *at = text; *at;) {
        if (is_word_character(*at)) {
            Word word = read_word(at);
            if (scan_word(scan, word))
                return true;
            at += word.length;
        } else if (g_ascii_isspace(*at)) {
            at++;
        } else if (*at == '#') {
            at = scan_directive(scan, at + 1 + strspn(at + 1, " \t"));
        } else {
            if (*at != '{' || !is_linkage_brace(text, at))
                scan_punctuator(scan, *at, at > text && at[-1] == '\n');
            at = skip_other_text(at);
        }
    }
    scan_punctuator(scan, '}', true);
    return false;
}

bool may_need_generator(const GPtrArray *texts)
{
    g_autoptr(GHashTable) flags = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    WordScan scan = {.flags = flags};
    for (size_t i = 0; i < G_N_ELEMENTS(known_words); i++)
        for (const char *at = known_words[i].words; *at; at += *at == ' ') {
            add_flags(&scan, read_word(at), known_words[i].flags);
            at += read_word(at).length;
        }
    for (unsigned i = 0; i < texts->len; i++)
        if (scan_text(&scan, texts->pdata[i]))
            return true;
    return false;
}
