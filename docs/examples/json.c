/* Reads JSON files (RFC 8259) into a tree. No function here returns or tests an error code: a fault
 * is thrown with its line and column, and defers free what has been built on the way out. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zcx.h>

zcx_exception(file_error, zcx_runtime_error);
zcx_exception(json_error, zcx_runtime_error, size_t line, column;);
zcx_exception(early_end, json_error);
zcx_exception(wrong_character, json_error);
zcx_exception(too_deep, json_error);

enum { MAX_DEPTH = 5000 };

typedef enum { LITERAL, NUMBER, STRING, ARRAY, OBJECT, KIND_COUNT } Kind;

typedef struct Value {
    Kind kind;
    char *key;  /* in an object */
    char *text; /* as written, unless it is an array or an object */
    struct Value *items, *next;
} Value;

typedef struct {
    FILE *in;
    int next; /* the character at line and column */
    size_t line, column, depth;
    char *word; /* the characters taken since the word began */
    size_t length, capacity;
} Reader;

static void *resize_block(void *block, size_t size)
{
    void *resized = realloc(block, size);
    if (!resized)
        zcx_throwf(zcx_runtime_error, "out of memory");
    return resized;
}

static void free_values(Value *value)
{
    for (Value *next; value; value = next) {
        next = value->next;
        free_values(value->items);
        free(value->key);
        free(value->text);
        free(value);
    }
}

/* ---- Characters ---- */

static _Noreturn void throw_expected(const Reader *reader, const char *what)
{
    json_error location = {.line = reader->line, .column = reader->column};
    if (reader->next == EOF)
        zcx_throw_with(early_end, (.base = location), "the text ends where %s should be", what);
    if (reader->next < ' ' || reader->next > '~')
        zcx_throw_with(wrong_character, (.base = location), "expected %s, not byte %#x", what,
                       reader->next);
    zcx_throw_with(wrong_character, (.base = location), "expected %s, not '%c'", what,
                   reader->next);
}

static void advance_reader(Reader *reader)
{
    if (reader->length + 1 >= reader->capacity)
        reader->word = resize_block(reader->word, reader->capacity = 2 * reader->capacity + 64);
    reader->word[reader->length++] = (char)reader->next;
    if (reader->next == '\n')
        reader->line++, reader->column = 0;
    reader->next = getc_unlocked(reader->in);
    reader->column += (reader->next & 0xc0) != 0x80; /* one column for each UTF-8 character */
    if (reader->next == EOF && ferror(reader->in))
        zcx_throwf(file_error, "%s", strerror(errno));
}

static bool accept_character(Reader *reader, const char *characters)
{
    bool matches = reader->next > 0 && strchr(characters, reader->next);
    if (matches)
        advance_reader(reader);
    return matches;
}

static void expect_characters(Reader *reader, const char *characters, const char *what)
{
    if (!accept_character(reader, characters))
        throw_expected(reader, what);
}

static void begin_word(Reader *reader)
{
    do
        reader->length = 0;
    while (accept_character(reader, " \t\r\n"));
}

static char *copy_word(Reader *reader)
{
    reader->word[reader->length] = '\0';
    return memcpy(resize_block(nullptr, reader->length + 1), reader->word, reader->length + 1);
}

/* ---- Values ---- */

static void read_digits(Reader *reader)
{
    expect_characters(reader, "0123456789", "a digit");
    while (accept_character(reader, "0123456789")) {
    }
}

/* number = "-"? ( "0" | digits ) ( "." digits )? ( [eE] [+-]? digits )? */
static void read_number(Reader *reader)
{
    accept_character(reader, "-");
    if (!accept_character(reader, "0"))
        read_digits(reader);
    if (accept_character(reader, "."))
        read_digits(reader);
    if (accept_character(reader, "eE")) {
        accept_character(reader, "+-");
        read_digits(reader);
    }
}

/* string = '"' ( character | "\" escape | "\u" hex hex hex hex )* '"' */
static void read_string(Reader *reader)
{
    expect_characters(reader, "\"", "a string");
    while (!accept_character(reader, "\"")) {
        if (reader->next < ' ')
            throw_expected(reader, "the string's end");
        else if (!accept_character(reader, "\\"))
            advance_reader(reader);
        else if (!accept_character(reader, "u"))
            expect_characters(reader, "\"\\/bfnrt", "an escape");
        else
            for (int i = 0; i < 4; i++)
                expect_characters(reader, "0123456789abcdefABCDEF", "a hexadecimal digit");
    }
}

