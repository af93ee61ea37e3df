/* Resolves the location argument of --explain to the instructions that can throw. */
#ifndef ZCX_INSPECTOR_LOCATION_H
#define ZCX_INSPECTOR_LOCATION_H

#include "gen/inspector/views/request.h"

typedef struct {
    const Fde *fde; /* nullptr for code without unwind information */
    uint64_t address;
} ThrowPoint;

/* `location` is an address, or SOURCE:LINE for each call on that line or inlined there. Returns an
 * array of ThrowPoint sorted by address. If there is none, sets `error` and returns nullptr. */
[[nodiscard]] GArray *location_resolve(const ViewRequest *request, const char *location,
                                       GError **error);

#endif
