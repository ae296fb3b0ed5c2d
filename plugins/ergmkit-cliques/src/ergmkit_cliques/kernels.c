/* A new tie completes one k-clique for each (k - 2)-clique among its ends' common neighbours. */
#include "ergmkit.h"

typedef struct {
    int64_t largest;
    const int32_t *stat_of; /* for each size up to `largest`, or -1 */
} inputs;

/* Extend a clique of `size` nodes, of which `last` came last. A node's mark in `scratch` equals
 * `size` if it is tied to all of them; taking nodes in rising order counts each clique once. */
static void extend(const inputs *in, const ek_graph *graph, ek_node last, ek_node after, int size,
                   ek_changes *out) {
    ek_add(out, in->stat_of[size], 1);
    if (size == in->largest) return;
    uint8_t *marks = graph->scratch;
    ek_nodes candidates = ek_all_neighbors(graph, last);
    for (int32_t c = 0; c < candidates.count; c++) {
        ek_node next = candidates.ids[c];
        if (next <= after || marks[next] != size) continue;
        ek_nodes others = ek_all_neighbors(graph, next);
        for (int32_t k = 0; k < others.count; k++) marks[others.ids[k]] += marks[others.ids[k]] == size;
        extend(in, graph, next, next, size + 1, out);
        for (int32_t k = 0; k < others.count; k++) marks[others.ids[k]] -= marks[others.ids[k]] > size;
    }
}

static ek_status change(ek_instance *self, const ek_graph *graph, ek_node tail, ek_node head,
                        ek_changes *out) {
    ek_nodes near = ek_all_neighbors(graph, head);
    for (int32_t k = 0; k < near.count; k++)
        graph->scratch[near.ids[k]] = graph->relation[near.ids[k]] ? 2 : 0;
    extend(self->inputs, graph, head, -1, 2, out);
    for (int32_t k = 0; k < near.count; k++) graph->scratch[near.ids[k]] = 0;
    return EK_OK;
}

EK_EXPORT const ek_kernel cliques = {.abi = EK_ABI,
                                     .flags = EK_TIE_MAY_EXIST,
                                     .inputs = "int largest, int32[] stat_of",
                                     .change = change};
