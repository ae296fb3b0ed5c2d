/* The range of x among the neighbours of each chosen end. Those without a value are passed over. */
#include <math.h>

#include "kernel.h"

typedef struct {
    int64_t ends;
    const double *x;
} inputs;

static double widening(const double *x, ek_nodes others, ek_node added) {
    double low = INFINITY, high = -INFINITY;
    for (int32_t k = 0; k < others.count; k++) {
        double value = x[others.ids[k]];
        if (others.ids[k] == added) continue;
        if (value < low) low = value;
        if (value > high) high = value;
    }
    if (low > high) return 0;
    return x[added] < low ? low - x[added] : x[added] > high ? x[added] - high : 0;
}

CHANGE(change) {
    const inputs *in = self->inputs;
    if (in->ends & EK_OUT) ek_add(out, 0, widening(in->x, ek_neighbors(graph, tail, EK_OUT), head));
    if (in->ends & EK_IN) ek_add(out, 0, widening(in->x, ek_neighbors(graph, head, EK_IN), tail));
    return EK_OK;
}

TERM(neighbor_range, .inputs = "int ends, double[] x", .change = change);
