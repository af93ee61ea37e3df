/* The input is copies of one record, a given fraction of them with a syntax error. */
#include "bench/workloads/json_reader.h"

static const char sample[] =
    "{\"id\": 1729, \"tags\": [\"new\", \"urgent\"], \"owner\": {\"active\": true, "
    "\"place\": {\"at\": [52.5, 13.4], \"floor\": null}}, \"lines\": [[1, 2], [3, 4]]}";

enum { DOCUMENT_COUNT = 1000 };
static char documents[DOCUMENT_COUNT][sizeof sample];
static long error_offsets[DOCUMENT_COUNT];

SETUP(json)(long failures_per_thousand)
{
    for (long i = 0; i < DOCUMENT_COUNT; i++) {
        memcpy(documents[i], sample, sizeof sample);
        long offset = hash_number(i) % (long)(sizeof sample - 1);
        while (sample[offset] != ' ')
            offset = (offset + 1) % (long)(sizeof sample - 1);
        error_offsets[i] = i < failures_per_thousand ? offset : -1;
        if (i < failures_per_thousand)
            documents[i][offset] = '?';
    }
}

WORKLOAD(json)(long parameter, long iteration OUT)
{
    (void)parameter;
    long index = hash_number(iteration) % DOCUMENT_COUNT, offset, tree;
    Reader reader = {documents[index], documents[index]};
    BEGIN_HANDLING
    TRY(CALL(tree, read_value, &reader); free_nodes((Node *)tree); offset = -1)
    CATCH(failure, offset = CODE)
    END_TRY
    END_HANDLING
    FINISH(iteration + offset - error_offsets[index]);
}
