/* The LSDA reader must read back what the table writer was given. */
#include <criterion/criterion.h>

#include "gen/tables/table.h"
#include "personality/lsda/reader.h"
#include "tests/unit/data_assembler.h"

/* More than 63 types, so that filters and displacements need two bytes. */
enum { TYPE_COUNT = 80, TYPE_BASE = 0x100000, TYPE_SIZE = 64, SITE_SIZE = 100, TABLE_COUNT = 100 };
enum { CLEANUP_SELECTOR = TYPE_COUNT + 1, FUNCTION_ADDRESS = 0x4000 };

typedef struct {
    GRand *random;
    GPtrArray *descriptors; /* type n has selector n + 1 */
    GHashTable *symbols;
    SpecifiedTypes specs[2];
} Fixture;

static Fixture fixture;

static void create_fixture(void)
{
    fixture =
        (Fixture){.random = g_rand_new_with_seed(1),
                  .descriptors = g_ptr_array_new_with_free_func(g_free),
                  .symbols = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
                  .specs = {{"is_noexcept", g_ptr_array_new()}, {"throws_two", g_ptr_array_new()}}};
    for (int i = 0; i < TYPE_COUNT; i++) {
        g_ptr_array_add(fixture.descriptors, g_strdup_printf("__zcx_type.%d.name", i));
        g_hash_table_insert(fixture.symbols, g_strdup(fixture.descriptors->pdata[i]),
                            GINT_TO_POINTER(TYPE_BASE + (i * TYPE_SIZE)));
    }
    g_ptr_array_add(fixture.specs[1].descriptors, fixture.descriptors->pdata[3]);
    g_ptr_array_add(fixture.specs[1].descriptors, fixture.descriptors->pdata[TYPE_COUNT - 1]);
}

static void free_fixture(void)
{
    g_rand_free(fixture.random);
    g_ptr_array_unref(fixture.descriptors);
    g_hash_table_unref(fixture.symbols);
    for (size_t i = 0; i < G_N_ELEMENTS(fixture.specs); i++)
        g_ptr_array_unref(fixture.specs[i].descriptors);
}

TestSuite(table_writer, .init = create_fixture, .fini = free_fixture);

static Action create_random_action(void)
{
    int choice = g_rand_int_range(fixture.random, 0, TYPE_COUNT + 20);
    if (choice < TYPE_COUNT)
        return (Action){.kind = ACTION_CATCH,
                        .selector = choice + 1,
                        .descriptor = fixture.descriptors->pdata[choice]};
    if (choice < TYPE_COUNT + 10)
        return (Action){.kind = ACTION_CLEANUP, .selector = CLEANUP_SELECTOR};
    return (Action){.kind = ACTION_SPEC, .spec = &fixture.specs[choice % 2]};
}

static GArray *generate_call_sites(unsigned count)
{
    GArray *sites = create_call_sites();
    for (unsigned i = 0; i < count; i++)
        g_array_append_vals(sites,
                            &(CallSite){g_strdup_printf("%u", i * SITE_SIZE), g_strdup("5"),
                                        g_strdup_printf("%u", (i * SITE_SIZE) + 50),
                                        g_array_new(false, false, sizeof(Action))},
                            1);
    return sites;
}

static uint64_t get_type_address(const char *descriptor)
{
    return descriptor ? GPOINTER_TO_SIZE(g_hash_table_lookup(fixture.symbols, descriptor)) : 0;
}

static void assert_action(Lsda *lsda, int64_t filter, const Action *action)
{
    if (!action->spec) {
        cr_assert_eq(filter, action->selector);
        cr_assert_eq(lsda_read_type_entry(lsda, (uint64_t)filter),
                     get_type_address(action->descriptor));
        return;
    }
    size_t offset = lsda_find_specification(lsda, filter);
    for (unsigned i = 0; i < action->spec->descriptors->len; i++)
        cr_assert_eq(lsda_read_type_entry(lsda, lsda_read_allowed_type(lsda, &offset)),
                     get_type_address(action->spec->descriptors->pdata[i]));
    cr_assert_eq(lsda_read_allowed_type(lsda, &offset), 0);
    cr_assert_str_eq((const char *)lsda->bytes + offset, action->spec->function);
}

