/* A term on the one-mode projection of a bipartite graph, in which the value of a pair is its
 * number of shared partners. `weight` gives what each value counts for.
 *
 * An independent term is evaluated on a blank graph and weighted. Any other has weights of 0 and 1,
 * and sees the graph of the pairs that have weight 1. */
#include "operator.h"

typedef struct {
    ek_instance *inner;
    int64_t independent, side, n;
    const int32_t *place;
    const double *weight;
} inputs;

static ek_status setup(ek_instance *self, const ek_graph *graph) {
    const inputs *in = self->inputs;
    self->state = graph->services->new_graph((int32_t)in->n, 0, NULL);
    return self->state ? ek_setup(in->inner, self->state) : EK_NO_MEMORY;
}

static void teardown(ek_instance *self) { free_own(self->state); }

/* How the weight of the pair (node, other) rises when both come to share `partner`. */
static double rise(const inputs *in, const ek_graph *graph, ek_node node, ek_node other,
                   ek_node partner) {
    ek_nodes partners = ek_all_neighbors(graph, node);
    int32_t shared = 0;
    for (int32_t k = 0; k < partners.count; k++)
        shared += partners.ids[k] != partner && ek_has_tie(graph, other, partners.ids[k]);
    return in->weight[shared + 1] - in->weight[shared];
}

/* Visit the pairs that the tie affects, as it is added (step 1) or dropped (-1). Their changes go
 * to `out`, if there is one. */
static ek_status visit(ek_instance *self, const ek_graph *graph, ek_node tail, ek_node head,
                       int step, ek_changes *out) {
    const inputs *in = self->inputs;
    ek_node node = graph->mode[tail] == in->side ? tail : head, partner = tail ^ head ^ node;
    ek_nodes others = ek_all_neighbors(graph, partner);
    for (int32_t k = 0; k < others.count; k++) {
        if (others.ids[k] == node) continue;
        double by = step * rise(in, graph, node, others.ids[k], partner);
        if (by == 0) continue;
        ek_node a = in->place[node], b = in->place[others.ids[k]];
        if (!in->independent && by < 0) TRY(toggle_on(in->inner, self->state, a, b, 0));
        if (out) TRY(evaluate_on(in->inner, self->state, a, b));
        if (out) add_changes(out, &in->inner->changes, 0, by);
        if (!in->independent && by > 0) TRY(toggle_on(in->inner, self->state, a, b, 1));
    }
    return EK_OK;
}

static ek_status toggled(ek_instance *self, const ek_graph *graph, ek_node tail, ek_node head,
                         int added) {
    if (((const inputs *)self->inputs)->independent) return EK_OK;
    return visit(self, graph, tail, head, added ? 1 : -1, NULL);
}

static ek_status change(ek_instance *self, const ek_graph *graph, ek_node tail, ek_node head,
                        ek_changes *out) {
    TRY(visit(self, graph, tail, head, 1, out));
    return toggled(self, graph, tail, head, 0);
}

EK_EXPORT const ek_kernel on_projection = {
    .abi = EK_ABI,
    .inputs = "term inner, int independent, int side, int n, int32[] place, double[] weight",
    .setup = setup, .toggled = toggled, .teardown = teardown, .change = change};
