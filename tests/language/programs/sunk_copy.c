/* Reduced from a random program. With this register pressure, clang 22 at -O2 sinks a dead copy
 * into a landing pad, over the exception pointer. */
#include <stdio.h>
#include <zcx.h>

typedef unsigned long Word;
zcx_exception(failure, zcx_error, Word value;);

Word hash, bits, calls_left;

[[gnu::noinline]] static void hash_word(Word word)
{
    hash = (hash ^ word) * 1099511628211 + 1;
}

static int take_bits(Word mask)
{
    bits = bits >> 2 | bits << 62;
    return !(bits & mask);
}

static void hash_cause_chain(failure *e)
{
    for (; e; e = zcx_as(zcx_cause(e), failure))
        hash_word(e->value + (Word)*zcx_name(e));
}

zcx_exception(inner_failure, failure);
zcx_exception(callee_failure, failure);
zcx_exception(unthrown_failure, inner_failure);

#define DECLARE_WORDS                                                                 \
    [[maybe_unused]] Word v1 = v0 * 5 + hash, v2 = v1 * 5 + hash, v3 = v2 * 5 + hash, \
                          v4 = v3 * 5 + hash, v5 = v4 * 5 + hash, v6 = v5 * 5 + hash, \
                          v7 = v6 * 5 + hash, v8 = v7 * 5 + hash
#define HASH_WORDS                                                                            \
    hash_word(v1), hash_word(v2), hash_word(v3), hash_word(v4), hash_word(v5), hash_word(v6), \
        hash_word(v7), hash_word(v8)

static inline Word throw_sometimes(Word v0)
{
    DECLARE_WORDS;
    {
        if (take_bits(3))
            zcx_throw(callee_failure, .base.value = v7);
    }
    HASH_WORDS;
    return v0;
}

static inline Word forward_call(Word v0)
{
    DECLARE_WORDS;
    {
        if (calls_left)
            calls_left--, v0 = throw_sometimes(v5);
    }
    return v0;
}

[[gnu::noinline]] static Word catch_and_clean_up(Word v0)
{
    DECLARE_WORDS;
    {
        zcx_on_exception(unthrown_failure, e) {
            hash_cause_chain((failure *)e);
        }
        if (calls_left)
            calls_left--, v0 = throw_sometimes(v8);
        zcx_try {
            zcx_try {
                if (take_bits(1)) {
                    zcx_try {
                    }
                    zcx_finally {
                        if (take_bits(3))
                            zcx_throw(inner_failure, .base.value = v6);
                    }
                }
            }
            zcx_catch(inner_failure, e) {
                hash_cause_chain((failure *)e);
                {
                    if (take_bits(3))
                        zcx_throw(failure, .value = v8);
                }
            }
            zcx_finally {
                v0 = v0 * 3 + v3 + 285;
                if (calls_left)
                    calls_left--, v8 = forward_call(v7);
            }
        }
        zcx_catch(failure, e) {
            hash_cause_chain(e);
        }
    }
    return v0;
}

[[gnu::noinline]] static Word call_in_loop(Word v0)
{
    DECLARE_WORDS;
    {
        zcx_defer {
            for (int i = 0; i < 2; i++) {
                if (calls_left)
                    calls_left--, v7 = catch_and_clean_up(v5);
            }
        }
    }
    HASH_WORDS;
    return v0;
}

[[gnu::noinline]] static Word call_in_defer(Word v0)
{
    DECLARE_WORDS;
    {
        zcx_defer {
            if (calls_left)
                calls_left--, v8 = call_in_loop(v4);
        }
    }
    return v0;
}

int main(void)
{
    for (Word i = 0; i < 256; i++) {
        bits = i;
        calls_left = 40;
        zcx_try
            hash_word(call_in_defer(1));
        zcx_catch(failure)
            hash++;
    }
    printf("%lu\n", hash);
}
/* Output:
9794565218168650612
*/
