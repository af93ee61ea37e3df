#include "gen/tables/rewrite.h"

#include <string.h>

#include "gen/tables/dynamic_stack.h"
#include "gen/tables/nothrow_calls.h"
#include "gen/tables/read.h"
#include "personality/lsda/format.h"

#define OBJC_PERSONALITY "__gnu_objc_personality_v0"

/* The compilers' own name for the pointer to a personality routine. gold's --gc-sections ignores
 * references from a CIE, and keeps the pointer only because its section has this name. */
#define PERSONALITY_POINTER "DW.ref." ZCX_PERSONALITY_SYMBOL

static const struct {
    const char *from;
    const char *to;
    bool is_only_for_zcx_functions;
} symbol_changes[] = {
    {OBJC_PERSONALITY, ZCX_PERSONALITY_SYMBOL, false},
    {"_Unwind_Resume", "__zcx_resume", true},
    {CLASS_NAME_SYMBOL, ".L",
     false}, /* left only if a sanitizer or the debug information refers to it */
};

static void delete_lines(const Assembly *assembly, unsigned first, unsigned end)
{
    for (unsigned i = first; i < end; i++)
        assembly_replace(assembly, i, "");
}

/* The new table needs neither the alignment directive before line `first` nor clang's symbol for
 * it. */
static unsigned find_preamble_start(const Assembly *assembly, unsigned first)
{
    for (; first > 0; first--) {
        const Line *line = assembly_get_line(assembly, first - 1);
        if (!line_get_operands(line, ".align") && !line_get_operands(line, ".p2align") &&
            !g_str_has_prefix(line->text, "GCC_except_table"))
            break;
    }
    return first;
}

/* ".type name, @function" comes before .cfi_lsda, but after it in a cold part of gcc's. */
static char *find_function_name(const Assembly *assembly, unsigned lsda_line)
{
    for (unsigned i = MIN(lsda_line + 2, assembly->lines->len); i-- > 0;) {
        const char *operands = line_get_operands(assembly_get_line(assembly, i), ".type");
        if (operands && strstr(operands, "function"))
            return g_strndup(operands, strcspn(operands, ","));
    }
    return g_strdup("a function");
}

static char *replace_table(const TableSource *source, const NothrowFunctions *nothrow_functions,
                           unsigned lsda_line)
{
    const Assembly *assembly = source->assembly;
    g_auto(Statement) lsda = assembly_parse_statement(assembly, lsda_line);
    g_autofree char *function = find_function_name(assembly, lsda_line);
    char *comma = lsda.operand ? strchr(lsda.operand, ',') : nullptr;
    g_auto(Table) table = {.label = comma ? g_strstrip(comma + 1) : "",
                           .function = function,
                           .comment = assembly->dialect->comment,
                           .covers_faults = source->placeholders->covers_faults};
    unsigned first, end;
    const char *error_message = table_read(source, &table, &first, &end);
    if (error_message)
        return g_strdup_printf("cannot read the compiler's exception table for %s: %s", function,
                               error_message);

    if (source->may_have_inlined_arrays && has_catch_without_cleanup(&table) &&
        allocates_stack_dynamically(assembly, lsda_line))
        return g_strdup_printf("%s catches exceptions, and may have inlined a function with a "
                               "variable-length array that a throw would not free",
                               function);

    delete_lines(assembly, find_preamble_start(assembly, first), end);
    if (table_simplify(&table)) {
        if (!table.covers_faults)
            exclude_nothrow_calls(&table, nothrow_functions);
        g_autoptr(GString) text = g_string_new(nullptr);
        table_write(&table, text);
        assembly_replace(assembly, first, text->str);
    } else {
        delete_lines(assembly, lsda_line - 1, lsda_line + 1);
    }
    return nullptr;
}

