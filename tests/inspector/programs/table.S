/* Two functions with tables written in assembly. Macros select the encodings, or corrupt one field of
 * `subject`. The labels that start with `at_` give a test the offset of each field. */
#ifndef SITE_ENCODING
#define SITE_ENCODING 0x01
#define SITE .uleb128
#endif
#ifndef TYPE_ENCODING
#define TYPE_ENCODING 0x1b
#define TYPE(name) .long name - .
#endif
#ifndef BASE
#define BASE .byte 0xff
#define PADS subject
#endif
#ifndef TYPES_OFFSET
#define TYPES_OFFSET 2f - 1f
#endif
#ifndef SITES_LENGTH
#define SITES_LENGTH 4f - 3f
#endif
#ifndef START
#define START 10
#endif
#ifndef LENGTH
#define LENGTH 5
#endif
#ifndef PAD
#define PAD second_pad - PADS
#endif
#ifndef ACTION
#define ACTION 5
#endif
#ifndef FILTER
#define FILTER 2
#endif
#ifndef NEXT
#define NEXT -3
#endif
#ifndef ALLOWED
#define ALLOWED 1
#endif
#ifndef FIRST_TYPE
#define FIRST_TYPE TYPE(_ZTIi)
#endif

        .text
        .type subject, @function
subject:
        .cfi_startproc
        .cfi_personality 0x1b, __gxx_personality_v0
        .cfi_lsda 0x1b, subject_table
        .skip 20, 0x90
pads:   nop
first_pad:
        nop
second_pad:
        ret
        .cfi_endproc

        .type unaffected, @function
unaffected:
        .cfi_startproc
        .cfi_personality 0x1b, __gxx_personality_v0
        .cfi_lsda 0x1b, unaffected_table
        .skip 8, 0x90
        .cfi_endproc

__gxx_personality_v0:
        ret

        .section .gcc_except_table, "a"
subject_table:
at_base:
        BASE
        .byte TYPE_ENCODING
at_types_offset:
        .uleb128 TYPES_OFFSET
1:      .byte SITE_ENCODING
at_sites_length:
        .uleb128 SITES_LENGTH
3:      SITE 2, 5, first_pad - PADS
        .uleb128 3
at_start:
        SITE START
at_length:
        SITE LENGTH
at_pad: SITE PAD
at_action:
        .uleb128 ACTION
4:      .sleb128 -1, 0                  /* 1: a specification */
        .sleb128 1, -3                  /* 3: catch type 1, and on to 1 */
at_filter:
        .sleb128 FILTER                 /* 5: catch type 2, and on to 3 */
at_next:
        .sleb128 NEXT
        TYPE(_ZTIc)
at_type:
        FIRST_TYPE
2:
at_allowed:
        .uleb128 ALLOWED, 2, 0

unaffected_table:
        .byte 0xff, 0xff, 0x01, 4, 1, 2, 5, 0

        .data
_ZTIi:  .quad 0
_ZTIc:  .quad 0
cell__ZTIi:
        .quad _ZTIi
cell__ZTIc:
        .quad _ZTIc
cell_pads:
        .quad pads

        .section .note.GNU-stack, ""
