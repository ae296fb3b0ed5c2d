/* Moves that keep degrees, their distribution or the number of ties. The engine checks each against
 * all the constraints, so a move need only report its proposal ratio. */
#include <math.h>

#include "ergmkit.h"

enum { CROSS, REVERSE, MOVE_HEAD, MOVE_TAIL, TRADE_OUT, TRADE_IN, RELOCATE, TWO_TOGGLES };

/* A move's kind, and the nodes that it starts from, are drawn from lists that may hold repeats.
 * `tails` and `heads` each hold every node that can be one, once. */
typedef struct {
    int64_t n_kinds, n_starts, n_tails, n_heads, n_marked;
    const int32_t *kinds, *starts, *tails, *heads, *marked;
} inputs;

static ek_node draw(ek_rng *rng, const int32_t *list, int64_t count) {
    return list[ek_random_below(rng, (int32_t)count)];
}

/* -1 if there is none. */
static ek_node draw_neighbor(const ek_graph *graph, ek_rng *rng, ek_node node, int way) {
    ek_nodes list = ek_neighbors(graph, node, way);
    return list.count ? draw(rng, list.ids, list.count) : -1;
}

static int is_vacant(const ek_graph *graph, ek_node tail, ek_node head) {
    return tail != head && !ek_has_tie(graph, tail, head);
}

/* a -> b and c -> d become a -> d and c -> b. */
static void cross(const inputs *in, const ek_graph *graph, ek_rng *rng, ek_move *move) {
    ek_node a = draw(rng, in->starts, in->n_starts), c = draw(rng, in->starts, in->n_starts);
    ek_node b = draw_neighbor(graph, rng, a, EK_OUT), d = draw_neighbor(graph, rng, c, EK_OUT);
    if (b < 0 || d < 0 || !is_vacant(graph, a, d) || !is_vacant(graph, c, b)) return;
    ek_push_toggle(move, a, b), ek_push_toggle(move, c, d);
    ek_push_toggle(move, a, d), ek_push_toggle(move, c, b);
}

/* Turn a directed triangle round, which crossing ties cannot always do. */
static void reverse(const inputs *in, const ek_graph *graph, ek_rng *rng, ek_move *move) {
    ek_node a = draw(rng, in->starts, in->n_starts), b = draw_neighbor(graph, rng, a, EK_OUT);
    ek_node c = b < 0 ? -1 : draw_neighbor(graph, rng, b, EK_OUT);
    if (c < 0 || c == a || !ek_has_tie(graph, c, a)) return;
    if (ek_has_tie(graph, b, a) || ek_has_tie(graph, c, b) || ek_has_tie(graph, a, c)) return;
    ek_push_toggle(move, a, b), ek_push_toggle(move, b, c), ek_push_toggle(move, c, a);
    ek_push_toggle(move, b, a), ek_push_toggle(move, c, b), ek_push_toggle(move, a, c);
    move->log_ratio = log((double)ek_degree(graph, b, EK_OUT) / ek_degree(graph, c, EK_OUT));
}

/* A tie as seen from `node`: it leaves if `way` is EK_OUT, and else arrives. */
static int has_end(const ek_graph *graph, ek_node node, ek_node other, int way) {
    return way == EK_OUT ? ek_has_tie(graph, node, other) : ek_has_tie(graph, other, node);
}

static void push_end(ek_move *move, ek_node node, ek_node other, int way) {
    if (way == EK_OUT) ek_push_toggle(move, node, other);
    else ek_push_toggle(move, other, node);
}

static ek_node draw_end(const inputs *in, ek_rng *rng, int way) {
    return way == EK_OUT ? draw(rng, in->tails, in->n_tails) : draw(rng, in->heads, in->n_heads);
}

/* A node keeps its degree, and one of its ties gets another far end. */
static void move_end(const inputs *in, const ek_graph *graph, ek_rng *rng, ek_move *move, int way) {
    ek_node node = draw_end(in, rng, way), from = draw_neighbor(graph, rng, node, way);
    ek_node to = draw_end(in, rng, way ^ EK_BOTH);
    if (from < 0 || to == node || has_end(graph, node, to, way)) return;
    push_end(move, node, from, way), push_end(move, node, to, way);
}

static int can_pass(const ek_graph *graph, ek_node other, ek_node taker, int way) {
    return other != taker && !has_end(graph, taker, other, way);
}

static int32_t count_passable(const ek_graph *graph, ek_node giver, ek_node taker, int way) {
    ek_nodes list = ek_neighbors(graph, giver, way);
    int32_t count = 0;
    for (int32_t k = 0; k < list.count; k++) count += can_pass(graph, list.ids[k], taker, way);
    return count;
}

