/* Drop some ties and add others at once. These moves are blind to the model, but they connect the
 * spaces that toggles and swaps cannot: exact counts in crossing groups, or at both ends of a tie. */
#include <math.h>

#include "chain.h"

enum { MOST_SLOTS = EK_MAX_TOGGLES / 2 };

/* Ties in the making. The first `drops` start as ties to drop, and the first `adds` end as ties to
 * add; the others start at random and are thrown away. The reverse move swaps the two roles. */
typedef struct {
    int32_t count, drops, adds;
    ek_node tail[MOST_SLOTS], head[MOST_SLOTS];
} slots;

static int32_t geometric(ek_rng *rng, int32_t most) {
    int32_t k = 0;
    for (uint64_t bits = ek_random_bits(rng); bits & 1 && k < most; bits >>= 1) k++;
    return k;
}

static void draw_shape(ek_rng *rng, slots *s) {
    s->count = s->drops = s->adds = 1 + geometric(rng, MOST_SLOTS - 1);
    *(ek_random_bits(rng) & 1 ? &s->drops : &s->adds) -= geometric(rng, s->count);
}

/* Give each slot that starts as a tie one of its tail's, at random. Fails if the tail has none. */
static int draw_drops(ek_chain *chain, slots *s, ek_move *move) {
    for (int32_t k = 0; k < s->drops; k++) {
        ek_nodes heads = ek_neighbors(chain->graph, s->tail[k], EK_OUT);
        if (!heads.count) return 0;
        s->head[k] = heads.ids[ek_random_below(&chain->rng, heads.count)];
        ek_push_toggle(move, s->tail[k], s->head[k]);
    }
    return 1;
}

static int32_t degree_after(const ek_graph *graph, const ek_move *move, int32_t drops, ek_node node) {
    int32_t degree = ek_degree(graph, node, EK_OUT);
    for (int32_t k = 0; k < move->count; k++)
        if (move->tail[k] == node || (!graph->directed && move->head[k] == node))
            degree += k < drops ? -1 : 1;
    return degree;
}

/* `n_heads` is how many heads a slot that starts at random could have had. */
static ek_status add_and_try(ek_chain *chain, const slots *s, ek_move *move, int32_t n_heads) {
    for (int32_t k = 0; k < s->adds; k++) {
        if (ek_has_tie(chain->graph, s->tail[k], s->head[k])) return EK_OK;
        ek_push_toggle(move, s->tail[k], s->head[k]);
    }
    double ratio = 1;
    for (int32_t k = 0; k < s->count; k++) {
        ratio *= k < s->drops ? ek_degree(chain->graph, move->tail[k], EK_OUT) : n_heads;
        int32_t choices = k < s->adds ? degree_after(chain->graph, move, s->drops, s->tail[k]) : n_heads;
        if (choices < 1) return EK_OK; /* a tie was picked twice */
        ratio /= choices;
    }
    move->log_ratio = log(ratio);
    return try_move(chain, move);
}

ek_status redraw_in_row(ek_chain *chain, ek_node tail) {
    int32_t n_heads = candidate_count(chain->plan, tail);
    slots s;
    ek_move move;
    start_move(&move);
    draw_shape(&chain->rng, &s);
    for (int32_t k = 0; k < s.count; k++) s.tail[k] = tail;
    if (!draw_drops(chain, &s, &move)) return EK_OK;
    for (int32_t k = 0; k < s.adds; k++)
        s.head[k] = candidate(chain->plan, tail, n_heads, ek_random_below(&chain->rng, n_heads));
    return add_and_try(chain, &s, &move, n_heads);
}

/* Pass the heads round among ties from anywhere, now and then replacing an end at random. */
ek_status rewire(ek_chain *chain) {
    const ek_plan *plan = chain->plan;
    ek_rng *rng = &chain->rng;
    slots s;
    ek_move move;
    start_move(&move);
    draw_shape(rng, &s);
    for (int32_t k = 0; k < s.count; k++) {
        s.tail[k] = plan->senders[ek_random_below(rng, plan->n_senders)];
        if (k >= s.drops) s.head[k] = ek_random_below(rng, plan->n);
    }
    if (!draw_drops(chain, &s, &move)) return EK_OK;

    slots before = s;
    int32_t shift = ek_random_bits(rng) & 1 ? 1 : s.count - 1;
    double replace = s.count == 1 ? 0.5 : 0.08;
    for (int32_t k = 0; k < s.adds; k++) {
        s.head[k] = before.head[(k + shift) % s.count];
        if (ek_random(rng) < replace) s.head[k] = ek_random_below(rng, plan->n);
        if (ek_random(rng) < replace) s.tail[k] = plan->senders[ek_random_below(rng, plan->n_senders)];
    }
    return add_and_try(chain, &s, &move, plan->n);
}
