/* The libFuzzer target. An input with the ELF magic goes through every view. Any other input goes
 * to the LSDA reader alone, as in the personality routine. */
#include <stdlib.h>
#include <string.h>

#include "gen/inspector/model/program_loader.h"
#include "gen/inspector/views/views.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);

constexpr size_t MUTATION_WINDOW = 8;
constexpr unsigned UNCONSTRAINED_MUTATION_PERIOD = 16;

static void assert_true(bool condition)
{
    if (!condition)
        abort();
}

static void check_bounds(void *lsda, const LsdaField *field)
{
    assert_true(field->size && field->offset + field->size <= ((const Lsda *)lsda)->size);
}

static void read_chain(Lsda *lsda, uint64_t action)
{
    LsdaChain chain = lsda_begin_chain(lsda, action);
    for (int64_t filter; lsda_read_filter(lsda, &chain, &filter);) {
        assert_true(chain.length <= 3 * lsda->size); /* Brent's method finds a cycle by then */
        if (filter > 0)
            lsda_read_type_entry(lsda, (uint64_t)filter);
        else if (filter < 0)
            lsda_read_type_entry(lsda, lsda_read_allowed_type(
                                           lsda, &(size_t){lsda_find_specification(lsda, filter)}));
    }
}

static void read_lsda(const uint8_t *bytes, size_t size)
{
    Lsda lsda = {.bytes = bytes, .size = size, .address = 0x2000, .function = 0x1000};
    lsda.observer = &(LsdaObserver){check_bounds, &lsda};
    LsdaCallSite site;
    if (lsda_read_header(&lsda))
        for (size_t offset = lsda.call_sites; lsda_read_call_site(&lsda, &offset, &site);)
            read_chain(&lsda, site.action);
    assert_true(!lsda.error.problem || (lsda.error.field && lsda.error.offset <= size));
}

static void run_all_views(const uint8_t *bytes, size_t size)
{
    static void (*const views[])(const ViewRequest *) = {write_text_view, write_hex_view,
                                                         write_size_view, write_check_view,
                                                         write_json_view, write_html_view};
    g_autofree uint8_t *copy = g_memdup2(bytes, size);
    Image *image = image_new(bytes, copy, size, nullptr);
    if (!image)
        return;
    g_autoptr(Program) program = program_new(image, "input");
    g_ptr_array_unref(program_select_functions(program, "nested"));
    g_autoptr(GPtrArray) fdes = program_select_functions(program, nullptr);
    char *text;
    size_t length;
    ViewRequest request = {program, fdes, true, open_memstream(&text, &length), &no_colours, true};
    assert_true(request.out);
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++)
        views[i](&request);
    write_explain_view(&request, "shapes.cpp:20", "Derived", nullptr);
    write_explain_view(&request, "0x10", "const Base *", nullptr);
    write_diff_view(&request, &request);
    write_json_diff_view(&request, &request);
    assert_true(fclose(request.out) == 0 && g_utf8_validate_len(text, length, nullptr));
    free(text);
}

/* Inserting a byte shifts every section, and the file is rejected at once. So most mutations
 * overwrite a few bytes: in a randomly selected section, or anywhere in the file. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(Image) image = image_new(bytes, bytes, size, nullptr);
    if (!image || seed % UNCONSTRAINED_MUTATION_PERIOD == 0)
        return LLVMFuzzerMutate(bytes, size, capacity);
    const Section *section =
        image_get_section(image, g_rand_int(random) % (image->sections->len + 1));
    if (g_rand_boolean(random))
        section =
            image_find_section(image, g_rand_boolean(random) ? ".eh_frame" : ".gcc_except_table");
    uint8_t *start = section && section->size ? section->bytes : bytes;
    size_t extent = section && section->size ? section->size : size;
    size_t offset = g_rand_int(random) % extent, window = MIN(MUTATION_WINDOW, extent - offset);
    LLVMFuzzerMutate(start + offset, window, window);
    return size;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (size >= SELFMAG && memcmp(bytes, ELFMAG, SELFMAG) == 0)
        run_all_views(bytes, size);
    else
        read_lsda(bytes, size);
    return 0;
}
