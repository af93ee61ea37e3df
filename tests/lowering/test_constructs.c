/* C's constructs mean beside annotations what they mean to the plain compiler, or are refused. */
#include "tests/support/example.h"

TestSuite(constructs, .init = enter_temporary_directory, .fini = remove_temporary_directory);

enum { CONTEXT_COUNT = 4 };

static const char *format_arguments(const Compiler *compiler, const char *name, const char *options)
{
    return format_text(
        "%s -std=gnu2y -w %s %s \"$SOURCE/tests/lowering/constructs/%s.c\" -lm -latomic",
        compiler->command, g_str_has_prefix(compiler->command, "clang") ? "-fdefer-ts" : "",
        options, name);
}

static void compare_with_plain_compiler(const Compiler *compiler, const char *name,
                                        const char *options)
{
    const char *arguments = format_arguments(compiler, name, options);
    const char *expected = run_checked("%s -DCONTEXT=0 && ./a.out", arguments);
    assert_contains(expected, " = ");
    for (int context = 1; context <= CONTEXT_COUNT; context++)
        assert_same(run_checked("zcx-cc %s -DCONTEXT=%d && ./a.out", arguments, context), expected);
}

TEST_BOTH_LEVELS(constructs, statements)
{
    compare_with_plain_compiler(compiler, "statements", "");
}

TEST_BOTH_LEVELS(constructs, declarations)
{
    compare_with_plain_compiler(compiler, "declarations", "");
}

TEST_BOTH_LEVELS(constructs, pragmas)
{
    compare_with_plain_compiler(compiler, "pragmas", "-fopenmp");
}

Test(constructs, designators)
{
    compare_with_plain_compiler(&(Compiler){"gcc"}, "designators", "");
}

TEST_BOTH_LEVELS(constructs, atomic_types)
{
    compare_with_plain_compiler(compiler, "atomic_types", "");
}

TEST_BOTH_LEVELS(constructs, atomic_operators)
{
    compare_with_plain_compiler(compiler, "atomic_operators", "-pthread");
}

TEST_BOTH_LEVELS(constructs, cleanups)
{
    run_checked("zcx-cc %s", format_arguments(compiler, "cleanups", ""));
    check_program("./a.out",
                  read_expected_output(SOURCE_ROOT "/tests/lowering/constructs/cleanups.c"));
}

