/* The caches must give what the slow path gives, and must serve every valid program. */
#include "tests/support/example.h"

#define C_OPTIONS " -std=gnu23 -D_GNU_SOURCE -I\"$SOURCE\" "

static void set_up_test(void)
{
    enter_temporary_directory();
    run_checked("cp \"$SOURCE\"/tests/runtime/programs/*.c .");
}

TestSuite(fast_path, .init = set_up_test, .fini = remove_temporary_directory);

FOR_COMPILERS(fast_path, a_reused_block_and_a_deep_walk_lose_nothing, {"gcc -O2"}, {"clang-22 -O0"},
              {"clang-22 -O2"})
{
    run_checked("CC='zcx-cc %s'; $CC -fPIC -shared -DNAME=one origins.c -o 1.so && $CC -fPIC "
                "-shared -DNAME=two origins.c -o 2.so && $CC" C_OPTIONS
                "reuse.c slow_path_counter.c -o main",
                compiler->command);
    run_checked(
        "for name in values_of_each_size kept_exceptions_stay_intact clause_outlives_thread "
        "origins_in_libraries registers_in_deep_stack; do ./main test_$name || exit; done");
}

/* The runtime copies the strings of an exception only if their library may be unloaded. */
Test(fast_path, a_library_is_permanent_at_any_depth_of_dependency)
{
    write_file("deep.c", "#include <stdio.h>\n#include <zcx.h>\n"
                         "void run(void) { zcx_try zcx_throw(zcx_error);\n"
                         "  zcx_catch_all(e) printf(\"%s \", zcx_function(e) == __func__ ? "
                         "\"permanent\" : \"copied\"); }\n");
    write_file("main.c",
               "#include <dlfcn.h>\n"
               "int main(void) { ((void (*)(void))dlsym(RTLD_DEFAULT, \"run\"))();\n"
               "  ((void (*)(void))dlsym(dlopen(\"./early/lib4.so\", RTLD_NOW), \"run\"))(); }\n");
    /* This constructor runs before the runtime's, and loads a namesake of a dependency. */
    write_file(
        "early.c",
        "#include <dlfcn.h>\n"
        "[[gnu::constructor]] static void load(void) { dlopen(\"./early/lib4.so\", RTLD_NOW); }\n");
    run_checked("zcx-cc -fPIC -shared -Wl,--build-id=none deep.c -o lib4.so && mkdir early && cp "
                "lib4.so early && "
                "gcc -fPIC -shared -Wl,-z,initfirst early.c -o libearly.so && "
                "LINK='gcc -L. -Wl,-rpath,$ORIGIN,-rpath-link,.,--no-as-needed' && "
                "for n in 3 2 1; do $LINK -shared -l$((n + 1)) -o lib$n.so || exit; done && "
                "$LINK -D_GNU_SOURCE main.c -l1 -learly");
    assert_same(run_checked("./a.out"), "permanent copied ");
}

/* BOLT gives each fragment's LSDA an explicit base, and puts the landing pads in another fragment.
 */
FOR_COMPILERS(fast_path, landing_pads_may_be_in_another_fragment,
              {"gcc -fno-reorder-blocks-and-partition"}, {"clang-22 -fno-pie -no-pie"})
{
    write_file(
        "a.c",
        "#include <stdio.h>\n#include <zcx.h>\nvolatile int cleanup_count;\n"
        "[[gnu::noinline]] void fail(int n) { if (n) zcx_throw(zcx_error); }\n"
        "[[gnu::noinline]] void work(int n) { zcx_defer cleanup_count++; fail(n); }\n"
        "int main(void) { int catch_count = 0;\n"
        "  for (int i = 0; i < 100; i++) zcx_try work(i % 2); zcx_catch_all() catch_count++;\n"
        "  printf(\"%d %d\", catch_count, cleanup_count); }\n");
    run_checked("zcx-cc %s -O2 -Wl,-q a.c && llvm-bolt-22 a.out -o split --lite=0 "
                "--split-functions --split-strategy=all --split-eh >log 2>&1",
                compiler->command);
    assert_same(run_checked("./split; ZCX_CACHE=0 ./split; ZCX_TRACE=1 ./split 2>log"),
                "50 10050 10050 100");
}
