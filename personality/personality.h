/* The personality routines that the runtime can evaluate without calling them. */
#ifndef ZCX_PERSONALITY_H
#define ZCX_PERSONALITY_H

#include <stdint.h>
#include <unwind.h>

#include "zcx/abi.h"

__ZCX_API _Unwind_Reason_Code __zcx_personality_v0(int version, _Unwind_Action actions,
                                                   uint64_t exception_class,
                                                   struct _Unwind_Exception *unwind_header,
                                                   struct _Unwind_Context *context);

/* libgcc's, for cleanup attributes in plain C. */
extern typeof(__zcx_personality_v0) __gcc_personality_v0;

#endif