/* Each text starts on line 3 of a file, and the error is on the text's last line. */
static const struct {
    const char *compiler; /* NULL for both */
    const char *text;
    const char *message;
} refusals[] = {
    {nullptr, "int f(int n) { zcx_defer g(0); [[clang::musttail]] return g(n); }",
     "a musttail return cannot jump out of the scope of a defer"},
    {nullptr, "int f(int n) { zcx_errdefer g(0); __attribute__((musttail)) return g(n); }",
     "a musttail return cannot"},
    {nullptr,
     "int f(int n) { zcx_try g(0); zcx_catch_all() [[clang::musttail]] return g(n); return 0; }",
     "out of a catch clause"},
    {nullptr, "zcx_noexcept int f(int n) { [[clang::musttail]] return g(n); }",
     "a musttail return cannot leave"},
    {nullptr, "void f(void) { a: for (;;) { zcx_defer for (;;) break a; } }",
     "cannot jump out of a deferred"},
    {nullptr, "void f(void) { a: g(0); for (;;) { zcx_defer g(0); break a; } }",
     "no enclosing statement with that label"},
    {nullptr, "void f(void) { struct s *p; zcx_defer g(0); typedef int T; struct s { T a; }; }",
     "define it before the defer too"},
    {nullptr, "void f(void) { struct s *p; zcx_defer g(0); struct s { struct t *next; }; }",
     "cannot be moved"},
    {"gcc", "void f(int n) { struct s *p; zcx_defer g(0); n++; struct s { int a[n]; }; }",
     "cannot be moved"},
    {nullptr, "void f(void) {\n#pragma omp critical\nzcx_defer g(0); g(1); }",
     "a directive cannot apply"},
    {nullptr, "int f(void) { return ({ zcx_defer g(0);\n#pragma pack(1)\n1; }); }",
     "move it before the defer"},
    {nullptr, "void f(int n) { void *p = ({ zcx_defer g(0); (int (*)[g(n)])0; }); }",
     "variably modified"},
    {nullptr,
     "void f(void) { zcx_try g(0); zcx_catch_all() g(1); zcx_catch(zcx_foreign) g(2); "
     "zcx_catch(zcx_foreign) g(3); }",
     "is hidden"},
    {"clang-22 -fms-extensions",
     "void f(void) { zcx_defer g(0); __if_exists(g) { return; } (g)(1); }",
     "a construct that zcx cannot compile"},
    {"clang-22 -fms-extensions", "void f(void) { zcx_defer g(0); __if_exists(g) { g(1); } int n; }",
     "a statement that zcx can compile"},
    {"clang-22 -fblocks", "void f(void) { ^{ zcx_defer g(0); }(); }",
     "a construct that zcx cannot compile"},
    {"clang-22", "int f(void) { zcx_defer g(0); return __builtin_COLUMN(); }", "changes columns"},
    {"clang-22", "[[gnu::ms_abi]] void h(void); void f(void) { zcx_defer g(0); h(); }", "ms_abi"},
    {"clang-22",
     "typedef __attribute__((ms_abi)) void T(void); struct { T *m[2]; } s; void f(void) { zcx_try "
     "(*s.m[1])(); zcx_catch_all(); }",
     "out of 'm'"},
    {"clang-22",
     "void f(void *p) { zcx_defer g(0); ((__attribute__((preserve_all)) void (*)(void))p)(); }",
     "calling convention"},
    {"clang-22",
     "[[clang::preserve_most]] void h(void); static void i(void) { h(); } void f(void) { zcx_defer "
     "g(0); i(); }",
     "out of 'h'"},
    {"gcc -fgnu-tm", "void f(void) { __transaction_relaxed { zcx_defer g(0); } }",
     "inside a transaction"},
    {"gcc", "_Atomic int n; void f(int a[n = 2]) { zcx_defer g(0); }", "in a parameter's type"},
    {"gcc -fopenmp",
     "_Atomic int n; void f(void) { zcx_defer g(0);\n#pragma omp parallel num_threads(n)\ng(1); }",
     "cannot keep this access to an _Atomic object atomic"},
    {"gcc", "int f(int __seg_gs *p) { zcx_defer g(0); return *p; }", "no address spaces"},
    {"gcc", "typedef char __attribute__((hardbool)) T; void f(void) { zcx_defer g(0); }",
     "hardbool"},
};

TEST_BOTH(constructs, what_cannot_keep_its_meaning_is_refused_at_its_line)
{
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        const char *command = refusals[i].compiler ? refusals[i].compiler : compiler->command;
        if (!g_str_has_prefix(command, compiler->command))
            continue;
        write_file("a.c", format_text("#include <zcx.h>\nint g(int);\n%s\n", refusals[i].text));
        g_auto(GStrv) lines = g_strsplit(refusals[i].text, "\n", -1);
        CommandResult outcome = run_shell("zcx-cc %s -std=gnu2y -w -c a.c", command);
        cr_assert_eq(outcome.status, 1, "%s", refusals[i].text);
        assert_contains(outcome.err, format_text("a.c:%u:", 2 + g_strv_length(lines)));
        assert_contains(outcome.err, refusals[i].message);
        cr_assert(!file_exists("a.o"));
    }
}

