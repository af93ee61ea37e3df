#include "gen/inspector/types/language.h"

#include <glib.h>

#include "personality/lsda/format.h"

const Language language_zcx = {
    .personality = ZCX_PERSONALITY_SYMBOL,
    .root_type = "zcx_error",
    .foreign_type = "zcx_foreign",
    .null_type_is_cleanup = true,
    .on_violation = "the exception is reported and the process aborts",
    .on_unlisted = "the exception is reported and the process aborts",
};

const Language language_cxx = {
    .personality = "__gxx_personality_v0",
    .foreign_type = "__cxxabiv1::__foreign_exception",
    .lands_on_specification = true,
    .on_violation = "the landing pad calls std::unexpected",
    .on_unlisted = "std::terminate is called",
};

static const Language language_rust = {
    .personality = "rust_eh_personality",
    .lands_on_specification = true,
    .on_violation = "the landing pad aborts the process",
    .on_unlisted = "the process aborts",
};

/* Ada and C compilers emit no exception specifications. */
const Language language_ada = {.personality = "__gnat_personality_v0",
                               .on_violation = "the exception may not pass"};
static const Language language_c = {.personality = "__gcc_personality_v0",
                                    .on_violation = "the exception may not pass"};

const Language language_unknown = {
    .lands_on_specification = true,
    .on_violation = "the landing pad handles the violation",
    .on_unlisted = "most personality routines end the process",
};

/* Returns the language of the routine named `personality`, or &language_unknown. */
const Language *language_find(const char *personality)
{
    static const Language *const languages[] = {&language_zcx, &language_cxx, &language_c,
                                                &language_rust, &language_ada};
    /* Match by suffix, since some compilers qualify the name of Rust's routine. */
    for (size_t i = 0; i < G_N_ELEMENTS(languages); i++)
        if (g_str_has_suffix(personality, languages[i]->personality))
            return languages[i];
    return &language_unknown;
}
