/* After dlclose, other code may load at the same addresses. So data that is cached for a module is
 * valid only while the module's identity is unchanged. */
#ifndef ZCX_MODULE_IDENTITY_H
#define ZCX_MODULE_IDENTITY_H

#include <stdint.h>

/* Only an identity with this bit is sure to differ for other code. */
static constexpr uint64_t MODULE_IDENTITY_IS_UNIQUE = UINT64_C(1) << 62;

/* Returns a hash of the load address and the whole build ID of the module that contains `address`,
 * or 0 if there is no such module. Without a build ID, the serial number of the load takes its
 * place. A hash has its top bit set, so it never equals an address. Takes no lock. */
uint64_t module_get_identity(uintptr_t address);

#endif
