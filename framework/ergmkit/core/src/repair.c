/* A feasible start, by local search: mend each broken bound with the toggle that breaks least. */
#include "chain.h"

static int is_member(const ek_bounds *bounds, ek_node node, int32_t group) {
    for (int32_t k = bounds->group_start[node]; k < bounds->group_start[node + 1]; k++)
        if (bounds->groups[k] == group) return 1;
    return 0;
}

/* How many bounds a toggle would break or worsen. */
static int32_t harm_of(const ek_chain *chain, ek_node tail, ek_node head, int32_t step) {
    int32_t harm = 0;
    FOR_CELLS_OF_TIE(&chain->slack, tail, head, harm += (step > 0 ? cell->under_high : cell->over_low) <= 0);
    return harm;
}

static ek_status mend(ek_chain *chain, const ek_bounds *bounds, ek_node node, int32_t group,
                      int32_t step) {
    const ek_plan *plan = chain->plan;
    int is_head = plan->mode ? plan->mode[node] : plan->directed && bounds->incoming;
    ek_node first = ek_random_below(&chain->rng, plan->n), best_tail = -1, best_head = -1;
    double least = 0;
    for (int32_t k = 0; k < plan->n && (best_tail < 0 || least > 0); k++) {
        ek_node other = (ek_node)(((int64_t)first + k) % plan->n);
        ek_node tail = is_head ? other : node, head = is_head ? node : other;
        if (!is_member(bounds, other, group) || !is_dyad(plan, tail, head) ||
            !is_free(plan, tail, head) || ek_has_tie(chain->graph, tail, head) != (step < 0) ||
            (bounds->scope && !dyads_contain(bounds->scope, node, other)))
            continue;
        /* Noise lets the search leave a dead end, but a harmless toggle always wins. */
        double harm = harm_of(chain, tail, head, step) * (0.01 + ek_random(&chain->rng));
        if (best_tail >= 0 && harm >= least) continue;
        int refuse;
        TRY(vetoes_toggle(chain, tail, head, &refuse));
        if (!refuse) best_tail = tail, best_head = head, least = harm;
    }
    return best_tail < 0 ? EK_OK : force_toggle(chain, best_tail, best_head);
}

ek_status ek_chain_repair(ek_chain *chain, int64_t *broken) {
    const ek_plan *plan = chain->plan;
    const slack *cell = chain->slack.cells;
    *broken = 0;
    for (int32_t b = 0; b < plan->n_bounds; b++) {
        const ek_bounds *bounds = plan->bounds + b;
        for (ek_node node = 0; node < plan->n; node++)
            for (int32_t group = 0; group < bounds->n_groups; group++, cell++) {
                int32_t step = (cell->over_low < 0) - (cell->under_high < 0);
                if (!step) continue;
                ++*broken;
                TRY(mend(chain, bounds, node, group, step));
            }
    }
    return EK_OK;
}