static void assert_call_site(Lsda *lsda, unsigned index, const GArray *actions)
{
    uint64_t start = FUNCTION_ADDRESS + ((uint64_t)index * SITE_SIZE);
    LsdaCallSite site;
    cr_assert_not(lsda_find_call_site(lsda, start + 5, &site));
    cr_assert(lsda_find_call_site(lsda, start + 4, &site));
    cr_assert_eq(site.start, start);
    cr_assert_eq(site.landing_pad, actions->len ? start + 50 : 0);
    LsdaChain chain = lsda_begin_chain(lsda, site.action);
    int64_t filter;
    for (unsigned i = 0; i < actions->len; i++) {
        cr_assert(lsda_read_filter(lsda, &chain, &filter));
        assert_action(lsda, filter, &g_array_index(actions, Action, i));
    }
    cr_assert_not(lsda_read_filter(lsda, &chain, &filter));
}

Test(table_writer, the_reader_reads_back_random_tables)
{
    for (unsigned number = 0; number < TABLE_COUNT; number++) {
        g_autoptr(GArray) sites = generate_call_sites(1 + (number % 40));
        for (unsigned i = 0; i < sites->len; i++)
            for (int count = g_rand_int_range(fixture.random, 0, 5); count > 0; count--)
                g_array_append_vals(g_array_index(sites, CallSite, i).actions,
                                    (Action[]){create_random_action()}, 1);
        Table table = {".Ltable",
                       "function",
                       "#",
                       sites,
                       .covers_faults = number % 2,
                       .has_far_types = number % 3 == 0};
        table_simplify(&table);
        g_autoptr(GString) text = g_string_new(nullptr);
        table_write(&table, text);
        g_autoptr(GByteArray) bytes = assemble_data(text->str, fixture.symbols);
        Lsda lsda = {.bytes = bytes->data, .size = bytes->len, .function = FUNCTION_ADDRESS};
        cr_assert(lsda_read_header(&lsda));
        for (unsigned i = 0; i < sites->len; i++)
            assert_call_site(&lsda, i, g_array_index(sites, CallSite, i).actions);
        cr_assert_null(lsda.error.problem);
    }
}

Test(table_writer, actions_without_effect_are_dropped)
{
    static const struct {
        ActionKind given[3], kept[3];
        unsigned kept_count;
    } cases[] = {
        {{ACTION_CLEANUP, ACTION_CLEANUP, ACTION_CATCH}, {ACTION_CLEANUP, ACTION_CATCH}, 2},
        {{ACTION_FREE_ARRAY, ACTION_CATCH, ACTION_FREE_ARRAY},
         {ACTION_FREE_ARRAY, ACTION_CATCH},
         2},
        {{ACTION_COMPILER_CLEANUP, ACTION_CATCH, ACTION_CATCH},
         {ACTION_CATCH, ACTION_CATCH, ACTION_COMPILER_CLEANUP},
         3},
        {{ACTION_FREE_ARRAY, ACTION_FREE_ARRAY, ACTION_FREE_ARRAY}, {}, 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GArray) sites = generate_call_sites(1);
        GArray *actions = g_array_index(sites, CallSite, 0).actions;
        for (size_t j = 0; j < G_N_ELEMENTS(cases[i].given); j++)
            g_array_append_vals(actions, &(Action){.kind = cases[i].given[j]}, 1);
        cr_assert_eq(table_simplify(&(Table){.call_sites = sites}), cases[i].kept_count > 0);
        cr_assert_eq(actions->len, cases[i].kept_count);
        for (unsigned j = 0; j < actions->len; j++)
            cr_assert_eq(g_array_index(actions, Action, j).kind, cases[i].kept[j]);
    }
}
