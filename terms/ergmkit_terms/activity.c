/* Each chosen end of a tie adds its node's own list of (statistic, value). */
#include "kernel.h"

typedef struct {
    int64_t ends; /* EK_OUT for the tail, plus EK_IN for the head */
    const int64_t *start;
    const int32_t *stat;
    const double *value;
} inputs;

static inline void add_node(const inputs *in, ek_node node, ek_changes *out) {
    for (int64_t k = in->start[node]; k < in->start[node + 1]; k++)
        ek_add(out, in->stat[k], in->value[k]);
}

CHANGE(change) {
    const inputs *in = self->inputs;
    if (in->ends & EK_OUT) add_node(in, tail, out);
    if (in->ends & EK_IN) add_node(in, head, out);
    return EK_OK;
}

TERM(node_sums, .inputs = "int ends, int64[] start, int32[] stat, double[] value",
     .change = change);
