#include "bench/workloads/json_reader.h"

JSON_FUNCTION void free_nodes(Node *node)
{
    for (Node *next; node; node = next) {
        next = node->next;
        free_nodes(node->children);
        free(node);
    }
}

JSON_FUNCTION Node *create_node(long text)
{
    Node *node = (Node *)malloc(sizeof *node);
    if (!node)
        abort();
    node->next = node->children = NULL;
    node->text = (const char *)text;
    return node;
}