static void read_literal(Reader *reader)
{
    const char *word = reader->next == 't' ? "true" : reader->next == 'f' ? "false" : "null";
    for (const char *letter = word; *letter; letter++)
        expect_characters(reader, (char[]){*letter, '\0'}, letter == word ? "a value" : word);
}

static Value *read_value(Reader *reader);

/* member = string ":" value */
static Value *read_member(Reader *reader)
{
    begin_word(reader);
    read_string(reader);
    char *key = copy_word(reader);
    zcx_errdefer
        free(key);
    begin_word(reader);
    expect_characters(reader, ":", "':'");
    Value *value = read_value(reader);
    value->key = key;
    return value;
}

/* array = "[" value,* "]"      object = "{" member,* "}" */
static void read_items(Reader *reader, Value *parent)
{
    if (reader->depth == MAX_DEPTH)
        zcx_throw_with(too_deep, (.base.line = reader->line, .base.column = reader->column),
                       "more than %d levels", MAX_DEPTH);
    reader->depth++;
    zcx_defer
        reader->depth--;

    bool is_object = parent->kind == OBJECT;
    advance_reader(reader);
    begin_word(reader);
    if (accept_character(reader, is_object ? "}" : "]"))
        return;
    Value **link = &parent->items;
    do {
        *link = is_object ? read_member(reader) : read_value(reader);
        link = &(*link)->next;
        begin_word(reader);
    } while (accept_character(reader, ","));
    expect_characters(reader, is_object ? "}" : "]", is_object ? "',' or '}'" : "',' or ']'");
}

static Value *read_value(Reader *reader)
{
    begin_word(reader);
    int first = reader->next;
    bool is_number = first == '-' || (first >= '0' && first <= '9');
    Value *value = resize_block(nullptr, sizeof *value);
    *value = (Value){.kind = first == '{'   ? OBJECT
                             : first == '[' ? ARRAY
                             : first == '"' ? STRING
                             : is_number    ? NUMBER
                                            : LITERAL};
    zcx_errdefer
        free_values(value);

    if (value->kind >= ARRAY) {
        read_items(reader, value);
    } else {
        (value->kind == STRING ? read_string : is_number ? read_number : read_literal)(reader);
        value->text = copy_word(reader);
    }
    return value;
}

/* ---- Files ---- */

static void count_values(const Value *value, size_t counts[KIND_COUNT])
{
    for (; value; value = value->next) {
        counts[value->kind]++;
        count_values(value->items, counts);
    }
}

static void describe_file(const char *path)
{
    Reader reader = {.in = fopen(path, "rb"), .line = 1};
    if (!reader.in)
        zcx_throwf(file_error, "%s", strerror(errno));
    zcx_defer
        fclose(reader.in);
    zcx_defer
        free(reader.word);

    advance_reader(&reader);
    if (accept_character(&reader, "\xef")) {
        expect_characters(&reader, "\xbb", "a byte-order mark");
        expect_characters(&reader, "\xbf", "a byte-order mark");
        reader.column = 1;
    }
    /* NOLINTBEGIN(clang-analyzer-unix.Malloc): the analyser does not run defers. */
    Value *root = read_value(&reader);
    zcx_defer
        free_values(root);
    begin_word(&reader);
    if (reader.next != EOF)
        throw_expected(&reader, "the end of the text");

    size_t counts[KIND_COUNT] = {0};
    count_values(root, counts);
    printf("%s: objects %zu, arrays %zu, strings %zu, numbers %zu, literals %zu\n", path,
           counts[OBJECT], counts[ARRAY], counts[STRING], counts[NUMBER], counts[LITERAL]);
    /* NOLINTEND(clang-analyzer-unix.Malloc) */
}

int main(int count, char **paths)
{
    int status = count < 2;
    if (count < 2)
        puts("usage: json FILE...");
    for (int i = 1; i < count; i++) {
        zcx_try {
            describe_file(paths[i]);
            continue;
        }
        zcx_catch(json_error, e) {
            printf("%s:%zu:%zu: %s: %s\n", paths[i], e->line, e->column, zcx_name(e),
                   zcx_message(e));
        }
        zcx_catch_all(e) {
            printf("%s: %s: %s\n", paths[i], zcx_name(e), zcx_message(e));
        }
        status = 1;
    }
    return status;
}
