/* Functions of the triad census. The table's row is 16 if the tie is returned, plus 4 × the third
 * node's relation to the tail, plus its relation to the head. */
#include "kernel.h"

CHANGE(change) {
    const ek_adjacency own = graph->nodes[tail], list = graph->nodes[head];
    /* Begin as though the head had no neighbours, and then correct for each. */
    int32_t thirds[16] = {[0] = graph->n - 1 - own.degree,
                          [4 * EK_OUT] = own.out_only,
                          [4 * EK_BOTH] = own.out_degree - own.out_only,
                          [4 * EK_IN] = own.degree - own.out_degree};
    thirds[4 * graph->relation[head]]--;
    for (int32_t k = 0; k < list.degree; k++) {
        if (list.ids[k] == tail) continue;
        int to_tail = 4 * graph->relation[list.ids[k]];
        thirds[to_tail]--;
        thirds[to_tail + relation_at(&list, k)]++;
    }
    int first_row = graph->directed && graph->relation[head] & EK_IN ? 16 : 0;
    for (int k = 0; k < 16; k++)
        if (thirds[k]) add_step(self->inputs, first_row + k, 0, thirds[k], out);
    return EK_OK;
}

TERM(triad_types, .inputs = STEPS, .change = change);
