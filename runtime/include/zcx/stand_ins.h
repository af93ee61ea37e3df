/* The annotations as plain C of the same shape. Include <zcx.h> instead of this file.
 *
 * Editors see these, and so do the runs that give the compiler's diagnostics (__ZCX_CHECK__). A
 * warning that only they cause is filtered out, but at the cost of more runs. */
#if defined __ZCX_HAS_STAND_INS && !defined ZCX_STAND_INS_H
#define ZCX_STAND_INS_H

#define zcx_try __ZCX_QUIETLY(__ZCX_TRY)
#define zcx_catch(type, ...) __ZCX_DISCARD(, ##__VA_ARGS__) __ZCX_CATCH(type, __VA_ARGS__)
#define zcx_catch_all(...) __ZCX_CATCH(zcx_error, __VA_ARGS__)
#define zcx_when(...) __ZCX_QUIETLY(__ZCX_CLAUSE) __ZCX_PARAMETERS(__VA_ARGS__, , , , , , , , , , )
#define zcx_finally __ZCX_QUIETLY(__ZCX_CLAUSE for (; __ZCX_UNKNOWN_OR(1);))
#define zcx_defer __ZCX_QUIETLY(__ZCX_CLEANUP(__ZCX_UNKNOWN))
#define zcx_errdefer __ZCX_QUIETLY(__ZCX_CLEANUP(__ZCX_UNWINDS))
#define zcx_on_exception(type, ...) \
    __ZCX_DISCARD(, ##__VA_ARGS__)  \
    __ZCX_QUIETLY(__ZCX_CLEANUP(__ZCX_UNKNOWN) __ZCX_VARIABLE(type, __VA_ARGS__))
#define __zcx_on_success zcx_defer
#define zcx_rethrow(...)                            \
    __extension__({                                 \
        const void *__zcx_named[1] = {__VA_ARGS__}; \
        __ZCX_NEEDS_DRIVER;                         \
        __zcx_rethrow(*__zcx_named);                \
    })
#define zcx_retry __zcx_stand_in(0)
#ifdef __ZCX_CHECK_ERASED__
#define zcx_jump(...) __zcx_stand_in(0)
#else
#define zcx_jump(name, ...) \
    __ZCX_DISCARD(, ##__VA_ARGS__) __extension__({ __zcx_stand_in(0, ##__VA_ARGS__); })
#endif

extern void __zcx_stand_in(int, ...) __attribute__((__noreturn__));

/* ---- Control flow ---- */

/* An editor gets no false warning if the clauses and the cleanups are unreachable. The check needs
 * them reachable, since clang omits many warnings in unreachable code. */
#ifdef __ZCX_CHECK__
#define __ZCX_UNKNOWN __zcx_errno()
#else
#define __ZCX_UNKNOWN 0
#endif

/* clang-format off */
#if defined __ZCX_CHECK_ERASED__
/* A warning that remains with these owes nothing to the stand-ins. */
#define __ZCX_TRY
#define __ZCX_CLAUSE
#define __ZCX_CLEANUP(condition)
#define __ZCX_UNKNOWN_OR(truth) truth
#ifdef __clang__
#error this makes clang skip its analyses of control flow
#endif
#elif !defined __ZCX_CHECK__
#define __ZCX_TRY if (__ZCX_NEEDS_DRIVER, 1)
#define __ZCX_CLAUSE else if (1)
#define __ZCX_CLEANUP(condition) while (__ZCX_NEEDS_DRIVER, condition)
#define __ZCX_UNKNOWN_OR(truth) truth
#elif defined __clang__
/* clang analyses control flow while it parses. Here no path skips both the body and the clauses. */
#define __ZCX_TRY switch (__ZCX_UNKNOWN) default: if (1)
#define __ZCX_CLAUSE else case __COUNTER__: if (1)
#define __ZCX_CLEANUP(condition) while (condition)
#define __ZCX_UNKNOWN_OR(truth) truth
#else
#define __ZCX_TRY if (__ZCX_UNKNOWN)
#define __ZCX_CLAUSE else if (__ZCX_UNKNOWN)
#define __ZCX_CLEANUP(condition) while (condition)
#define __ZCX_UNKNOWN_OR(truth) __ZCX_UNKNOWN
#endif

/* In the lowered text, clang's analysis takes every handler to be unreachable. */
#if defined __ZCX_CHECK_AS_LOWERED__ && defined __clang__
#define __ZCX_HANDLER else if (1 + __COUNTER__)
#define __ZCX_UNWINDS 0
#else
#define __ZCX_HANDLER __ZCX_CLAUSE
#define __ZCX_UNWINDS __ZCX_UNKNOWN
#endif

/* gcc omits warnings on a system header's macros by itself, and allows no pragma before `else`. */
#ifdef __clang__
#define __ZCX_QUIETLY(...)                                          \
    _Pragma("clang diagnostic push")                                \
    _Pragma("clang diagnostic ignored \"-Wunknown-warning-option\"") \
    _Pragma("clang diagnostic ignored \"-Wc23-extensions\"")        \
    _Pragma("clang diagnostic ignored \"-Wc99-extensions\"")        \
    _Pragma("clang diagnostic ignored \"-Wpre-c23-compat\"")        \
    _Pragma("clang diagnostic ignored \"-Wcomma\"")                 \
    _Pragma("clang diagnostic ignored \"-Wdangling-else\"")         \
    _Pragma("clang diagnostic ignored \"-Wgcc-compat\"")            \
    _Pragma("clang diagnostic ignored \"-Wunreachable-code\"")      \
    __VA_ARGS__                                                     \
    _Pragma("clang diagnostic pop")
#else
#define __ZCX_QUIETLY(...) __VA_ARGS__
#endif

/* ---- The variables of clauses ---- */

/* Each is a prefix that runs the next statement. An `if` would take the next clause's `else`. For
 * clang the statement runs exactly once. For gcc a loop is safer: after a label, a variable-length
 * array makes a statement expression lose its value. */
#ifdef __clang__
#define __ZCX_BIND_NOTHING(type, name) switch (sizeof(type)) default:
#else
#define __ZCX_BIND_NOTHING(type, name) while (sizeof(type) && __ZCX_UNKNOWN)
#endif

#if __STDC_VERSION__ + 0 < 199901 && defined __ZCX_CHECK_ERASED__
/* In C89 a statement is no scope, so the variables would outlive their clauses. */
#define __ZCX_BIND __ZCX_BIND_NOTHING
#define __ZCX_DECLARE(declaration)
#elif defined __clang__
#define __ZCX_BIND(type, name)                                  \
    switch (0) for (__ZCX_MAYBE_UNUSED type *name; 0;) default: \
        switch (name = (__typeof__(name))__zcx_as(__ZCX_NULL, __ZCX_NULL), 0) default:
#define __ZCX_DECLARE(declaration) __ZCX_QUIETLY(for (__ZCX_MAYBE_UNUSED declaration = {}; 1;))
#else
#define __ZCX_BIND(type, name) \
    __ZCX_DECLARE_AS(type *name, (__typeof__(name))__zcx_as(__ZCX_NULL, __ZCX_NULL))
#define __ZCX_DECLARE(declaration) __ZCX_DECLARE_AS(declaration, {})
#if __STDC_VERSION__ + 0 < 199901
#define __ZCX_DECLARE_AS(declaration, value) switch (__ZCX_MAYBE_UNUSED declaration = value; 0) default:
#else
#define __ZCX_DECLARE_AS(declaration, value) for (__ZCX_MAYBE_UNUSED declaration = value; __ZCX_UNKNOWN;)
#endif
#endif
/* clang-format on */

#define __ZCX_CATCH(type, name) __ZCX_QUIETLY(__ZCX_HANDLER __ZCX_VARIABLE(type, name))
#define __ZCX_VARIABLE(type, name) \
    __ZCX_SECOND(__ZCX_PASTE(__ZCX_NO_NAME_, name), __ZCX_BIND, )(type, name)
#define __ZCX_NO_NAME_ , __ZCX_BIND_NOTHING
#define __ZCX_NOTHING_ , __ZCX_DISCARD
#define __ZCX_SECOND(...) __ZCX_SECOND_OF(__VA_ARGS__)
#define __ZCX_SECOND_OF(first, second, ...) second

#define __ZCX_PARAMETERS(name, a, b, c, d, e, f, g, h, ...) \
    __ZCX_PARAMETER(a)                                      \
    __ZCX_PARAMETER(b)                                      \
    __ZCX_PARAMETER(c)                                      \
    __ZCX_PARAMETER(d) __ZCX_PARAMETER(e) __ZCX_PARAMETER(f) __ZCX_PARAMETER(g) __ZCX_PARAMETER(h)
#define __ZCX_PARAMETER(declaration) \
    __ZCX_SECOND(__ZCX_PASTE(__ZCX_NOTHING_, declaration), __ZCX_DECLARE, )(declaration)

/* ---- Exception specifications ---- */

/* As __ZCX_NEEDS_DRIVER, for a function's definition. clang's assembler refuses code in .bss. */
#ifdef __ZCX__
#define __ZCX_MARK
#elif defined __clang__
#define __ZCX_MARK __attribute__((__used__, __section__(".bss.compile this file with zcx-cc")))
#else
#define __ZCX_MARK \
    __attribute__((__used__, __section__(".text\n" __ZCX_REFUSAL "\n.section .text.zcx")))
#endif

#define zcx_throws(...) __ZCX_MARK

/* The only attribute that clang can query is the alignment, which the user may set too. So an
 * assertion on it must not fail in the same way when the stand-ins are erased. */
#if defined __ZCX_CHECK_ERASED__
#define zcx_noexcept
#define zcx_is_noexcept(function) (sizeof &(function) && __ZCX_UNKNOWN)
#elif defined __clang__
#define zcx_noexcept __ZCX_MARK __attribute__((__aligned__(512)))
#define zcx_is_noexcept(function) (__extension__ __alignof__(function) == 512)
#else
#define zcx_noexcept __ZCX_MARK __attribute__((__no_stack_limit__))
#define zcx_is_noexcept(function) __builtin_has_attribute(function, __no_stack_limit__)
#endif

#endif
