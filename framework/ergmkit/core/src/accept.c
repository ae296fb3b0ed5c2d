/* The Metropolis-Hastings rule for any move that is given as a list of toggles. */
#include <math.h>

#include "chain.h"

/* Whether the toggles are distinct free dyads. Puts bipartite tails in mode 0. */
static int is_well_formed(const ek_plan *plan, ek_move *move) {
    if (move->count < 1 || move->count > EK_MAX_TOGGLES) return 0;
    for (int32_t k = 0; k < move->count; k++) {
        ek_node tail = move->tail[k], head = move->head[k];
        if (!is_dyad(plan, tail, head) || !is_free(plan, tail, head)) return 0;
        for (int32_t e = 0; e < k; e++)
            if ((move->tail[e] == tail && move->head[e] == head) ||
                (!plan->directed && move->tail[e] == head && move->head[e] == tail))
                return 0;
        if (plan->mode && plan->mode[tail]) move->tail[k] = head, move->head[k] = tail;
    }
    return 1;
}

static void step_all(ek_chain *chain, const ek_move *move, const int32_t *steps, int32_t sign) {
    for (int32_t k = 0; k < move->count; k++)
        step_bounds(&chain->slack, move->tail[k], move->head[k], sign * steps[k]);
}

static int has_broken_bounds(const ek_chain *chain, const ek_move *move) {
    for (int32_t k = 0; k < move->count; k++)
        if (breaks_bounds(&chain->slack, move->tail[k], move->head[k], 0)) return 1;
    return 0;
}

static void hold_changes(ek_chain *chain, int32_t row, double sign) {
    const table_entry *entries = table_entries(&chain->table, row);
    for (int32_t k = 0; k < chain->table.width; k++)
        ek_add(&chain->pending, entries[k].stat, sign * entries[k].value);
    for (const direct_term *term = chain->direct; term < chain->direct + chain->n_direct; term++) {
        const ek_changes *changes = &term->instance->changes;
        for (int32_t k = 0; k < changes->count; k++)
            ek_add(&chain->pending, term->first_stat + changes->stat[k], sign * changes->value[k]);
    }
}

/* Flip a dyad and leave its terms evaluated. */
static ek_status flip_evaluated(ek_chain *chain, ek_node tail, ek_node head, int32_t step) {
    double unused;
    graph_focus(chain->graph, tail);
    if (step < 0) TRY(flip(chain, tail, head, 0));
    TRY(evaluate(chain, tail, head, row_of(chain, tail, head), &unused));
    return step > 0 ? flip(chain, tail, head, 1) : EK_OK;
}

static ek_status judge(ek_chain *chain, const ek_move *move, const int32_t *steps, int *refuse) {
    ek_changes *pending = &chain->pending;
    pending->count = 0;
    for (int32_t k = 0; k < move->count; k++) {
        TRY(flip_evaluated(chain, move->tail[k], move->head[k], steps[k]));
        hold_changes(chain, row_of(chain, move->tail[k], move->head[k]), steps[k]);
    }
    chain->tally.evaluated++;
    double log_ratio = move->log_ratio;
    for (int32_t k = 0; k < pending->count; k++)
        log_ratio += chain->eta[pending->stat[k]] * pending->value[k];
    /* Always leave some chance of staying, or a move that is its own reverse would cycle. */
    *refuse = !(ek_random(&chain->rng) * (fmax(exp(-log_ratio), 1) +
                                          chain->plan->mix.heat_bath * fmin(exp(-log_ratio), 1)) < 1);
    return *refuse ? EK_OK : ask_vetoes(chain, move, refuse);
}

ek_status try_move(ek_chain *chain, ek_move *move) {
    if (!is_well_formed(chain->plan, move)) return EK_OK;
    int32_t steps[EK_MAX_TOGGLES];
    for (int32_t k = 0; k < move->count; k++)
        steps[k] = 1 - 2 * ek_has_tie(chain->graph, move->tail[k], move->head[k]);
    step_all(chain, move, steps, 1);
    if (!has_broken_bounds(chain, move)) {
        int refuse;
        TRY(judge(chain, move, steps, &refuse));
        if (!refuse) {
            for (int32_t k = 0; k < chain->pending.count; k++)
                chain->stats[chain->pending.stat[k]] += chain->pending.value[k];
            chain->tally.accepted++;
            return EK_OK;
        }
        for (int32_t k = move->count; k--;) TRY(flip(chain, move->tail[k], move->head[k], steps[k] < 0));
    }
    step_all(chain, move, steps, -1);
    return EK_OK;
}

ek_status force_toggle(ek_chain *chain, ek_node tail, ek_node head) {
    int32_t step = 1 - 2 * ek_has_tie(chain->graph, tail, head);
    TRY(flip_evaluated(chain, tail, head, step));
    step_bounds(&chain->slack, tail, head, step);
    record(chain, row_of(chain, tail, head), step, chain->stats);
    return EK_OK;
}

ek_status vetoes_toggle(ek_chain *chain, ek_node tail, ek_node head, int *refuse) {
    *refuse = 0;
    if (!chain->has_veto) return EK_OK;
    int present = ek_has_tie(chain->graph, tail, head);
    ek_move move;
    start_move(&move);
    ek_push_toggle(&move, tail, head);
    TRY(flip(chain, tail, head, !present));
    TRY(ask_vetoes(chain, &move, refuse));
    return flip(chain, tail, head, present);
}
