/* Nodes and ties that stand alone. */
#include "kernel.h"

/* A node's neighbours apart from the other end of the tie. */
static inline int32_t others(const ek_graph *graph, ek_node node, ek_node head) {
    return graph->nodes[node].degree - (graph->relation[head] != 0);
}

CHANGE(count_isolates) {
    if (graph->directed && graph->relation[head] & EK_IN) return EK_OK;
    ek_add(out, 0, -(others(graph, tail, head) == 0) - (others(graph, head, head) == 0));
    return EK_OK;
}

TERM(isolated_nodes, .change = count_isolates);

/* 1 if, without the tie to `far`, the node is in an isolated tie. */
static int in_isolated_tie(const ek_graph *graph, ek_node node, ek_node far, int32_t degree) {
    if (degree != 1) return 0;
    const ek_node *ids = graph->nodes[node].ids;
    return graph->nodes[ids[ids[0] == far]].degree == 1;
}

CHANGE(count_isolated_ties) {
    int32_t at_tail = others(graph, tail, head), at_head = others(graph, head, head);
    int lost = in_isolated_tie(graph, tail, head, at_tail) +
               in_isolated_tie(graph, head, tail, at_head);
    ek_add(out, 0, (at_tail + at_head == 0) - lost);
    return EK_OK;
}

TERM(isolated_ties, .change = count_isolated_ties);
