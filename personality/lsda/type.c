#include "personality/lsda/type.h"

#include <string.h>

#include "personality/lsda/fields.h"

const char *type_get_fields(const Type *type)
{
    return type_get_name(type) + strlen(type_get_name(type)) + 1;
}

bool type_is_equal(const Type *left, const Type *right)
{
    for (; left != right; left = left->parent, right = right->parent)
        if (!left || !right || left->size != right->size || left->alignment != right->alignment ||
            strcmp(type_get_name(left), type_get_name(right)) != 0 ||
            !fields_are_equal(type_get_fields(left), type_get_fields(right)))
            return false;
    return true;
}

TypeMatch type_match_ancestor(const Type *thrown, const Type *target)
{
    for (; thrown; thrown = thrown->parent)
        if (thrown == target || strcmp(type_get_name(thrown), type_get_name(target)) == 0)
            return type_is_equal(thrown, target) ? TYPE_MATCHES : TYPE_NEAR_MISS;
    return TYPE_UNRELATED;
}
