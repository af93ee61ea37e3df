#include "bench/workloads/json_reader.h"

JSON_FUNCTION Result read_container(Reader *reader, char closing OUT)
{
    Node *node = create_node(0);
    long unused;
    BEGIN_HANDLING
    ON_FAILURE(CALL(unused, read_items, reader, node, closing), free_nodes(node))
    END_HANDLING
    FINISH((long)node + unused);
}
