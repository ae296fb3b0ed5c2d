/* Nonlinear functions of a term's statistics. They keep its totals, and a copy of the graph, on
 * which the term can still be evaluated without a tie once the tie has been added. */
#include <math.h>
#include <stdlib.h>

#include "operator.h"

enum { LOG, EXP, PRODUCT };

/* For PRODUCT, a sparse matrix of powers by rows, one for each statistic of the operator. */
typedef struct {
    ek_instance *inner;
    const double *empty;
    int64_t function;
    double log0;
    const int64_t *start;
    const int32_t *stat;
    const double *power;
} inputs;

typedef struct {
    double value, step, largest;
} total;

typedef struct {
    ek_graph *copy;
    total totals[];
} state;

static ek_status setup(ek_instance *self, const ek_graph *graph) {
    const inputs *in = self->inputs;
    int32_t size = in->inner->changes.n_stats;
    state *own = self->state = calloc(1, sizeof *own + size * sizeof(total));
    if (!own) return EK_NO_MEMORY;
    for (int32_t k = 0; k < size; k++) own->totals[k].value = in->empty[k];
    own->copy = graph->services->new_graph(graph->n, graph->directed, graph->mode);
    return own->copy ? ek_setup(in->inner, own->copy) : EK_NO_MEMORY;
}

static void teardown(ek_instance *self) {
    free_own(((state *)self->state)->copy);
    free(self->state);
}

/* A sum that returns to zero leaves rounding behind, which a logarithm would magnify. */
static double after(const total *t, double step) {
    double value = t->value + step;
    return fabs(value) < 1e-11 * t->largest ? 0 : value;
}

static ek_status toggled(ek_instance *self, const ek_graph *graph, ek_node tail, ek_node head,
                         int added) {
    ek_instance *inner = ((const inputs *)self->inputs)->inner;
    state *own = self->state;
    if (added) TRY(evaluate_on(inner, own->copy, tail, head));
    if (!added) TRY(toggle_on(inner, own->copy, tail, head, 0));
    if (!added) TRY(evaluate_on(inner, own->copy, tail, head));
    for (int32_t k = 0; k < inner->changes.count; k++) {
        total *t = own->totals + inner->changes.stat[k];
        t->largest = fmax(t->largest, fabs(t->value));
        t->value = after(t, added ? inner->changes.value[k] : -inner->changes.value[k]);
    }
    return added ? toggle_on(inner, own->copy, tail, head, 1) : EK_OK;
}

static double single(const inputs *in, double x) {
    return in->function == EXP ? exp(x) : x == 0 ? in->log0 : log(x);
}

static double product_change(const inputs *in, const total *totals, int32_t row) {
    double old = 1, new = 1;
    for (int64_t e = in->start[row]; e < in->start[row + 1]; e++) {
        const total *t = totals + in->stat[e];
        old *= pow(t->value, in->power[e]);
        new *= pow(after(t, t->step), in->power[e]);
    }
    return new - old;
}

static ek_status add_finite(ek_instance *self, ek_changes *out, int32_t stat, double change) {
    if (change != 0) ek_add(out, stat, change);
    if (isfinite(change)) return EK_OK;
    self->message = "this is not a finite number on some graphs. Logarithms and roots need "
                    "statistics that are never negative, and exponentials small ones";
    return EK_FAILED;
}

static ek_status change(ek_instance *self, const ek_graph *graph, ek_node tail, ek_node head,
                        ek_changes *out) {
    const inputs *in = self->inputs;
    const ek_changes *inner = &in->inner->changes;
    state *own = self->state;
    TRY(evaluate_on(in->inner, own->copy, tail, head));
    for (int32_t k = 0; k < inner->count; k++) {
        total *t = own->totals + inner->stat[k];
        if (in->function == PRODUCT) t->step = inner->value[k];
        else TRY(add_finite(self, out, inner->stat[k],
                            single(in, after(t, inner->value[k])) - single(in, t->value)));
    }
    if (in->function != PRODUCT) return EK_OK;
    for (int32_t row = 0; row < out->n_stats; row++)
        TRY(add_finite(self, out, row, product_change(in, own->totals, row)));
    for (int32_t k = 0; k < inner->count; k++) own->totals[inner->stat[k]].step = 0;
    return EK_OK;
}

EK_EXPORT const ek_kernel function_of_term = {
    .abi = EK_ABI,
    .inputs = "term inner, double[] empty, int function, double log0, int64[] start, int32[] stat, "
              "double[] power",
    .setup = setup, .toggled = toggled, .teardown = teardown, .change = change};
