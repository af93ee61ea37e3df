#include "bench/workloads/json_reader.h"

JSON_FUNCTION Result read_items(Reader *reader, Node *parent, char closing OUT)
{
    reader->cursor++;
    for (Node **link = &parent->children; peek_character(reader) != closing;
         link = &(*link)->next) {
        long key = 0, item;
        if (parent->children)
            EXPECT(',');
        if (closing == '}') {
            CALL(key, read_string, reader);
            EXPECT(':');
        }
        CALL(item, read_value, reader);
        *link = (Node *)item;
        (*link)->key = (const char *)key;
    }
    reader->cursor++;
    FINISH(0);
}

JSON_FUNCTION Result read_value(Reader *reader OUT)
{
    long value;
    char first = peek_character(reader);
    if (first == '[' || first == '{') {
        CALL(value, read_container, reader, first == '[' ? ']' : '}');
        RETURN(value);
    }
    if (first == '"')
        CALL(value, read_string, reader);
    else
        CALL(value, read_literal, reader);
    FINISH((long)create_node(value));
}
