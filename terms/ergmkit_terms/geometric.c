/* A histogram of any length, folded into few statistics that keep every geometric sum of it.
 *
 * Counts up to `n_exact` keep their statistics. A larger count is spread over `n_knots` further
 * ones by the weights of polynomial interpolation in its logarithm (barycentric form). */
#include <math.h>

#include "kernel.h"

typedef struct {
    ek_instance *histogram; /* statistic k counts the value k + 1 */
    int64_t n_exact, n_knots;
    const double *log_knot, *knot_weight;
} inputs;

static void spread(const inputs *in, double at, double amount, ek_changes *out) {
    double total = 0;
    for (int32_t k = 0; k < in->n_knots; k++) {
        if (at == in->log_knot[k]) {
            ek_add(out, (int32_t)in->n_exact + k, amount);
            return;
        }
        total += in->knot_weight[k] / (at - in->log_knot[k]);
    }
    for (int32_t k = 0; k < in->n_knots; k++) {
        double share = in->knot_weight[k] / (at - in->log_knot[k]) / total;
        ek_add(out, (int32_t)in->n_exact + k, amount * share);
    }
}

CHANGE(change) {
    const inputs *in = self->inputs;
    ek_status status = ek_evaluate(in->histogram, graph, tail, head);
    const ek_changes *bins = &in->histogram->changes;
    for (int32_t k = 0; k < bins->count; k++) {
        if (bins->stat[k] < in->n_exact)
            ek_add(out, bins->stat[k], bins->value[k]);
        else
            spread(in, log(bins->stat[k] + 1.0), bins->value[k], out);
    }
    return status;
}

TERM(folded_histogram,
     .inputs = "term histogram, int n_exact, int n_knots, double[] log_knot, double[] knot_weight",
     .change = change);
