/* Move one of a sender's ties to another head, for rows whose bounds stop single toggles.
 *
 * With the tie lifted, heads are drawn in proportion to their visit rates. The rates then do not
 * depend on where the tie sits, so several Metropolis-Hastings tries can share them. */
#include <math.h>

#include "chain.h"

enum { TRIES = 6, MOST_LISTED = 256 };

typedef struct {
    ek_node tail;
    int32_t n_choices;  /* heads listed with their weights, in the chain's work space */
    double listed, far; /* the weight of those, and of the heads to be drawn by class */
} head_weights;

static double near_weight(const ek_chain *chain, ek_node tail, ek_node head) {
    int named_back = chain->graph->relation[head] >> 1 & chain->plan->directed;
    int setting = setting_of(&chain->visits, chain->notes.mark[head], named_back);
    return setting == FAR ? 0 : chance_of_luck(worst_luck(&chain->visits, row_of(chain, tail, head), setting));
}

static double far_weight(const ek_chain *chain, ek_node tail, ek_node head) {
    return chain->visits.far_rate[row_of(chain, tail, head)];
}

static int is_open(const ek_chain *chain, ek_node tail, ek_node head) {
    return is_dyad(chain->plan, tail, head) && !(chain->graph->relation[head] & EK_OUT) &&
           is_free(chain->plan, tail, head);
}

static head_weights weigh_heads(ek_chain *chain, ek_node tail) {
    const ek_plan *plan = chain->plan;
    head_weights weights = {tail, list_near_heads(chain), 0, 0};
    int32_t n_near = weights.n_choices, count = candidate_count(plan, tail);
    if (count <= MOST_LISTED && count < plan->n)
        for (int32_t k = 0; k < count; k++)
            chain->choices[weights.n_choices++] = candidate(plan, tail, count, k);
    else
        weights.far = far_ends(&chain->visits, plan, tail)[plan->n_classes - 1];
    for (int32_t k = 0; k < weights.n_choices; k++) {
        ek_node head = chain->choices[k];
        if (is_open(chain, tail, head))
            weights.listed += k < n_near ? near_weight(chain, tail, head) : far_weight(chain, tail, head);
        chain->choice_ends[k] = weights.listed;
    }
    return weights;
}

static ek_node draw_head(ek_chain *chain, const head_weights *weights) {
    double position = ek_random(&chain->rng) * (weights->listed + weights->far);
    if (position < weights->listed || weights->far == 0)
        return chain->choices[first_above(chain->choice_ends, weights->n_choices, position)];
    const double *ends = far_ends(&chain->visits, chain->plan, weights->tail);
    return far_head(ends, chain->plan, position - weights->listed);
}

/* The log of a head's odds over its weight. */
static ek_status merit_of(ek_chain *chain, ek_node tail, ek_node head, double *merit) {
    TRY(evaluate(chain, tail, head, row_of(chain, tail, head), merit));
    *merit -= log(near_weight(chain, tail, head) + far_weight(chain, tail, head));
    return EK_OK;
}

static int keeps_bounds(ek_chain *chain, ek_node tail, ek_node lifted, ek_node head) {
    step_bounds(&chain->slack, tail, head, 1);
    int broken = breaks_bounds(&chain->slack, tail, head, 0) | breaks_bounds(&chain->slack, tail, lifted, 0);
    step_bounds(&chain->slack, tail, head, -1);
    return !broken;
}

static ek_status choose_head(ek_chain *chain, ek_node tail, ek_node lifted, ek_node *chosen) {
    head_weights weights = weigh_heads(chain, tail);
    double merit, rival;
    TRY(merit_of(chain, tail, *chosen = lifted, &merit));
    for (int attempt = 0; attempt < TRIES; attempt++) {
        ek_node head = draw_head(chain, &weights);
        if (head == *chosen || !is_open(chain, tail, head) || !keeps_bounds(chain, tail, lifted, head))
            continue;
        TRY(merit_of(chain, tail, head, &rival));
        chain->tally.evaluated++;
        if (rival >= merit || ek_random(&chain->rng) < exp(rival - merit)) *chosen = head, merit = rival;
    }
    clear_notes(&chain->notes, chain->plan->n, &chain->rng);
    return EK_OK;
}

static ek_status record_tie(ek_chain *chain, ek_node tail, ek_node head, double sign) {
    double unused;
    TRY(evaluate(chain, tail, head, row_of(chain, tail, head), &unused));
    record(chain, row_of(chain, tail, head), sign, chain->stats);
    return EK_OK;
}

/* Whether a veto refuses the tie's new place. The graph lacks the tie, before and after. */
static ek_status vetoes_swap(ek_chain *chain, ek_node tail, ek_node from, ek_node to, int *refuse) {
    ek_move move;
    start_move(&move);
    ek_push_toggle(&move, tail, from);
    ek_push_toggle(&move, tail, to);
    TRY(flip(chain, tail, to, 1));
    TRY(ask_vetoes(chain, &move, refuse));
    return flip(chain, tail, to, 0);
}

ek_status swap_in_row(ek_chain *chain, ek_node tail) {
    ek_nodes heads = ek_neighbors(chain->graph, tail, EK_OUT);
    ek_node from = heads.ids[ek_random_below(&chain->rng, heads.count)], to;
    if (!is_free(chain->plan, tail, from)) return EK_OK;
    graph_focus(chain->graph, tail);
    TRY(flip(chain, tail, from, 0));
    step_bounds(&chain->slack, tail, from, -1);
    TRY(choose_head(chain, tail, from, &to));
    int refuse = 0;
    if (to != from && chain->has_veto) TRY(vetoes_swap(chain, tail, from, to, &refuse));
    if (refuse) to = from;
    if (to != from) {
        TRY(record_tie(chain, tail, from, -1));
        TRY(record_tie(chain, tail, to, 1));
        chain->tally.accepted++;
    }
    step_bounds(&chain->slack, tail, to, 1);
    return flip(chain, tail, to, 1);
}
