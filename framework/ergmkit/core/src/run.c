/* The schedule of moves. Draws fall at fixed places in it: never after a number of proposals that
 * depends on the graph, which would favour the graphs that take longer. */
#include <string.h>

#include "chain.h"

static inline double larger(double a, double b) { return a > b ? a : b; }

/* A whole number with the given mean. */
static inline int64_t about(ek_rng *rng, double mean) {
    return mean > 0 ? (int64_t)(mean + ek_random(rng)) : 0;
}

/* Swaps keep the out-degree, so their number may depend on it. */
static double swaps_for(const ek_chain *chain, ek_node tail) {
    const ek_mix *mix = &chain->plan->mix;
    const visit_rates *visits = &chain->visits;
    int32_t ties = ek_degree(chain->graph, tail, EK_OUT);
    double asked = chain->plan->pinned_row[tail] ? mix->pinned_swaps : 0;
    if (mix->swaps >= 0 || !ties) return ties * larger(asked, mix->swaps);
    /* A swap costs about as much as a whole row of toggles, so it pays only where they fail. */
    return ties * larger(larger(asked, 0.001), 2 * visits->blocked - 1) + visits->has_stuck_tie[tail];
}

static ek_status make_own_moves(ek_chain *chain, int64_t times) {
    for (int32_t k = 0; k < chain->plan->n_rules; k++) {
        ek_instance *rule = chain->rules[k];
        for (int64_t left = rule->kernel->propose ? times : 0; left--;) {
            ek_move move;
            start_move(&move);
            ek_status status = rule->kernel->propose(rule, chain->graph, &chain->rng, &move);
            for (int32_t t = 0; !status && t < move.count && t < EK_MAX_TOGGLES; t++)
                if ((uint32_t)move.tail[t] >= (uint32_t)chain->plan->n ||
                    (uint32_t)move.head[t] >= (uint32_t)chain->plan->n)
                    rule->message = "it proposed a node that does not exist", status = EK_FAILED;
            TRY(ek_note(rule, status, chain->graph, -1, -1));
            TRY(try_move(chain, &move));
        }
    }
    return EK_OK;
}

/* A large graph outgrows the caches, so ask early for what the coming rows will read. */
static void fetch_ahead(const ek_chain *chain) {
    const ek_graph *graph = chain->graph;
    const int32_t *coming = chain->plan->senders + chain->next_sender;
    if (graph->bits || chain->next_sender + 3 > chain->plan->n_senders) return;
    fetch_neighbors(graph, coming[2]);
    ek_nodes later = ek_all_neighbors(graph, coming[1]), next = ek_all_neighbors(graph, coming[0]);
    for (int32_t k = 0; k < later.count; k++) fetch_node(graph, later.ids[k]);
    for (int32_t k = 0; k < next.count; k++) fetch_neighbors(graph, next.ids[k]);
}

static ek_status update_next_row(ek_chain *chain) {
    const ek_plan *plan = chain->plan;
    ek_rng *rng = &chain->rng;
    ek_node tail = plan->senders[chain->next_sender++];
    if (chain->next_sender == plan->n_senders) chain->next_sender = 0;
    fetch_ahead(chain);
    if (chain->visits.tuning) visits_follow_boost(&chain->visits, plan, &chain->table);

    if (plan->mix.toggles) TRY(toggle_row(chain, tail));
    for (int64_t left = about(rng, swaps_for(chain, tail)); left--;) TRY(swap_in_row(chain, tail));
    for (int64_t left = about(rng, plan->mix.redraws); left--;) TRY(redraw_in_row(chain, tail));
    for (int64_t left = about(rng, plan->mix.rewires); left--;) TRY(rewire(chain));
    return plan->n_rules ? make_own_moves(chain, about(rng, plan->mix.own_moves)) : EK_OK;
}

static ek_status propose_once(ek_chain *chain) {
    const ek_plan *plan = chain->plan;
    ek_rng *rng = &chain->rng;
    if (plan->mix.own_moves > 0 && ek_random(rng) < 0.5) return make_own_moves(chain, 1);
    if (plan->mix.rewires > 0 && ek_random(rng) < 0.5) return rewire(chain);
    return redraw_in_row(chain, plan->senders[ek_random_below(rng, plan->n_senders)]);
}

/* Sums over the ties with signs that look random: they vary even where the statistics do not. */
static void write_probes(const ek_chain *chain, double *out) {
    int64_t sums[EK_PROBES] = {0};
    for (int32_t s = 0; s < chain->plan->n_senders; s++) {
        ek_node tail = chain->plan->senders[s];
        ek_nodes heads = ek_neighbors(chain->graph, tail, EK_OUT);
        for (int32_t k = 0; k < heads.count; k++) {
            uint64_t hash = ((uint64_t)tail << 32 | (uint32_t)heads.ids[k]) * 0x9e3779b97f4a7c15u;
            hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93u;
            for (int p = 0; p < EK_PROBES; p++) sums[p] += 2 * (int64_t)(hash >> (56 - 8 * p) & 255) - 255;
        }
    }
    for (int p = 0; p < EK_PROBES; p++) out[p] = (double)sums[p];
}

ek_status ek_chain_run(ek_chain *chain, int64_t draws, int64_t rows, int32_t singles, int probes,
                       double *out) {
    const ek_plan *plan = chain->plan;
    if (!plan->n_senders) rows = singles = 0;
    for (int64_t draw = 0; draw < draws; draw++) {
        for (int64_t k = 0; k < rows && chain->graph->n_ties <= chain->most_ties; k++)
            TRY(update_next_row(chain));
        for (int32_t k = 0; k < singles; k++) TRY(propose_once(chain));
        if (!out) continue;
        memcpy(out, chain->stats, plan->n_stats * sizeof *out);
        out += plan->n_stats;
        if (probes) write_probes(chain, out), out += EK_PROBES;
    }
    return EK_OK;
}

void ek_chain_weigh(ek_chain *chain, const double *eta) {
    memcpy(chain->eta, eta, chain->plan->n_stats * sizeof *eta);
    table_weigh(&chain->table, eta);
    if (!chain->visits.started) visits_refresh(&chain->visits, chain->plan, &chain->table);
}

void ek_chain_limit(ek_chain *chain, int64_t most_ties) { chain->most_ties = most_ties; }

void ek_chain_tune(ek_chain *chain, int on) {
    chain->visits.tuning = on;
    visits_refresh(&chain->visits, chain->plan, &chain->table);
}
