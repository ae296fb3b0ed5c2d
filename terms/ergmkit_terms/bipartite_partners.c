/* Functions of the shared partners of pairs within one mode.
 *
 * Only pairs with the same level count. Partners are counted apart for each of their own levels,
 * and `first` is a table of the pair's level by the partner's. */
#include "kernel.h"

typedef struct {
    steps table;
    int64_t ends, n_partner_levels;
    const int32_t *pair_level, *partner_level, *first;
} inputs;

CHANGE(change) {
    const inputs *in = self->inputs;
    ek_node end = in->ends == EK_OUT ? tail : head, partner = in->ends == EK_OUT ? head : tail;
    int32_t level = in->pair_level[end], kind = in->partner_level[partner];
    if (level < 0 || kind < 0) return EK_OK;
    int32_t first = in->first[level * in->n_partner_levels + kind];

    ek_nodes own = ek_all_neighbors(graph, end), others = ek_all_neighbors(graph, partner);
    for (int32_t k = 0; k < own.count; k++)
        graph->scratch[own.ids[k]] = own.ids[k] != partner && in->partner_level[own.ids[k]] == kind;
    for (int32_t k = 0; k < others.count; k++) {
        ek_node other = others.ids[k];
        if (other == end || in->pair_level[other] != level) continue;
        int32_t shared = count_marked(ek_all_neighbors(graph, other), graph->scratch, 1);
        add_step(&in->table, shared, first, 1, out);
    }
    unmark(graph, end);
    return EK_OK;
}

TERM(mode_partners,
     .inputs = STEPS ", int ends, int n_partner_levels, int32[] pair_level, "
                     "int32[] partner_level, int32[] first",
     .change = change);
