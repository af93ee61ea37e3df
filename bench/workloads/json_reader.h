/* A JSON reader that builds a tree, and frees the partial tree on a syntax error. Its parts are
 * compiled one by one, or together as json.c. */
#ifndef ZCX_BENCH_JSON_READER_H
#define ZCX_BENCH_JSON_READER_H

#include <stdlib.h>
#include <string.h>

#include "bench/workloads/workload.h"

#ifndef JSON_FUNCTION
#define JSON_FUNCTION
#endif

typedef struct Node {
    struct Node *next, *children;
    const char *key, *text;
} Node;

typedef struct {
    const char *start, *cursor;
} Reader;

JSON_FUNCTION Node *create_node(long text);
JSON_FUNCTION void free_nodes(Node *node);

JSON_FUNCTION char peek_character(Reader *reader);
JSON_FUNCTION Result read_string(Reader *reader OUT);
JSON_FUNCTION Result read_literal(Reader *reader OUT);

JSON_FUNCTION Result read_items(Reader *reader, Node *parent, char closing OUT);
JSON_FUNCTION Result read_value(Reader *reader OUT);
JSON_FUNCTION Result read_container(Reader *reader, char closing OUT);

#define FAIL_AT_CURSOR FAIL(reader->cursor - reader->start)
#define EXPECT(character)                          \
    do {                                           \
        if (peek_character(reader) != (character)) \
            FAIL_AT_CURSOR;                        \
        reader->cursor++;                          \
    } while (0)

#endif
