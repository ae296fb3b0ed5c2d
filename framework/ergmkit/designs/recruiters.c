/* The snowball constraint's move: give a node another recruiter in the wave before its own.
 *
 * Most nodes have just one, and the engine's swaps seldom find a head in so small a part of the
 * graph. The move keeps the node's number of recruiters, so it is its own reverse. */
#include "ergmkit.h"

/* A cell is one wave of one snowball. `members` lists the nodes of cell c from `first[c]` up to
 * `first[c + 1]`. The recruiters of a node in cell c are in cell c - 1. */
typedef struct {
    int64_t n_recruits;
    const int32_t *recruits, *cell, *first, *members;
} inputs;

static ek_status propose(ek_instance *self, const ek_graph *graph, ek_rng *rng, ek_move *move) {
    const inputs *in = self->inputs;
    ek_node node = in->recruits[ek_random_below(rng, (int32_t)in->n_recruits)], old = -1;
    int32_t before = in->cell[node] - 1, found = 0;
    ek_nodes tails = ek_neighbors(graph, node, EK_IN);
    for (int32_t k = 0; k < tails.count; k++)
        if (in->cell[tails.ids[k]] == before && (!found++ || !ek_random_below(rng, found)))
            old = tails.ids[k];
    if (old < 0) return EK_OK;
    int32_t first = in->first[before];
    ek_node next = in->members[first + ek_random_below(rng, in->first[before + 1] - first)];
    if (ek_has_tie(graph, next, node)) return EK_OK;
    ek_push_toggle(move, old, node);
    ek_push_toggle(move, next, node);
    return EK_OK;
}

EK_EXPORT const ek_kernel change_recruiter = {
    .abi = EK_ABI,
    .inputs = "int n_recruits, int32[] recruits, int32[] cell, int32[] first, int32[] members",
    .propose = propose,
};