static char *replace_tables(const TableSource *source, const NothrowFunctions *nothrow_functions)
{
    const Assembly *assembly = source->assembly;
    for (unsigned i = 0; i < assembly->lines->len; i++) {
        const char *personality =
            line_get_operands(assembly_get_line(assembly, i), ".cfi_personality");
        if (!personality || !strstr(personality, OBJC_PERSONALITY))
            continue;
        if (i + 1 == assembly->lines->len ||
            !line_get_operands(assembly_get_line(assembly, i + 1), ".cfi_lsda")) {
            delete_lines(assembly, i, i + 1);
            continue;
        }
        char *error_message = replace_table(source, nothrow_functions, i + 1);
        if (error_message)
            return error_message;
    }
    return nullptr;
}

/* Returns the directives that attach a table to the code that starts at line `first`, if it needs
 * one to report a throw out of a nothrow call. The table is appended to `ending`. */
static char *add_table_without_landing_pads(const TableSource *source,
                                            const NothrowFunctions *nothrow_functions,
                                            unsigned first, GString *ending)
{
    const Assembly *assembly = source->assembly;
    unsigned end = first;
    while (end < assembly->lines->len &&
           !line_get_operands(assembly_get_line(assembly, end), ".cfi_endproc"))
        end++;
    g_autofree char *function = find_function_name(assembly, first + 1);
    g_autofree char *label = g_strdup_printf(".Lzcx_table_%u", first);
    g_auto(Table)
        table = {.label = label, .function = function, .comment = assembly->dialect->comment};
    if (source->placeholders->covers_faults ||
        !list_throwing_calls(&table, nothrow_functions, first, end))
        return nullptr;
    g_string_append(ending, "\t.section .gcc_except_table,\"a\",%progbits\n");
    table_write(&table, ending);
    return g_strdup_printf("\t.cfi_lsda 0x1b, %s\n" FUNCTION_START ":\n", label, first);
}

/* A function without a table gets the personality routine too, which then refuses a signal
 * handler's throw through it: the compiler may have inferred that the function cannot throw, and
 * dropped its callers' landing pads. */
static void mark_functions_without_table(const TableSource *source,
                                         const NothrowFunctions *nothrow_functions, GString *ending)
{
    const Assembly *assembly = source->assembly;
    bool has_any = false;
    for (unsigned i = 0; i + 1 < assembly->lines->len; i++) {
        const Line *line = assembly_get_line(assembly, i), *next = line + 1;
        if (!line_get_operands(line, ".cfi_startproc") ||
            (line_get_operands(next, ".cfi_personality") && !next->replacement))
            continue;
        g_autofree char *lsda =
            add_table_without_landing_pads(source, nothrow_functions, i, ending);
        g_autofree char *marked = g_strconcat(
            line->text, "\n\t.cfi_personality 0x9b, " PERSONALITY_POINTER "\n", lsda, nullptr);
        assembly_replace(assembly, i, marked);
        has_any = true;
    }
    unsigned index;
    if (has_any && !assembly_find_label(assembly, "DW.ref." OBJC_PERSONALITY, &index))
        g_string_append(ending, "\t.hidden " PERSONALITY_POINTER "\n"
                                "\t.weak " PERSONALITY_POINTER "\n"
                                "\t.section .data.rel.ro." PERSONALITY_POINTER
                                ",\"awG\",%progbits," PERSONALITY_POINTER ",comdat\n"
                                "\t.p2align 3\n"
                                "\t.type " PERSONALITY_POINTER ", %object\n"
                                "\t.size " PERSONALITY_POINTER ", 8\n" PERSONALITY_POINTER ":\n"
                                "\t.quad " ZCX_PERSONALITY_SYMBOL "\n");
}

/* ---- The placeholders' names, and the pointers to them ---- */

static bool is_symbol_character(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '.';
}

static bool has_any_directive(const Line *line, const char *const *directives)
{
    while (*directives && !line_get_operands(line, *directives))
        directives++;
    return *directives != nullptr;
}

/* A .section line names the symbol of a COMDAT group. */
static bool declares_symbol(const Line *line)
{
    static const char *const directives[] = {".type",    ".size",        ".hidden",
                                             ".globl",   ".global",      ".weak",
                                             ".section", ".addrsig_sym", nullptr};
    return has_any_directive(line, directives);
}

