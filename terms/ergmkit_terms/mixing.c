/* A table of the tail's row by the head's column gives a statistic and what to add to it. */
#include "kernel.h"

typedef struct {
    int64_t n_columns, both_ways, is_weighted;
    const int32_t *row, *column, *stat;
    const double *weight;
} inputs;

static inline void add_cell(const inputs *in, ek_node from, ek_node to, ek_changes *out) {
    int64_t cell = in->row[from] * in->n_columns + in->column[to];
    ek_add(out, in->stat[cell], in->is_weighted ? in->weight[cell] : 1);
}

CHANGE(change) {
    const inputs *in = self->inputs;
    add_cell(in, tail, head, out);
    if (in->both_ways) add_cell(in, head, tail, out);
    return EK_OK;
}

TERM(mixing_table,
     .inputs = "int n_columns, int both_ways, int is_weighted, int32[] row, int32[] column, "
               "int32[] stat, double[] weight",
     .change = change);