/* With clang this is the way that the refusal above suggests. */
TEST_BOTH_LEVELS(constructs, locals_survive_a_throw_out_of_another_calling_convention)
{
    write_file("a.c",
               "#include <zcx.h>\nvolatile int fails = 1;\n"
               "[[gnu::ms_abi, gnu::noinline]] void callee(void) { if (fails) "
               "zcx_throwf(zcx_error, \"%f\", 2.5); }\n"
               "#ifdef __clang__\n[[gnu::noinline]]\n#endif\nstatic void call(void) { callee(); }\n"
               "[[gnu::noinline]] int is_intact(long count, double half) {\n"
               "  zcx_try call(); zcx_catch_all() return half * 2 == count; return (int)(count + "
               "half); }\n"
               "int main(void) { for (long n = 1; n < 50; n++) if (is_intact(n, n / 2.0) != 1) "
               "return 1; }\n");
    run_checked("zcx-cc %s -std=gnu23 a.c && ./a.out", compiler->command);
}

TEST_BOTH(constructs, a_struct_may_be_completed_after_a_defer)
{
    write_file(
        "a.c",
        "#include <stdatomic.h>\n#include <stdio.h>\n#include <zcx.h>\n"
        "int main(void) { typedef struct node Node; struct pair; Node *head = 0; int id = 4;\n"
        "  if (id) zcx_defer printf(\"a\");\n  zcx_defer printf(\" %d\", head != 0);\n"
        "  struct pair { char low; int high; } __attribute__((packed));\n"
        "  zcx_on_exception(zcx_error) return 1;\n"
        "  static struct node { Node *next; int id; union { struct pair pair; }; } first;\n"
        "  head = &first; head->next = head; head->id = id;\n"
        "  printf(\"%d %d\", head->next->id, (int)sizeof(struct pair)); }\n");
    run_checked("zcx-cc %s -Wall -Wextra -pedantic a.c", compiler->command);
    check_program("./a.out", "a4 5 1");
}

Test(constructs, a_throw_leaves_a_variable_size_result_unassigned)
{
    write_file("a.c",
               "#include <stdio.h>\n#include <zcx.h>\nint main(int count, char **) {\n"
               "  struct row { int cells[count + 1]; } row, *next = &row;\n"
               "  struct row make(int n) { struct row made; made.cells[0] = n;\n"
               "    if (n > 2) zcx_throw(zcx_error);\n return made; }\n"
               "  zcx_try { row = make(1); *next++ = make(2); row = make(3); } zcx_catch_all() {}\n"
               "  printf(\"%d %d\", row.cells[0], (int)(next - &row)); }\n");
    assert_same(run_checked("zcx-cc gcc -O2 -Wall a.c && ./a.out"), "2 1");
}

Test(constructs, jumps_in_block_literals_and_transactions_keep_their_targets)
{
    write_file(
        "a.c",
        "#include <zcx.h>\nint g(int);\n"
        "int f(int n) { zcx_defer g(0); return ^(int m) { if (m) return 1; return n; }(2); }\n");
    assert_contains(run_checked("zcx-cc clang-22 -fblocks -S -o - a.c"), "__f_block_invoke");
    write_file("a.c", "#include <stdio.h>\n#include <zcx.h>\nint shared;\n"
                      "int main(void) { zcx_defer printf(\"%d\", shared); __transaction_atomic { "
                      "shared++; } return 0; }\n");
    assert_same(run_checked("zcx-cc gcc -fgnu-tm a.c && ./a.out"), "1");
}

TEST_BOTH(constructs, keywords_of_other_dialects_are_ordinary_names)
{
    write_file("a.c", "#include <zcx.h>\nint main(void) { int asm = 1, typeof = 2; zcx_defer "
                      "asm++; typeof += asm; return typeof - 3; }\n");
    run_checked("zcx-cc %s -std=c11 a.c && ./a.out && zcx-cc %s -std=gnu17 -fno-asm a.c && ./a.out",
                compiler->command, compiler->command);
}

TEST_BOTH(constructs, reserved_names_work_in_intel_syntax_and_gold_keeps_the_personality)
{
    write_file("class.c", "int Class = 7, offset = 1;\n");
    write_file("a.c",
               "#include <zcx.h>\nextern int Class, offset;\n"
               "[[gnu::noinline]] void id(void) { Class += offset; zcx_throw(zcx_error); }\n"
               "int main(void) { zcx_try id(); zcx_catch_all() return Class - 8; return 1; }\n");
    run_checked("zcx-cc %s -std=gnu23 -O2 -masm=intel a.c class.c && ./a.out", compiler->command);
    run_checked("zcx-cc %s -std=gnu23 -O2 -fuse-ld=gold -Wl,--gc-sections -ffunction-sections a.c "
                "class.c && ./a.out",
                compiler->command);
}