/* At a link, a partition may define or declare names that none of its own tables uses. */
static void add_hidden_class_names(const TableSource *source)
{
    for (unsigned i = 0; i < source->assembly->lines->len; i++) {
        const char *symbol = line_get_operands(assembly_get_line(source->assembly, i), ".hidden");
        if (symbol && g_str_has_prefix(symbol, CLASS_NAME_SYMBOL))
            g_hash_table_add(source->placeholder_data, g_strdup(symbol));
    }
}

/* Calls `visit` for each line that mentions a label in the set. */
static void visit_mentions(const TableSource *source,
                           void (*visit)(const TableSource *, unsigned, const char *))
{
    g_autoptr(GString) symbol = g_string_new(nullptr);
    for (unsigned i = 0; i < source->assembly->lines->len; i++) {
        const Line *line = assembly_get_line(source->assembly, i);
        for (const char *at = line->text; !line->replacement && *at; at += *at != '\0') {
            for (g_string_truncate(symbol, 0); is_symbol_character(*at); at++)
                g_string_append_c(symbol, *at);
            if (symbol->len > 2 && g_hash_table_contains(source->placeholder_data, symbol->str))
                visit(source, i, symbol->str);
        }
    }
}

static bool defines_placeholder_data(const TableSource *source, unsigned index)
{
    g_auto(Statement) statement = assembly_parse_statement(source->assembly, index);
    return statement.label && g_hash_table_contains(source->placeholder_data, statement.label);
}

static void keep_referenced_label(const TableSource *source, unsigned index, const char *label)
{
    if (!declares_symbol(assembly_get_line(source->assembly, index)) &&
        !defines_placeholder_data(source, index) && !defines_placeholder_data(source, index - 1))
        g_hash_table_remove(source->placeholder_data, label);
}

static void delete_definition(const TableSource *source, unsigned index, const char *label)
{
    (void)label;
    const Assembly *assembly = source->assembly;
    delete_lines(assembly, index, index + 1);
    if (!defines_placeholder_data(source, index) || index + 1 == assembly->lines->len)
        return;
    g_auto(Statement) data = assembly_parse_statement(assembly, index + 1);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    unsigned size = statement_append_bytes(&data, bytes) ? bytes->len : statement_get_width(&data);
    g_autofree char *gap = g_strdup_printf("\t.zero\t%u\n", size);
    assembly_replace(assembly, index + 1, assembly->dialect->has_anchors ? gap : "");
}

/* ---- Writing the result ---- */

/* clang has no option to set DW_AT_language, so Objective-C (16) is replaced by C99 (12). clang's
 * own comment identifies the field. */
static void restore_language(const Assembly *assembly, unsigned index)
{
    if (!g_str_has_suffix(assembly_get_line(assembly, index)->text, " DW_AT_language"))
        return;
    g_auto(Statement) field = assembly_parse_statement(assembly, index);
    g_autofree char *c99 =
        g_strdup_printf("\t.short\t12 %s DW_AT_language: C99\n", assembly->dialect->comment);
    if (statement_get_width(&field) == 2 && g_str_equal(field.operand, "16"))
        assembly_replace(assembly, index, c99);
}

/* clang records the lowered text's checksum as the source's, so it is removed. The assembler would
 * then merge this .file entry with the source's other one, unless their names differ. */
static void drop_checksum(const Assembly *assembly, unsigned index)
{
    const Line *line = assembly_get_line(assembly, index);
    const char *checksum =
        line_get_operands(line, ".file") ? g_strrstr(line->text, "\" md5 0x") : nullptr;
    const char *name = checksum ? g_strrstr_len(line->text, checksum - line->text, " \"") : nullptr;
    if (!name)
        return;
    name += strlen(" \"");
    g_autofree char *entry =
        g_strdup_printf("%.*s%s%.*s\"\n", (int)(name - line->text), line->text,
                        *name == '/' ? "/." : "./", (int)(checksum - name), name);
    assembly_replace(assembly, index, entry);
}

