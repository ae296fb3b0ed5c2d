/* Stars counted by the levels of their centres and leaves. A level of -1 is not counted. */
#include "kernel.h"

typedef struct {
    int64_t ends, n_leaf_levels;
    const int32_t *centre_level, *leaf_level, *first;
    steps table;
} inputs;

#define LEVELS \
    "int ends, int n_leaf_levels, int32[] centre_level, int32[] leaf_level, int32[] first"

/* The place of (centre, leaf) in a table of their levels, or -1. */
static inline int64_t cell_of(const inputs *in, ek_node centre, ek_node leaf) {
    int32_t row = in->centre_level[centre], column = in->leaf_level[leaf];
    return row < 0 || column < 0 ? -1 : row * in->n_leaf_levels + column;
}

static void add_leaf(const inputs *in, ek_nodes others, ek_node centre, ek_node leaf,
                     ek_changes *out) {
    int64_t cell = cell_of(in, centre, leaf), alike = 0;
    if (cell < 0) return;
    for (int32_t k = 0; k < others.count; k++)
        alike += others.ids[k] != leaf && in->leaf_level[others.ids[k]] == in->leaf_level[leaf];
    add_step(&in->table, alike, in->first[cell], 1, out);
}

/* A function of how many neighbours a centre has in each level. */
CHANGE(count_alike) {
    const inputs *in = self->inputs;
    if (in->ends == EK_OUT) {
        add_leaf(in, ek_neighbors(graph, tail, EK_OUT), tail, head, out);
    } else if (in->ends == EK_IN) {
        add_leaf(in, ek_neighbors(graph, head, EK_IN), head, tail, out);
    } else if (!graph->directed || !(graph->relation[head] & EK_IN)) {
        add_leaf(in, ek_all_neighbors(graph, tail), tail, head, out);
        add_leaf(in, ek_all_neighbors(graph, head), head, tail, out);
    }
    return EK_OK;
}

TERM(level_stars, .inputs = LEVELS ", " STEPS, .change = count_alike);

/* Bipartite two-stars. `first` is centre level × leaf level × leaf level; no table is read. */
CHANGE(count_two_stars) {
    const inputs *in = self->inputs;
    ek_node centre = in->ends == EK_OUT ? tail : head, leaf = in->ends == EK_OUT ? head : tail;
    int64_t cell = cell_of(in, centre, leaf);
    ek_nodes others = ek_all_neighbors(graph, centre);
    for (int32_t k = 0; cell >= 0 && k < others.count; k++) {
        int32_t level = in->leaf_level[others.ids[k]];
        if (others.ids[k] != leaf && level >= 0)
            ek_add(out, in->first[cell * in->n_leaf_levels + level], 1);
    }
    return EK_OK;
}

TERM(two_stars, .inputs = LEVELS, .change = count_two_stars);
