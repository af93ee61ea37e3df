#include "gen/tables/table.h"

static void clear_call_site(void *element)
{
    CallSite *site = element;
    g_free(site->start);
    g_free(site->length);
    g_free(site->landing_pad);
    g_array_unref(site->actions);
}

GArray *create_call_sites(void)
{
    GArray *call_sites = g_array_new(false, false, sizeof(CallSite));
    g_array_set_clear_func(call_sites, clear_call_site);
    return call_sites;
}

void table_clear(Table *table)
{
    if (table->call_sites)
        g_array_unref(table->call_sites);
}
