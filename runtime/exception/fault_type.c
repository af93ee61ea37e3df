#include "runtime/exception/fault_type.h"

#include "zcx.h"

Type *fault_get_type(FaultKind kind)
{
    static Type *const types[] = {[FAULT_ARITHMETIC] = &__ZCX_TYPE(zcx_arithmetic_fault),
                                  [FAULT_MEMORY] = &__ZCX_TYPE(zcx_memory_fault),
                                  [FAULT_STACK_OVERFLOW] = &__ZCX_TYPE(zcx_stack_overflow)};
    return types[kind];
}

bool type_is_fault(const Type *type)
{
    return type_match_ancestor(type, &__ZCX_TYPE(zcx_fault)) == TYPE_MATCHES;
}
