/* A function of x[tail] - x[head]. A tie with an unknown end adds 1 to statistic 1, if any. */
#include <math.h>

#include "kernel.h"

typedef struct {
    const double *x;
    double positive, negative; /* factors for differences of each sign */
    double power, below;       /* power 0 gives the sign; with `below` > 0, count smaller values */
    int64_t by_position;       /* take the node that comes first as the tail */
} inputs;

CHANGE(change) {
    const inputs *in = self->inputs;
    double gap = in->x[tail] - in->x[head];
    if (isnan(gap)) {
        ek_add(out, 1, 1);
        return EK_OK;
    }
    if (in->by_position && tail > head) gap = -gap;
    gap *= gap > 0 ? in->positive : in->negative;
    if (in->below > 0)
        ek_add(out, 0, gap < in->below);
    else if (in->power == 0)
        ek_add(out, 0, (gap > 0) - (gap < 0));
    else
        ek_add(out, 0, in->power == 1 ? gap : pow(gap, in->power));
    return EK_OK;
}

TERM(difference,
     .inputs = "double[] x, double positive, double negative, double power, double below, "
               "int by_position",
     .change = change);
