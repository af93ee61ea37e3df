/* The compiler's IR for one lowered file, from its textual output. */
#ifndef ZCX_IR_TEXT_H
#define ZCX_IR_TEXT_H

#include "gen/tables/rewrite.h"

/* Removes the sections with gcc's IR and its early debug information from `assembly`, and returns
 * them as assembly. Of `rewrite`, both functions use only restore_names. */
GString *extract_gcc_ir(GString *assembly, const Rewrite *rewrite);

/* Returns LLVM IR with the user's names and language. Each placeholder's name becomes an undefined
 * symbol, which a table in any module can refer to. */
GString *rewrite_llvm_ir(const GString *ir, const Rewrite *rewrite);

#endif