/* More distinct exits than a cleanup has copies, through defers, a clause and a finally. */
TEST_BOTH_LEVELS(constructs, many_exits_share_each_cleanup)
{
    enum { EXIT_COUNT = 40 };
    g_autoptr(GString) jumps = g_string_new(nullptr), labels = g_string_new(nullptr),
                       expected = g_string_new(nullptr);
    for (int i = 0; i < EXIT_COUNT; i++) {
        g_string_append_printf(jumps, "if (n == %d) goto exit%d;\n", i, i);
        g_string_append_printf(labels, "exit%d: return %d;\n", i, i);
        g_string_append_printf(expected, "abcd%d ", i);
    }
    write_file("a.c",
               format_text("#include <stdio.h>\n#include <zcx.h>\nint f(int n) {\n"
                           "for (;;) { zcx_defer putchar('d');\n"
                           "zcx_try zcx_throw(zcx_error); zcx_catch_all() {\n"
                           "  { zcx_defer putchar('b'); zcx_defer putchar('a');\n%s if (n == "
                           "-1) break; if (n == -2) goto inner;\n"
                           "    if (n == -3) zcx_throw(zcx_error); } putchar('-'); inner:;\n"
                           "} zcx_finally putchar('c'); return -2; } return -1;\n%s}\n"
                           "int main(void) { for (int n = -4; n < %d; n++) zcx_try printf(\"%%d "
                           "\", f(n)); zcx_catch_all() printf(\"! \"); }\n",
                           jumps->str, labels->str, EXIT_COUNT));
    run_checked("zcx-cc %s" SANITIZERS " a.c", compiler->command);
    check_program("./a.out", format_text("ab-cd-2 abcd! abcd-2 abcd-1 %s", expected->str));
}

/* The size of the lowered text, for `count` repetitions of `opening`, then `middle`, and as many of
 * `closing`. */
static size_t measure_lowered_size(const char *const parts[3], unsigned count)
{
    g_autoptr(GString) text =
        g_string_new("#include <zcx.h>\nint g(int), depth;\nint f(int n) {\n");
    for (unsigned i = 0; i <= 2 * count; i++)
        g_string_append(text, parts[(i >= count) + (i > count)]);
    write_file("a.c", g_string_append(text, ";\nreturn 0; }\n")->str);
    return strlen(run_checked("zcx-cc -w -fsyntax-only -save-temps a.c && cat *.mi"));
}

Test(constructs, the_lowered_text_grows_linearly)
{
    static const char *const shapes[][3] = {
        {"({ zcx_defer depth--; ", "n", "; })"},
        {"n += ({ zcx_defer depth--; ", "n", "; })"},
        {"g(({ int a = g(0); zcx_defer g(a); auto b = a + ", "n", "; b; }))"},
        {"zcx_defer for (;;) { ", "g(n);", " if (g(1)) break; g(2); }"},
        {"zcx_defer g(0); if (g(1)) return 1; ", "", ""},
        {"zcx_try { ", "g(n);", " } zcx_catch_all() return 1; zcx_finally g(2);"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        size_t sizes[3];
        for (unsigned step = 0; step < G_N_ELEMENTS(sizes); step++)
            sizes[step] = measure_lowered_size(shapes[i], 10 * (step + 1));
        /* Quadratic growth would make the second difference 5/3 of the first. Names get longer. */
        cr_expect_lt(sizes[2] - sizes[1], (sizes[1] - sizes[0]) * 11 / 10,
                     "%s: %zu, %zu and %zu bytes", shapes[i][0], sizes[0], sizes[1], sizes[2]);
    }
}
