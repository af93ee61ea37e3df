/* LLVM 22 can sink a dead copy into a landing pad, where it overwrites the register that holds the
 * exception or the selector. Without that pass, other functions lose shrink-wrapping. So the code
 * is generated again without it, but only if a landing pad starts with such a copy. */
#ifndef ZCX_SUNK_COPIES_H
#define ZCX_SUNK_COPIES_H

#include <glib.h>

/* For -mllvm. */
#define DISABLE_SINKING_OPTION "-disable-postra-machine-sink"

/* Whether a landing pad in clang's verbose `assembly` starts by overwriting either register. That
 * is harmless if it needs none, so the result may be true after DISABLE_SINKING_OPTION too. */
bool may_have_sunk_copy(const GString *assembly);

#endif
