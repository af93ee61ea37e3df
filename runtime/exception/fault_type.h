/* The exception types of hardware faults. */
#ifndef ZCX_FAULT_TYPE_H
#define ZCX_FAULT_TYPE_H

#include "personality/lsda/type.h"

typedef enum { FAULT_ARITHMETIC, FAULT_MEMORY, FAULT_STACK_OVERFLOW } FaultKind;

/* Returns the runtime's own descriptor, which type_is_fault matches by address. */
Type *fault_get_type(FaultKind kind);

/* Whether `type` is zcx_fault or a descendant of it. */
bool type_is_fault(const Type *type);

#endif
