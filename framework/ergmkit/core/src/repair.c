/* A feasible start, by local search: mend each broken bound with the toggle that breaks least. */
#include "chain.h"

static int is_member(const ek_bounds *bounds, ek_node node, int32_t group) {
    for (int32_t k = bounds->group_start[node]; k < bounds->group_start[node + 1]; k++)
        if (bounds->groups[k] == group) return 1;
    return 0;
}

/* Bounds that a toggle would break or worsen, among those that it touches at one end. */
static int32_t harm_at_end(const ek_bounds *bounds, const int32_t *counts, ek_node node,
                           ek_node other, int32_t step) {
    if (bounds->scope && !dyads_contain(bounds->scope, node, other)) return 0;
    int32_t harm = 0;
    for (int32_t k = bounds->group_start[other]; k < bounds->group_start[other + 1]; k++) {
        size_t cell = (size_t)node * bounds->n_groups + bounds->groups[k];
        harm += step > 0 ? counts[cell] >= bounds->high[cell] : counts[cell] <= bounds->low[cell];
    }
    return harm;
}

static int32_t harm_of(const ek_chain *chain, ek_node tail, ek_node head, int32_t step) {
    const ek_plan *plan = chain->plan;
    int32_t harm = 0;
    for (int32_t b = 0; b < plan->n_bounds; b++) {
        const ek_bounds *bounds = plan->bounds + b;
        if (!plan->directed || !bounds->incoming)
            harm += harm_at_end(bounds, chain->counts[b], tail, head, step);
        if (!plan->directed || bounds->incoming)
            harm += harm_at_end(bounds, chain->counts[b], head, tail, step);
    }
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
    *broken = 0;
    for (int32_t b = 0; b < plan->n_bounds; b++) {
        const ek_bounds *bounds = plan->bounds + b;
        size_t cell = 0;
        for (ek_node node = 0; node < plan->n; node++)
            for (int32_t group = 0; group < bounds->n_groups; group++, cell++) {
                int32_t count = chain->counts[b][cell];
                int32_t step = (count < bounds->low[cell]) - (count > bounds->high[cell]);
                if (!step) continue;
                ++*broken;
                TRY(mend(chain, bounds, node, group, step));
            }
    }
    return EK_OK;
}
