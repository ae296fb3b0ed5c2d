/* Whether to toggle one dyad that the pass along a row has stopped at. */
#ifndef EK_OFFER_H
#define EK_OFFER_H

#include <math.h>

#include "chain.h"

/* The odds above which a tie is added, or below whose inverse it is dropped, for a uniform `draw`.
 * P(add) = odds / (max(1, odds) + heat_bath * min(1, odds)), but for an absent tie `draw` is
 * already below its `chance`, and so drops are held back to match. */
static inline double odds_to_beat(double draw, double chance, int present, double heat_bath) {
    double below_even = draw / (1 - heat_bath * draw), above_even = heat_bath * draw / (1 - draw);
    double odds = below_even > above_even ? below_even : above_even, held = present * draw / chance;
    return odds > held ? odds : held;
}

/* Whether x > log(y). A double's bits are its logarithm to within 0.03, which nearly always tells. */
static inline int exceeds_log(double x, double y) {
    int64_t bits;
    memcpy(&bits, &y, sizeof bits);
    double excess = x - ((double)bits * 0x1p-52 - (1023 - 0.043)) * 0.6931471805599453;
    return fabs(excess) > 0.031 ? excess > 0 : x > log(y);
}

/* `chance` is that of stopping at the dyad while it has no tie. */
static inline ek_status offer(ek_chain *chain, ek_node tail, ek_node head, int32_t row, int setting,
                              double chance) {
    visit_rates *visits = &chain->visits;
    int present = chain->graph->relation[head] & EK_OUT, step = 1 - 2 * present;
    int blocked = breaks_bounds(&chain->slack, tail, head, step);
    if (visits->tuning && !present) learn_blocking(visits, blocked);
    if (blocked) return EK_OK;

    double scales[] = {chance, 1}, draw = (ek_random(&chain->rng) + 0x1p-55) * scales[present], log_odds;
    double bar = odds_to_beat(draw, chance, present, chain->plan->mix.heat_bath);
    int lifted = present & !chain->reads_with_tie;
    if (lifted) TRY(flip(chain, tail, head, 0));
    TRY(evaluate(chain, tail, head, row, &log_odds));
    chain->tally.evaluated++;
    if (visits->tuning) {
        if (!present) learn_boost(visits, setting, row, exp(log_odds));
        visits->has_stuck_tie[tail] |= present && log_odds > STUCK_LOG_ODDS;
    }
    if (!exceeds_log(step * log_odds, bar)) return lifted ? flip(chain, tail, head, 1) : EK_OK;

    if (!lifted) TRY(flip(chain, tail, head, !present));
    if (chain->has_veto) {
        ek_move move;
        int refuse;
        start_move(&move);
        ek_push_toggle(&move, tail, head);
        TRY(ask_vetoes(chain, &move, &refuse));
        if (refuse) return flip(chain, tail, head, present);
    }
    step_bounds(&chain->slack, tail, head, step);
    record(chain, row, step, chain->stats);
    chain->tally.accepted++;
    return EK_OK;
}

#endif
