/* Terms of the state of a directed pair. */
#include "kernel.h"

CHANGE(count_mutual) {
    ek_add(out, 0, graph->relation[head] >> 1); /* a branch here would be mispredicted */
    return EK_OK;
}

TERM(mutual_pairs, .change = count_mutual);

/* A dyad-independent term's change, scaled by whether the tie would be returned. */
typedef struct {
    ek_instance *term;
    double returned, alone;
} inputs;

CHANGE(weigh_pair) {
    const inputs *in = self->inputs;
    double scale = graph->relation[head] & EK_IN ? in->returned : in->alone;
    return scale == 0 ? EK_OK : add_term(in->term, graph, tail, head, 0, scale, out);
}

TERM(weighted_pairs, .inputs = "term term, double returned, double alone", .change = weigh_pair);
