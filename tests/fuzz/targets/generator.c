/* libFuzzer's entry. An input that starts with a tab is assembly for the table generator. Any other
 * is preprocessed C for the lexer, the parser and the lowering. */
#include <stdlib.h>
#include <string.h>

#include "gen/lowering/lowering.h"
#include "gen/tables/rewrite.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);

enum { PLACEHOLDER_COUNT = 8, MUTATIONS_FOR_EACH_FREE_ONE = 4, LONGEST_RUN = 12 };

static void assert_true(bool condition)
{
    if (!condition)
        abort();
}

static void restore_no_names(char *text, size_t length, const void *context)
{
    (void)text, (void)length, (void)context;
}

/* In place of the compiler, so that the readers of its output get arbitrary text too. */
static GString *echo_text(const GString *text, const void *)
{
    return g_string_new_len(text->str, (gssize)text->len);
}

static GString *echo_texts(GString *const texts[2], GString *dumps[2], const void *context)
{
    for (size_t i = 0; i < 2; i++)
        dumps[i] = echo_text(texts[i], context);
    return nullptr;
}

static void rewrite_input(char *text, size_t length)
{
    g_autoptr(GPtrArray) descriptors = g_ptr_array_new();
    g_autoptr(GArray) specs = g_array_new(false, false, sizeof(SpecifiedTypes));
    for (int i = 0; i < PLACEHOLDER_COUNT; i++) {
        static char symbol[] = "__zcx_type.1.name";
        g_ptr_array_add(descriptors, symbol);
        g_array_append_vals(specs, &(SpecifiedTypes){"function", descriptors}, 1);
    }
    g_autoptr(GHashTable) declarations = g_hash_table_new(g_str_hash, g_str_equal);
    static char function[] = "main";
    g_hash_table_insert(declarations, function, GUINT_TO_POINTER(FUNCTION_HAS_LANDING_PADS));
    Placeholders placeholders = {.descriptors = descriptors,
                                 .specs = specs,
                                 .covers_faults = length % 2 == 0,
                                 .declarations = declarations};
    g_autofree char *error_message = nullptr;
    g_autoptr(GString) result = rewrite_assembly(
        text, length, &(Rewrite){&placeholders, true, restore_no_names, nullptr, length % 3 == 0},
        &error_message);
    assert_true(!result != !error_message);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autoptr(GString) copy = g_string_new_len((const char *)bytes, (gssize)size);
    char *text = copy->str;
    if (text[0] == '\t') {
        rewrite_input(text, size);
    } else {
        g_autoptr(Lowering) lowering =
            lower_source(text, size, "input.c", false, &(FrontEnd){echo_text, echo_texts, nullptr});
        assert_true(lowering->text || lowering->source->errors->len ||
                    !lowering->unit->is_annotated);
    }
    return 0;
}

static size_t skip_pieces(const uint8_t *bytes, size_t size, size_t at, const char *ends, int count)
{
    while (count > 0 && at < size)
        count -= strchr(ends, bytes[at++]) != nullptr;
    return at;
}

/* A changed byte mostly ends in the first error. So mostly replace a run of whole words, statements
 * or lines with another run from the same text. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed)
{
    if (!size || seed % MUTATIONS_FOR_EACH_FREE_ONE == 0)
        return LLVMFuzzerMutate(bytes, size, capacity);
    static const char *const piece_ends[] = {" \t(),;", ";{}", "\n"};
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    const char *ends = piece_ends[g_rand_int(random) % G_N_ELEMENTS(piece_ends)];
    size_t first[2], end[2];
    for (size_t i = 0; i < 2; i++) {
        first[i] = skip_pieces(bytes, size, g_rand_int(random) % size, ends, 1);
        int count = g_rand_int_range(random, 0, g_rand_boolean(random) ? 2 : LONGEST_RUN);
        end[i] = skip_pieces(bytes, size, first[i], ends, count);
    }
    g_autoptr(GString) text = g_string_new_len((const char *)bytes, (gssize)first[0]);
    g_string_append_len(text, (const char *)bytes + first[1], (gssize)(end[1] - first[1]));
    g_string_append_len(text, (const char *)bytes + end[0], (gssize)(size - end[0]));
    memcpy(bytes, text->str, MIN(text->len, capacity));
    return MIN(text->len, capacity);
}
