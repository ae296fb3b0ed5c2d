/* The main move: pass along one sender's row in order and offer each dyad a toggle.
 *
 * A tie is always looked at; an absent one with a chance that depends on the rest of the graph but
 * not on the dyad itself. Each look so leaves the distribution unchanged, with no proposal ratio to
 * compute. The queue merely skips the dyads whose chance is nil. */
#include <math.h>

#include "chain.h"

#ifdef _MSC_VER
#include <intrin.h>
static inline int lowest_bit(uint64_t word) {
    unsigned long index;
    _BitScanForward64(&index, word);
    return (int)index;
}
#else
static inline int lowest_bit(uint64_t word) { return __builtin_ctzll(word); }
#endif

enum { ARRIVED = 1, WALK = 2 }; /* chain->walks[head] = WALK * walks + ARRIVED */

static inline void enqueue(ek_chain *chain, ek_node head, uint64_t really) {
    chain->queue[head >> 6] |= really << (head & 63);
    chain->queue_summary[head >> 12] |= really << (head >> 6 & 63);
}

/* Count `step` more walks through `via` to each of its neighbours that comes after `passed`. */
static inline void spread_walks(ek_chain *chain, ek_node via, int32_t step, ek_node passed) {
    if (!chain->plan->closure || !passes_walks(chain->graph, via)) return;
    ek_nodes ends = ek_all_neighbors(chain->graph, via);
    for (int32_t k = 0; k < ends.count; k++) {
        int ahead = ends.ids[k] > passed;
        chain->walks[ends.ids[k]] += ahead * step * WALK;
        enqueue(chain, ends.ids[k], ahead);
    }
}

static inline void arrive(ek_chain *chain, ek_node head) {
    chain->walks[head] |= ARRIVED;
    enqueue(chain, head, 1);
}

static void queue_far_heads(ek_chain *chain, ek_node tail) {
    const ek_plan *plan = chain->plan;
    const double *ends = far_ends(&chain->visits, plan, tail);
    double total = ends[plan->n_classes - 1];
    int32_t count = candidate_count(plan, tail);
    if (count < 8 + 6 * total) { /* the same chances, but cheaper for a short or dense row */
        for (int32_t k = 0; k < count; k++) {
            ek_node head = candidate(plan, tail, count, k);
            if (ek_random(&chain->rng) < chain->visits.far_chance[row_of(chain, tail, head)])
                arrive(chain, head);
        }
        return;
    }
    for (double position = 0; (position -= log(1 - ek_random(&chain->rng))) < total;)
        arrive(chain, far_head(ends, plan, position));
}

/* Offer a toggle. An absent tie is here because `draw`, a uniform, fell below its `chance`. */
static inline ek_status offer(ek_chain *chain, ek_node tail, ek_node head, int32_t row, int setting,
                              double chance, double draw) {
    const ek_plan *plan = chain->plan;
    visit_rates *visits = &chain->visits;
    int relation = chain->graph->relation[head], present = relation & EK_OUT, step = 1 - 2 * present;
    if (head == tail || !is_free(plan, tail, head)) return EK_OK;
    int blocked = step_bounds(plan, chain->counts, tail, head, step, 0) != 0;
    if (visits->tuning) visits->blocked += 0.002 * (blocked - visits->blocked);
    if (blocked) return EK_OK;

    int lifted = present & !chain->reads_with_tie;
    double log_odds;
    if (lifted) TRY(flip(chain, tail, head, 0));
    TRY(evaluate(chain, tail, head, row, &log_odds));
    chain->tally.evaluated++;
    double odds = exp(log_odds < -200 ? -200 : log_odds > 200 ? 200 : log_odds);
    if (visits->tuning && !present) learn_boost(visits, setting, row, odds);

    /* P(add) = flow and P(drop) = flow / odds, where flow = min(chance, odds / norm). */
    double norm = odds > 1 ? odds + plan->mix.heat_bath : 1 + plan->mix.heat_bath * odds;
    double scaled = present ? draw * odds : draw;
    if (!((scaled < chance) & (scaled * norm < odds))) return lifted ? flip(chain, tail, head, 1) : EK_OK;

    if (!lifted) TRY(flip(chain, tail, head, !present));
    if (chain->has_veto) {
        ek_move move;
        int refuse;
        start_move(&move);
        ek_push_toggle(&move, tail, head);
        TRY(ask_vetoes(chain, &move, &refuse));
        if (refuse) return flip(chain, tail, head, present);
    }
    step_bounds(plan, chain->counts, tail, head, step, 1);
    record(chain, row, step, chain->stats);
    chain->tally.accepted++;
    if (!relation || !chain->graph->relation[head]) spread_walks(chain, head, step, head);
    return EK_OK;
}

static inline ek_status pass_by(ek_chain *chain, ek_node tail, ek_node head, const int32_t *rows) {
    int32_t walks = chain->walks[head], row = rows[chain->plan->class_of[head]];
    int relation = chain->graph->relation[head];
    int setting = setting_of(walks / WALK, relation >> 1 & chain->plan->directed);
    double draw = ek_random(&chain->rng), chance;
    chain->walks[head] = 0;
    if (setting == FAR) {
        chance = chain->visits.far_chance[row];
        if (!relation) draw = walks & ARRIVED ? draw * chance : 1;
    } else {
        chance = near_chance(&chain->visits, setting, row);
    }
    if (!((draw < chance) | (relation & EK_OUT))) return EK_OK;
    return offer(chain, tail, head, row, setting, chance, draw);
}

ek_status toggle_row(ek_chain *chain, ek_node tail) {
    const int32_t *rows = table_rows(&chain->table, chain->plan, tail);
    graph_focus(chain->graph, tail);
    ek_nodes neighbors = ek_all_neighbors(chain->graph, tail);
    for (int32_t k = 0; k < neighbors.count; k++) {
        enqueue(chain, neighbors.ids[k], 1);
        spread_walks(chain, neighbors.ids[k], 1, -1);
    }
    queue_far_heads(chain, tail);

    for (int32_t block = 0; block <= chain->plan->n >> 12; block++)
        for (uint64_t *words = chain->queue_summary + block; *words; *words &= *words - 1) {
            int32_t word = block << 6 | lowest_bit(*words);
            for (uint64_t *heads = chain->queue + word; *heads; *heads &= *heads - 1)
                TRY(pass_by(chain, tail, word << 6 | lowest_bit(*heads), rows));
        }
    return EK_OK;
}
