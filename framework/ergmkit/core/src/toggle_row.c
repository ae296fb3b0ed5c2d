/* The main move: pass along one sender's row in order and offer each dyad a toggle.
 *
 * A tie is always looked at; an absent one with a chance that depends on the rest of the graph but
 * not on the dyad itself. Each look so leaves the distribution unchanged, with no proposal ratio to
 * compute. The queue merely skips the dyads whose chance is nil. */
#include <math.h>

#include "chain.h"

enum { ARRIVED = 1, WALK = 2 }; /* chain->walks[head] = WALK * walks + ARRIVED */

/* The queue has a bit for each head, and its summary a bit for each of its words in use. */
static inline void enqueue(ek_chain *chain, ek_node head) {
    chain->queue[head >> 6] |= (uint64_t)1 << (head & 63);
    chain->queue_summary[head >> 12] |= (uint64_t)1 << (head >> 6 & 63);
}

/* Count `step` more walks through `via` to each of its neighbours that comes after `passed`. */
static inline void spread_walks(ek_chain *chain, ek_node via, int32_t step, ek_node passed) {
    if (!chain->plan->closure || !passes_walks(chain->graph, via)) return;
    ek_nodes ends = ek_all_neighbors(chain->graph, via);
    uint64_t *queue = chain->queue, *summary = chain->queue_summary, first_words = 0;
    int32_t *walks = chain->walks, one_block = chain->plan->n <= 4096;
    for (int32_t k = 0; k < ends.count; k++) {
        ek_node end = ends.ids[k];
        uint64_t ahead = end > passed, word_bit = ahead << (end >> 6 & 63);
        walks[end] += (int32_t)ahead * step * WALK;
        queue[end >> 6] |= ahead << (end & 63);
        if (one_block) /* in a register, for updates of one word of memory wait on each other */
            first_words |= word_bit;
        else
            summary[end >> 12] |= word_bit;
    }
    *summary |= first_words;
}

static inline void arrive(ek_chain *chain, ek_node head) {
    fetch_neighbors(chain->graph, head);
    chain->walks[head] |= ARRIVED;
    enqueue(chain, head);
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

/* The log odds above which a tie is added, or below minus which it is dropped, for a uniform
 * `draw`. P(add) = odds / (max(1, odds) + heat_bath * min(1, odds)), but for an absent tie `draw`
 * is already below its `chance`, and so drops are held back to match. */
static inline double threshold(double draw, double chance, int present, double heat_bath) {
    double below_even = draw / (1 - heat_bath * draw), above_even = heat_bath * draw / (1 - draw);
    double odds = below_even > above_even ? below_even : above_even, held = present * draw / chance;
    return log(odds > held ? odds : held);
}

static inline ek_status offer(ek_chain *chain, ek_node tail, ek_node head, int32_t row, int setting) {
    const ek_plan *plan = chain->plan;
    visit_rates *visits = &chain->visits;
    int relation = chain->graph->relation[head], present = relation & EK_OUT, step = 1 - 2 * present;
    if (head == tail || !is_free(plan, tail, head)) return EK_OK;
    int blocked = step_bounds(plan, chain->counts, tail, head, step, 0) != 0;
    if (visits->tuning && !present) learn_blocking(visits, blocked);
    if (blocked) return EK_OK;

    double chances[] = {near_chance(visits, setting, row), visits->far_chance[row]};
    double chance = chances[setting == FAR], scales[] = {chance, 1}, log_odds;
    double draw = (ek_random(&chain->rng) + 0x1p-55) * scales[present];
    double bar = threshold(draw, chance, present, plan->mix.heat_bath);
    int lifted = present & !chain->reads_with_tie;
    if (lifted) TRY(flip(chain, tail, head, 0));
    TRY(evaluate(chain, tail, head, row, &log_odds));
    chain->tally.evaluated++;
    if (visits->tuning) {
        if (!present) learn_boost(visits, setting, row, exp(log_odds));
        visits->has_stuck_tie[tail] |= present && log_odds > STUCK_LOG_ODDS;
    }
    if (!(step * log_odds > bar)) return lifted ? flip(chain, tail, head, 1) : EK_OK;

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

/* Empty one block of the queue up to the next head to visit, or return -1. One uniform serves the
 * whole stretch: the visit falls where the chance of having passed every head drops below it. */
static inline ek_node next_visit(ek_chain *chain, int32_t block, const int32_t *rows, int *setting) {
    const visit_rates *visits = &chain->visits;
    const int32_t *class_of = chain->plan->class_of;
    const uint8_t *relation = chain->graph->relation;
    int32_t *walks = chain->walks, directed = chain->plan->directed;
    uint64_t *queue = chain->queue + ((size_t)block << 6), words = chain->queue_summary[block];
    double passing = 1, draw = ek_random(&chain->rng);
    ek_node head = -1;
    while (words && passing > draw) {
        int word = ek_lowest_bit(words);
        uint64_t heads = queue[word];
        head = block << 12 | word << 6 | ek_lowest_bit(heads);
        queue[word] = heads &= heads - 1;
        words &= words - !heads;

        *setting = setting_of(walks[head] >> 1, relation[head] >> 1 & directed);
        int is_far = *setting == FAR;
        int is_due = (relation[head] & EK_OUT) | (is_far & walks[head] & ARRIVED);
        double misses[] = {1 - near_chance(visits, *setting, rows[class_of[head]]), 1, 0, 0};
        passing *= misses[is_far | is_due << 1];
        walks[head] = 0;
    }
    chain->queue_summary[block] = words;
    return passing > draw ? -1 : head;
}

/* A dyad that a term singles out is treated as if many walks led to it. */
static void queue_notable_heads(ek_chain *chain, ek_node tail) {
    ek_nodes heads = dyads_flipped(chain->plan->notable, tail);
    for (int32_t k = 0; k < heads.count; k++) {
        chain->walks[heads.ids[k]] += MOST_WALKS * WALK;
        enqueue(chain, heads.ids[k]);
    }
}

ek_status toggle_row(ek_chain *chain, ek_node tail) {
    const int32_t *rows = table_rows(&chain->table, chain->plan, tail);
    graph_focus(chain->graph, tail);
    if (chain->visits.tuning) chain->visits.has_stuck_tie[tail] = 0;
    queue_far_heads(chain, tail);
    if (chain->plan->notable) queue_notable_heads(chain, tail);
    ek_nodes neighbors = ek_all_neighbors(chain->graph, tail);
    for (int32_t k = 0; k < neighbors.count; k++) {
        enqueue(chain, neighbors.ids[k]);
        spread_walks(chain, neighbors.ids[k], 1, -1);
    }

    for (int32_t block = 0; block <= chain->plan->n >> 12; block++)
        while (chain->queue_summary[block]) {
            int setting = FAR;
            ek_node head = next_visit(chain, block, rows, &setting);
            if (head >= 0) TRY(offer(chain, tail, head, rows[chain->plan->class_of[head]], setting));
        }
    return EK_OK;
}
