/* The detection of a copy that overwrites a landing pad's arguments. */
#include <criterion/criterion.h>

#include "gen/tables/sunk_copies.h"

static bool check_landing_pad(const char *comment_prefix, const char *code)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    g_string_printf(text,
                    "\t.globl f %s -- Begin function f\n.Ltmp2:\n\t.loc 1 2\n%s\n\t.uleb128 "
                    ".Ltmp2-.Lfunc_begin0 %s     jumps to .Ltmp2\n",
                    comment_prefix, code, comment_prefix);
    return may_have_sunk_copy(text);
}

Test(sunk_copies, a_register_that_is_written_before_it_is_read_is_found)
{
    cr_assert(check_landing_pad("#", "\tendbr64\n\tmovq\t%r15, %rax"));
    cr_assert(check_landing_pad("#", "\tmovq\t%rax, %rbx\n\tmovl\t%ebp, %edx # comment"));
    cr_assert(check_landing_pad("#", "\tmovaps\t%xmm1, %xmm0\n\tmov\trax, r15"));
    cr_assert(check_landing_pad("//", "\tbti\tj\n\tmov\tx19, x0\n\tmov\tw1, w20"));
}

Test(sunk_copies, ordinary_landing_pads_pass)
{
    cr_assert_not(check_landing_pad("#", "\tmovq\t%rax, %rbx\n\tmovq\t%r15, %rax"));
    cr_assert_not(check_landing_pad("#", "\tcmpl\t$1, %edx\n\tmovl\t%ebp, %edx"));
    cr_assert_not(check_landing_pad("#", "\tmov\trbx, rax\n\tmov\trax, r15"));
    cr_assert_not(check_landing_pad("//", "\tmov\tx19, x0\n\tmov\tx0, x20"));
}