/* Two nodes exchange degrees: the one with more hands a random few of its ties to the other. */
static void trade(const inputs *in, const ek_graph *graph, ek_rng *rng, ek_move *move, int way) {
    ek_node giver = draw_end(in, rng, way), taker = draw_end(in, rng, way);
    int32_t wanted = ek_degree(graph, giver, way) - ek_degree(graph, taker, way);
    if (wanted < 0) {
        ek_node richer = taker;
        taker = giver, giver = richer, wanted = -wanted;
    }
    if (!wanted || 2 * wanted > EK_MAX_TOGGLES) return;
    int32_t left = count_passable(graph, giver, taker, way);
    int32_t back = count_passable(graph, taker, giver, way) + wanted;
    if (left < wanted) return;
    for (int32_t k = 0; left != back && k < wanted; k++)
        move->log_ratio += log((double)(left - k) / (back - k));
    ek_nodes list = ek_neighbors(graph, giver, way);
    for (int32_t k = 0; wanted; k++) {
        if (!can_pass(graph, list.ids[k], taker, way) || ek_random_below(rng, left--) >= wanted) continue;
        push_end(move, giver, list.ids[k], way), push_end(move, taker, list.ids[k], way);
        wanted--;
    }
}

/* Each of two toggles drops a tie, adds one (the reverse of a drop), or flips a marked dyad. */
enum { DROP, ADD, FLIP };

static int draw_toggle(const inputs *in, const ek_graph *graph, ek_rng *rng, ek_move *move, int how) {
    if (how == FLIP) {
        const int32_t *dyad = in->marked + 2 * (size_t)ek_random_below(rng, (int32_t)in->n_marked);
        ek_push_toggle(move, dyad[0], dyad[1]);
        return 1;
    }
    ek_node tail = draw_end(in, rng, EK_OUT);
    ek_node head = how == ADD ? draw_end(in, rng, EK_IN) : draw_neighbor(graph, rng, tail, EK_OUT);
    ek_push_toggle(move, tail, head);
    return how == ADD ? is_vacant(graph, tail, head) : head >= 0;
}

static int32_t degree_after(const ek_graph *graph, const ek_move *move, ek_node node) {
    int32_t degree = ek_degree(graph, node, EK_OUT);
    for (int32_t k = 0; k < move->count; k++)
        if (move->tail[k] == node || (!graph->directed && move->head[k] == node))
            degree += 1 - 2 * ek_has_tie(graph, move->tail[k], move->head[k]);
    return degree;
}

static void two_toggles(const inputs *in, const ek_graph *graph, ek_rng *rng, ek_move *move,
                        int first, int second) {
    if (!draw_toggle(in, graph, rng, move, first) || !draw_toggle(in, graph, rng, move, second)) {
        move->count = 0;
        return;
    }
    double ratio = 1;
    for (int k = 0; k < 2; k++) {
        int how = k ? second : first;
        if (how == DROP) ratio *= (double)ek_degree(graph, move->tail[k], EK_OUT) / in->n_heads;
        if (how == ADD) ratio *= in->n_heads / fmax(degree_after(graph, move, move->tail[k]), 1);
    }
    move->log_ratio = log(ratio);
}

static ek_status propose(ek_instance *self, const ek_graph *graph, ek_rng *rng, ek_move *move) {
    const inputs *in = self->inputs;
    int32_t hows = in->n_marked ? 3 : 2;
    switch (draw(rng, in->kinds, in->n_kinds)) {
    case CROSS: cross(in, graph, rng, move); break;
    case REVERSE: reverse(in, graph, rng, move); break;
    case MOVE_HEAD: move_end(in, graph, rng, move, EK_OUT); break;
    case MOVE_TAIL: move_end(in, graph, rng, move, EK_IN); break;
    case TRADE_OUT: trade(in, graph, rng, move, EK_OUT); break;
    case TRADE_IN: trade(in, graph, rng, move, EK_IN); break;
    case RELOCATE: two_toggles(in, graph, rng, move, DROP, ADD); break;
    case TWO_TOGGLES: {
        int first = ek_random_below(rng, hows);
        two_toggles(in, graph, rng, move, first, ek_random_below(rng, hows));
    }
    }
    return EK_OK;
}

EK_EXPORT const ek_kernel rewiring_moves = {
    .abi = EK_ABI,
    .inputs = "int n_kinds, int n_starts, int n_tails, int n_heads, int n_marked, int32[] kinds, "
              "int32[] starts, int32[] tails, int32[] heads, int32[] marked",
    .propose = propose};