typedef struct {
    GString *text;
    const Rewrite *rewrite;
    bool in_debug_section;
    bool in_foreign_function; /* at a link, one with the personality routine of C++, for example */
} Output;

static void append_code(const Output *output, const char *text)
{
    GString *out = output->text;
    size_t start = out->len;
    g_string_append(out, text);
    if (output->rewrite->restore_names)
        output->rewrite->restore_names(out->str + start, out->len - start,
                                       output->rewrite->context);
    for (size_t i = 0; i < G_N_ELEMENTS(symbol_changes); i++) {
        if (output->in_foreign_function && symbol_changes[i].is_only_for_zcx_functions)
            continue;
        const char *from = symbol_changes[i].from, *to = symbol_changes[i].to;
        for (char *found = out->str + start; (found = strstr(found, from));) {
            gssize position = found - out->str;
            bool is_whole = !g_ascii_isalnum(found[strlen(from)]) && found[strlen(from)] != '_';
            if (is_whole || g_str_has_suffix(from, "_"))
                g_string_insert(g_string_erase(out, position, (gssize)strlen(from)), position, to);
            found = out->str + position + 1;
        }
    }
}

/* Other quoted text is a symbol: gcc quotes every one in Intel syntax. */
static bool holds_user_string(const Line *line)
{
    static const char *const directives[] = {".ascii", ".asciz", ".string", ".base64",
                                             ".file",  ".ident", nullptr};
    return has_any_directive(line, directives);
}

/* The strings of the debug information are names, so they are restored as symbols are. */
static void append_line(const Output *output, const Line *line)
{
    if (!output->in_debug_section && holds_user_string(line))
        g_string_append(output->text, line->text);
    else
        append_code(output, line->text);
    g_string_append_c(output->text, '\n');
}

static GString *join_lines(const Assembly *assembly, size_t length, const Rewrite *rewrite)
{
    Output output = {.text = g_string_sized_new(length), .rewrite = rewrite};
    for (unsigned i = 0; i < assembly->lines->len; i++) {
        Line *line = assembly_get_line(assembly, i);
        const char *section = line_get_section(line);
        if (section)
            output.in_debug_section = g_str_has_prefix(section, ".debug_");
        const char *personality = line_get_operands(line, ".cfi_personality");
        if (personality || line_get_operands(line, ".cfi_endproc"))
            output.in_foreign_function = personality && !strstr(personality, OBJC_PERSONALITY);
        drop_checksum(assembly, i);
        if (output.in_debug_section)
            restore_language(assembly, i);
        if (line->replacement)
            append_code(&output, line->replacement);
        else
            append_line(&output, line);
    }
    return output.text;
}

GString *rewrite_assembly(char *text, size_t length, const Rewrite *rewrite, char **error_message)
{
    g_autoptr(Assembly) assembly = assembly_split(text, length);
    g_autoptr(GHashTable) placeholder_data =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    TableSource source = {assembly, rewrite->placeholders, placeholder_data,
                          rewrite->may_have_inlined_arrays};
    g_autoptr(NothrowFunctions) nothrow_functions =
        find_nothrow_functions(assembly, rewrite->placeholders);
    *error_message = replace_tables(&source, nothrow_functions);
    if (*error_message)
        return nullptr;
    if (rewrite->placeholders->units)
        add_hidden_class_names(&source);
    visit_mentions(&source, keep_referenced_label);
    visit_mentions(&source, delete_definition);
    g_autoptr(GString) ending = g_string_new(nullptr);
    if (rewrite->has_tables) {
        mark_functions_without_table(&source, nothrow_functions, ending);
        /* Like a plain landing pad's _Unwind_Resume, this makes libgcc_s a direct dependency. The
         * loader then searches it before a libunwind.so that another library needs. */
        g_string_append(ending, "\t.globl _Unwind_GetCFA\n");
    }
    return g_string_append(join_lines(assembly, length, rewrite), ending->str);
}
