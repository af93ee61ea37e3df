/* A random program of try, catch, finally, defer and zcx_on_exception. It can be printed as C, and
 * run by a model that shares nothing with zcx. Both give a hash of all that happens for each input.
 */
#ifndef ZCX_TEST_PROGRAM_H
#define ZCX_TEST_PROGRAM_H

#include <glib.h>
#include <stdint.h>

enum { FUNCTION_COUNT = 7, LOCAL_COUNT = 9, TYPE_COUNT = 5, MAX_CHILDREN = 7, CALLS_PER_RUN = 40 };

/* Type 0 is the root of them all. */
static const unsigned parent_type[TYPE_COUNT] = {0, 0, 0, 1, 3};

typedef enum {
    UPDATE, /* local a from local b */
    HASH,
    CALL, /* of function `number` */
    THROW,
    RETHROW,
    RETURN,
    BREAK,    /* of the LOOP or SWITCH labelled `number`, or of the innermost one if that is 0 */
    CONTINUE, /* likewise, of a LOOP */
    GOTO,     /* to the end of the block labelled `number` */
    RETRY,
    JUMP, /* to the WHEN of the try labelled `number` */
    BLOCK,
    IF,
    LOOP,
    SWITCH,
    VALUE, /* local a from a statement expression of a BLOCK's items, whose value is local b */
    TRY,   /* a BLOCK, CLAUSEs, and perhaps a WHEN and a FINALLY */
    CLAUSE,
    WHEN,
    FINALLY,
    DEFER,
    ERRDEFER,
    ON_EXCEPTION, /* for the type `number` */
    ENSURE,
    ATTRIBUTE, /* a variable with a cleanup attribute */
    ARRAY,     /* a variable-length array */
    COUNT,     /* increments a static object, and hashes its value */
    PACK, /* sets `#pragma pack` to 1 << a % 4, and hashes a size that the previous setting gives */
} StatementKind;

typedef struct Statement {
    StatementKind kind;
    unsigned a, b, number;
    unsigned form; /* selects among equivalent spellings */
    unsigned count;
    struct Statement *children[MAX_CHILDREN];
} Statement;

typedef struct {
    Statement *bodies[FUNCTION_COUNT];
    bool is_inlined[FUNCTION_COUNT];
    GPtrArray *statements;
    GHashTable *counts; /* the model's static objects, which last from one input to the next */
} Program;

Program program_generate(unsigned seed);

/* Its main runs function 0 for each line of input, whose bits decide the ifs, and prints the hash.
 */
char *program_print(const Program *program);

uint64_t program_interpret(const Program *program, uint64_t input);

#endif
