#include "gen/tables/assembly.h"

#include <string.h>

static const Dialect x86_64 = {
    .comment = "#",
    .calls = " call callq calll ",
    .jumps = " jmp jmpq notrack ja jae jb jbe je jg jge jl jle jne jno jnp jns jo jp js ",
    .register_branches = "",
    .marks_interposable_calls = true};
static const Dialect aarch64 = {.comment = "//",
                                .has_anchors = true,
                                .calls = " bl blr blraa blraaz blrab blrabz ",
                                .jumps = " b br braa braaz brab brabz ",
                                .register_branches =
                                    " blr blraa blraaz blrab blrabz br braa braaz brab brabz "};

/* gcc names the architecture, and clang has a comment at each function. */
static bool is_aarch64_line(const char *text)
{
    return g_str_has_prefix(text, "\t.arch armv") ||
           (strstr(text, "// -- Begin function") && !strpbrk(text, "\"#"));
}

/* The length of the label that the line defines, or 0. */
static size_t get_label_length(const char *text)
{
    size_t length = strcspn(text, ": \t#/");
    return text[length] == ':' ? length : 0;
}

char *copy_symbol(const char *text, size_t length)
{
    bool is_quoted = length >= 2 && text[0] == '"' && text[length - 1] == '"';
    return g_strndup(text + is_quoted, length - (is_quoted ? 2 : 0));
}

static void clear_line(void *line)
{
    g_free(((Line *)line)->replacement);
}

Assembly *assembly_split(char *text, size_t length)
{
    Assembly *assembly = g_new(Assembly, 1);
    assembly->dialect = &x86_64;
    assembly->lines = g_array_new(false, false, sizeof(Line));
    g_array_set_clear_func(assembly->lines, clear_line);
    assembly->labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (char *end = text + length, *next; text < end; text = next + 1) {
        next = memchr(text, '\n', (size_t)(end - text));
        next = next ? next : end;
        *next = '\0';
        g_array_append_vals(assembly->lines, &(Line){.text = text}, 1);
        if (is_aarch64_line(text))
            assembly->dialect = &aarch64;
        if (get_label_length(text))
            g_hash_table_insert(assembly->labels, copy_symbol(text, get_label_length(text)),
                                GUINT_TO_POINTER(assembly->lines->len));
    }
    return assembly;
}

void assembly_free(Assembly *assembly)
{
    g_array_unref(assembly->lines);
    g_hash_table_unref(assembly->labels);
    g_free(assembly);
}

bool assembly_find_label(const Assembly *assembly, const char *name, unsigned *index)
{
    unsigned position = GPOINTER_TO_UINT(g_hash_table_lookup(assembly->labels, name));
    *index = position - 1;
    return position != 0;
}

void assembly_replace(const Assembly *assembly, unsigned index, const char *replacement)
{
    Line *line = assembly_get_line(assembly, index);
    g_free(line->replacement);
    line->replacement = g_strdup(replacement);
}

const char *line_get_operands(const Line *line, const char *directive)
{
    const char *text = line->text + strspn(line->text, " \t");
    size_t length = strlen(directive);
    if (strncmp(text, directive, length) != 0 || (text[length] && !g_ascii_isspace(text[length])))
        return nullptr;
    return text + length + strspn(text + length, " \t");
}

const char *line_get_section(const Line *line)
{
    static const char *const names[] = {".text", ".data", ".bss"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (line_get_operands(line, names[i]))
            return names[i];
    return line_get_operands(line, ".section");
}

/* The position after the string that starts at `quote`. */
static char *find_string_end(char *quote)
{
    char *at = quote + 1;
    for (; *at && *at != '"'; at++)
        at += at[0] == '\\' && at[1];
    return at + (*at == '"');
}

Statement assembly_parse_statement(const Assembly *assembly, unsigned index)
{
    if (index >= assembly->lines->len)
        return (Statement){};
    char *text = assembly_get_line(assembly, index)->text;
    if (get_label_length(text))
        return (Statement){.label = copy_symbol(text, get_label_length(text))};
    text += strspn(text, " \t");
    size_t length = strcspn(text, " \t#/");
    if (!length)
        return (Statement){};
    char *end = text + length;
    while (*end && !g_str_has_prefix(end, assembly->dialect->comment))
        end = *end == '"' ? find_string_end(end) : end + 1;
    return (Statement){.directive = g_strndup(text, length),
                       .operand =
                           g_strstrip(g_strndup(text + length, (size_t)(end - text) - length))};
}

void statement_clear(Statement *statement)
{
    g_free(statement->label);
    g_free(statement->directive);
    g_free(statement->operand);
}

unsigned statement_get_width(const Statement *statement)
{
    /* x86's .word has two bytes, but neither compiler writes it. */
    static const struct {
        const char *directive;
        unsigned width;
    } numbers[] = {{".short", 2}, {".hword", 2}, {".long", 4},  {".word", 4},
                   {".4byte", 4}, {".quad", 8},  {".xword", 8}, {".8byte", 8}};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (g_strcmp0(statement->directive, numbers[i].directive) == 0)
            return numbers[i].width;
    return 0;
}

/* g_strcompress cannot return NUL bytes. */
static const char *read_escape(const char *at, guint8 *byte)
{
    static const char letters[] = "bfnrt", codes[] = "\b\f\n\r\t";
    const char *letter = strchr(letters, *at);
    *byte = (guint8)(letter ? codes[letter - letters] : *at);
    if (*at < '0' || *at > '7')
        return at + 1;
    *byte = 0;
    for (const char *first = at; at < first + 3 && *at >= '0' && *at <= '7'; at++)
        *byte = (guint8)(*byte << 3 | (*at - '0'));
    return at;
}

bool statement_append_bytes(const Statement *statement, GByteArray *bytes)
{
    static const char *const directives[] = {".ascii", ".asciz", ".string", nullptr};
    if (!statement->directive || !g_strv_contains(directives, statement->directive) ||
        statement->operand[0] != '"')
        return false;
    for (const char *at = statement->operand + 1; *at && *at != '"';) {
        guint8 byte = (guint8)*at++;
        if (byte == '\\' && *at)
            at = read_escape(at, &byte);
        g_byte_array_append(bytes, &byte, 1);
    }
    if (!g_str_equal(statement->directive, ".ascii"))
        g_byte_array_append(bytes, &(guint8){}, 1);
    return true;
}
