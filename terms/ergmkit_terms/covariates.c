/* A number for each dyad, from a full matrix or from sorted lists of each row's entries. */
#include "kernel.h"

typedef struct {
    const double *cells;
} matrix_inputs;

CHANGE(look_up) {
    const matrix_inputs *in = self->inputs;
    ek_add(out, 0, in->cells[(size_t)tail * graph->n + head]);
    return EK_OK;
}

TERM(dyad_matrix, .inputs = "double[] cells", .change = look_up);

typedef struct {
    const int64_t *start;
    const int32_t *heads;
    const double *value;
    double shift; /* added for every dyad, listed or not */
} list_inputs;

CHANGE(search) {
    const list_inputs *in = self->inputs;
    int64_t low = in->start[tail], end = in->start[tail + 1], high = end;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (in->heads[middle] < head)
            low = middle + 1;
        else
            high = middle;
    }
    ek_add(out, 0, in->shift + (low < end && in->heads[low] == head ? in->value[low] : 0));
    return EK_OK;
}

TERM(dyad_list, .inputs = "int64[] start, int32[] heads, double[] value, double shift",
     .change = search);

/* A symmetric covariate, summed over mutual pairs, lone ties to a later node, and to an earlier. */
typedef struct {
    ek_instance *term;
} state_inputs;

CHANGE(weigh_states) {
    ek_instance *term = ((const state_inputs *)self->inputs)->term;
    ek_status status = ek_evaluate(term, graph, tail, head);
    double value = term->changes.value[0];
    int returned = graph->relation[head] & EK_IN;
    ek_add(out, returned ? 0 : tail < head ? 1 : 2, value);
    if (returned) ek_add(out, head < tail ? 1 : 2, -value);
    return status;
}

TERM(dyad_states, .inputs = "term term", .change = weigh_states);
