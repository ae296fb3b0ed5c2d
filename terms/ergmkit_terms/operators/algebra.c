/* Operators that show their terms the same graph and combine the changes. */
#include "operator.h"

typedef struct {
    ek_instance *first, *second;
} two_terms;

static ek_status setup_both(ek_instance *self, const ek_graph *graph) {
    const two_terms *in = self->inputs;
    TRY(ek_setup(in->first, graph));
    return ek_setup(in->second, graph);
}

static ek_status notify_both(ek_instance *self, const ek_graph *graph, ek_node tail, ek_node head,
                             int added) {
    const two_terms *in = self->inputs;
    TRY(ek_notify(in->first, graph, tail, head, added));
    return ek_notify(in->second, graph, tail, head, added);
}

static ek_status join(ek_instance *self, const ek_graph *graph, ek_node tail, ek_node head,
                      ek_changes *out) {
    const two_terms *in = self->inputs;
    TRY(ek_evaluate(in->first, graph, tail, head));
    TRY(ek_evaluate(in->second, graph, tail, head));
    add_changes(out, &in->first->changes, 0, 1);
    add_changes(out, &in->second->changes, in->first->changes.n_stats, 1);
    return EK_OK;
}

/* Every product of a change in the first term and one in the second; the first varies fastest. */
static ek_status multiply(ek_instance *self, const ek_graph *graph, ek_node tail, ek_node head,
                          ek_changes *out) {
    const two_terms *in = self->inputs;
    const ek_changes *first = &in->first->changes, *second = &in->second->changes;
    TRY(ek_evaluate(in->first, graph, tail, head));
    TRY(ek_evaluate(in->second, graph, tail, head));
    for (int32_t k = 0; k < second->count; k++)
        add_changes(out, first, second->stat[k] * first->n_stats, second->value[k]);
    return EK_OK;
}

EK_EXPORT const ek_kernel joined_terms = {
    .abi = EK_ABI, .inputs = "term first, term second",
    .setup = setup_both, .toggled = notify_both, .change = join};

EK_EXPORT const ek_kernel multiplied_terms = {
    .abi = EK_ABI, .inputs = "term first, term second",
    .setup = setup_both, .toggled = notify_both, .change = multiply};

/* A sparse matrix by columns, one for each of the inner statistics. */
typedef struct {
    ek_instance *inner;
    const int64_t *start;
    const int32_t *stat;
    const double *weight;
} mixture;

static ek_status setup_inner(ek_instance *self, const ek_graph *graph) {
    return ek_setup(((const mixture *)self->inputs)->inner, graph);
}

static ek_status notify_inner(ek_instance *self, const ek_graph *graph, ek_node tail, ek_node head,
                              int added) {
    return ek_notify(((const mixture *)self->inputs)->inner, graph, tail, head, added);
}

static ek_status mix(ek_instance *self, const ek_graph *graph, ek_node tail, ek_node head,
                     ek_changes *out) {
    const mixture *in = self->inputs;
    const ek_changes *inner = &in->inner->changes;
    TRY(ek_evaluate(in->inner, graph, tail, head));
    for (int32_t k = 0; k < inner->count; k++)
        for (int64_t e = in->start[inner->stat[k]]; e < in->start[inner->stat[k] + 1]; e++)
            ek_add(out, in->stat[e], in->weight[e] * inner->value[k]);
    return EK_OK;
}

EK_EXPORT const ek_kernel mixed_term = {
    .abi = EK_ABI, .inputs = "term inner, int64[] start, int32[] stat, double[] weight",
    .setup = setup_inner, .toggled = notify_inner, .change = mix};
