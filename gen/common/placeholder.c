#include "gen/common/placeholder.h"

#include <string.h>

bool is_placeholder_name(const char *name)
{
    return g_str_has_prefix(name, PLACEHOLDER_CLEANUP) ||
           g_str_has_prefix(name, PLACEHOLDER_STACK) || g_str_has_prefix(name, PLACEHOLDER_CATCH) ||
           g_str_has_prefix(name, PLACEHOLDER_SPEC);
}

char *format_descriptor_alias(const Placeholders *placeholders, unsigned index)
{
    return g_strdup_printf("__zcx_type.%s%s", placeholders->unit_id,
                           strchr(placeholders->descriptors->pdata[index], '.'));
}
