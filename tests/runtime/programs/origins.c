/* Built with NAME as `one` and as `two`, this has different strings at the same addresses. */
#include <zcx.h>

#ifndef NAME
#define NAME one
#endif
#define DEFINE_SITES(name) DEFINE_EXPANDED_SITES(name)
#define DEFINE_EXPANDED_SITES(name)     \
    zcx_exception(name, zcx_error);     \
    static void name##_0(void)          \
    {                                   \
        zcx_throw(name);                \
    }                                   \
    static void name##_1(void)          \
    {                                   \
        zcx_throw(name);                \
    }                                   \
    void throw_from_site(long site)     \
    {                                   \
        (site ? name##_1 : name##_0)(); \
    }

void throw_from_site(long site);
DEFINE_SITES(NAME)
