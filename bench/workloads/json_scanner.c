#include "bench/workloads/json_reader.h"

JSON_FUNCTION char peek_character(Reader *reader)
{
    while (*reader->cursor == ' ' || *reader->cursor == '\n')
        reader->cursor++;
    return *reader->cursor;
}

JSON_FUNCTION Result read_string(Reader *reader OUT)
{
    EXPECT('"');
    const char *text = reader->cursor;
    for (; *reader->cursor != '"'; reader->cursor += *reader->cursor == '\\' ? 2 : 1)
        if ((unsigned char)*reader->cursor < ' ')
            FAIL_AT_CURSOR;
    reader->cursor++;
    FINISH((long)text);
}

JSON_FUNCTION Result read_literal(Reader *reader OUT)
{
    const char *text = reader->cursor;
    if (!strncmp(text, "true", 4) || !strncmp(text, "null", 4) || !strncmp(text, "false", 5))
        reader->cursor += *text == 'f' ? 5 : 4;
    else
        while (*reader->cursor >= '-' && *reader->cursor <= '9')
            reader->cursor++;
    if (reader->cursor == text)
        FAIL_AT_CURSOR;
    FINISH((long)text);
}
