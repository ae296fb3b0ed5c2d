/* Functions of each node's degree. A node's statistics begin at first[node]. */
#include "kernel.h"

typedef struct {
    steps table;
    int64_t ends;
    const int32_t *first;
} inputs;

CHANGE(weigh_degrees) {
    const inputs *in = self->inputs;
    int own = present(graph, head);
    if (in->ends & EK_OUT)
        add_step(&in->table, ek_degree(graph, tail, EK_OUT) - own, in->first[tail], 1, out);
    if (in->ends & EK_IN)
        add_step(&in->table, ek_degree(graph, head, EK_IN) - own, in->first[head], 1, out);
    return EK_OK;
}

TERM(weighted_degree, .inputs = STEPS ", int ends, int32[] first", .change = weigh_degrees);
