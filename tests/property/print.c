#include "tests/property/program.h"

static const char prelude[] =
    "#include <stdio.h>\n"
    "#include <zcx.h>\n"
    "typedef unsigned long Word;\n"
    "zcx_exception(type0, zcx_error, Word value;);\n"
    "Word hash, bits, calls_left;\n"
    "__attribute__((noinline)) void hash_word(Word word) { hash = (hash ^ word) * 1099511628211 + "
    "1; }\n"
    "static void hash_at_exit(Word *word) { hash_word(*word); }\n"
    "static int take_bits(Word mask) { bits = bits >> 2 | bits << 62; return !(bits & mask); }\n"
    "#ifdef __clang__\n"
    "#define DECLARE(name, value) value\n"
    "#define INCREMENT_STATIC ({ static Word count; ++count; })\n"
    "#else\n"
    "#define DECLARE(name, value) auto name = value; name\n"
    "#define INCREMENT_STATIC ++(static Word){0}\n"
    "#endif\n"
    "static void hash_cause_chain(type0 *e) {\n"
    "    for (; e; e = zcx_as(zcx_cause(e), type0))\n"
    "        hash_word(e->value * 8 + zcx_name(e)[4] - '0');\n"
    "}\n";

static const char epilogue[] = "int main(void) {\n"
                               "    while (scanf(\"%%lu\", &bits) == 1) {\n"
                               "        hash = 0, calls_left = %d;\n"
                               "        zcx_try hash_word(f0(1));\n"
                               "        zcx_catch(type0, e) hash_cause_chain(e);\n"
                               "        printf(\"%%lu\\n\", hash);\n"
                               "    }\n"
                               "}\n";

static void print_opening(GString *out, const Statement *s)
{
    static const char *const plain[] = {[RETHROW] = "zcx_rethrow();",
                                        [RETRY] = "if (calls_left) { calls_left--; zcx_retry; }",
                                        [BLOCK] = "{{",
                                        [TRY] = "zcx_try",
                                        [FINALLY] = "zcx_finally",
                                        [DEFER] = "zcx_defer",
                                        [ERRDEFER] = "zcx_errdefer"};
    unsigned a = s->a, b = s->b, n = s->number;
    if (s->form == 0 &&
        (s->kind == TRY || (s->kind >= DEFER && s->kind <= ON_EXCEPTION) || s->kind == RETURN))
        g_string_append(out, "[[]] ");
    switch (s->kind) {
    case BREAK:
    case CONTINUE:
        g_string_append(out, s->kind == BREAK ? "break" : "continue");
        g_string_append_printf(out, n ? " statement%u;" : ";", n);
        break;
    case SWITCH:
        g_string_append_printf(out, "statement%u: switch (DECLARE(selector, v%u)) default:", n, a);
        break;
    case VALUE:
        g_string_append_printf(out, "v%u = ({", a);
        break;
    case COUNT:
        g_string_append(out, "hash_word(INCREMENT_STATIC);");
        break;
    case PACK:
        g_string_append_printf(
            out, "hash_word(sizeof(struct { char tag; Word word; }));\n#pragma pack(%u)",
            1U << a % 4);
        break;
    case UPDATE:
        g_string_append_printf(out, "v%u = v%u * 3 + v%u + %u;", a, a, b, n);
        break;
    case HASH:
        g_string_append_printf(out, "hash_word(v%u);", a);
        break;
    case CALL:
        g_string_append_printf(out, "if (calls_left) calls_left--, v%u = f%u(v%u);", a, n, b);
        break;
    case THROW:
        g_string_append_printf(out, "zcx_throw(type%u, ", n);
        for (; n; n = parent_type[n])
            g_string_append(out, ".base");
        g_string_append_printf(out, ".value = v%u);", a);
        break;
    case RETURN:
        g_string_append_printf(out, "return v%u;", a);
        break;
    case GOTO:
        g_string_append_printf(out, "goto end%u;", n);
        break;
    case JUMP:
        g_string_append_printf(out, "zcx_jump(out%u, v%u);", n, a);
        break;
    case WHEN:
        g_string_append_printf(out, "zcx_when(out%u, Word carried) { v%u = carried;", n, a);
        break;
    case ENSURE:
        g_string_append_printf(out, "zcx_ensure((hash_word(v%u), 1));", a);
        break;
    case IF:
        g_string_append_printf(
            out, s->form ? "if (take_bits(%u))" : "if (DECLARE(is_taken, take_bits(%u)))", n);
        break;
    case LOOP:
        g_string_append_printf(out, "statement%u: for (int %s i = 0; i < 2; i++)", n,
                               s->form ? "" : "unused[bits % 7 + 1],");
        break;
    case CLAUSE:
    case ON_EXCEPTION:
        g_string_append_printf(out, "%s(type%u, e) { hash_cause_chain((type0 *)e);",
                               s->kind == CLAUSE ? "zcx_catch" : "zcx_on_exception", n);
        break;
    case ATTRIBUTE:
        g_string_append_printf(out, "Word kept%u __attribute__((cleanup(hash_at_exit))) = v%u;", n,
                               a);
        break;
    case ARRAY:
        g_string_append_printf(
            out, "volatile Word array%u[bits %% 61 + 1]; array%u[0] = v%u; v%u = array%u[0];", n, n,
            b, a, n);
        break;
    default:
        g_string_append(out, plain[s->kind]);
    }
    g_string_append_c(out, '\n');
}

static void print_statement(GString *out, const Statement *statement)
{
    print_opening(out, statement);
    const Statement *parent = statement->kind == VALUE ? statement->children[0] : statement;
    for (unsigned i = 0; i < parent->count; i++)
        print_statement(out, parent->children[i]);
    if (statement->kind == VALUE)
        g_string_append_printf(out, "v%u; });\n", statement->b);
    if (statement->kind == BLOCK)
        g_string_append_printf(out, "} end%u:; }\n", statement->number);
    if (statement->kind == CLAUSE || statement->kind == WHEN || statement->kind == ON_EXCEPTION)
        g_string_append(out, "}\n");
}

char *program_print(const Program *program)
{
    GString *out = g_string_new(prelude);
    for (unsigned type = 1; type < TYPE_COUNT; type++)
        g_string_append_printf(out, "zcx_exception(type%u, type%u);\n", type, parent_type[type]);
    for (unsigned i = FUNCTION_COUNT; i-- > 0;) {
        g_string_append_printf(out, "static %s Word f%u(Word v0) {\n",
                               program->is_inlined[i] ? "inline" : "__attribute__((noinline))", i);
        for (unsigned local = 1; local < LOCAL_COUNT; local++)
            g_string_append_printf(out, "Word v%u = v%u * 5 + hash;\n", local, local - 1);
        print_statement(out, program->bodies[i]);
        for (unsigned local = 1; local < LOCAL_COUNT; local++)
            g_string_append_printf(out, "hash_word(v%u);", local);
        g_string_append(out, "\nreturn v0;\n}\n#pragma pack()\n");
    }
    g_string_append_printf(out, epilogue, CALLS_PER_RUN);
    return g_string_free(out, false);
}
