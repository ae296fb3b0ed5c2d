/* Paths, trails and cycles. */
#include "kernel.h"

enum { MOST_STEPS = 100000000 }; /* of one search, which cannot be interrupted */

CHANGE(count_two_paths) {
    int32_t count = ek_degree(graph, tail, EK_IN) + ek_degree(graph, head, EK_OUT);
    ek_add(out, 0, count - (graph->relation[head] & EK_IN ? 2 : 0));
    return EK_OK;
}

TERM(two_paths, .change = count_two_paths);

typedef struct {
    const int32_t *stat_of; /* for RRR, RRL, LRR and LRL; an undirected trail counts as LRL */
} trail_inputs;

typedef struct {
    double in, out;
} degrees;

/* The summed degrees of one end's neighbours but `skipped`, less the ties that lead to them. */
static degrees neighbor_degrees(const ek_graph *graph, ek_node end, int way, ek_node skipped) {
    ek_nodes list = ek_neighbors(graph, end, way);
    degrees sum = {0, 0};
    for (int32_t k = 0; k < list.count; k++) {
        ek_node other = list.ids[k];
        if (other == skipped) continue;
        sum.in += ek_degree(graph, other, EK_IN) - (way == EK_OUT);
        sum.out += ek_degree(graph, other, EK_OUT) - (way == EK_IN);
    }
    return sum;
}

/* A trail holds the tie in its middle, or at either end. */
CHANGE(count_three_trails) {
    const int32_t *stat_of = ((const trail_inputs *)self->inputs)->stat_of;
    int own = present(graph, head);
    double tail_out = ek_degree(graph, tail, EK_OUT) - own;
    double head_in = ek_degree(graph, head, EK_IN) - own;
    degrees from_tail = neighbor_degrees(graph, tail, EK_OUT, head);
    degrees to_head = neighbor_degrees(graph, head, EK_IN, tail);
    ek_add(out, stat_of[3], tail_out * head_in + from_tail.in + to_head.out);
    if (!graph->directed) return EK_OK;

    int returned = graph->relation[head] >> 1;
    double tail_in = ek_degree(graph, tail, EK_IN), head_out = ek_degree(graph, head, EK_OUT);
    degrees from_head = neighbor_degrees(graph, head, EK_OUT, -1);
    degrees to_tail = neighbor_degrees(graph, tail, EK_IN, -1);
    double twice = returned * (1 + 2 * own); /* walks that use a tie of the pair twice */
    ek_add(out, stat_of[0], tail_in * head_out + from_head.out + to_tail.in - twice);
    ek_add(out, stat_of[1], tail_in * head_in + from_head.in + to_head.in);
    ek_add(out, stat_of[2], tail_out * head_out + from_tail.out + to_tail.out);
    return EK_OK;
}

TERM(three_trails, .inputs = "int32[] stat_of", .change = count_three_trails);

typedef struct {
    int64_t longest, any_direction;
    const int32_t *stat_of; /* by length */
} cycle_inputs;

typedef struct {
    const cycle_inputs *in;
    const ek_graph *graph;
    ek_changes *out;
    int64_t steps;
} search;

/* Extend a path of `length` nodes from the tail to `last`, counting each way back to the tail. */
static void extend(search *s, ek_node last, int length) {
    const ek_graph *graph = s->graph;
    int any = (int)s->in->any_direction, back = any ? EK_BOTH : EK_IN;
    ek_nodes next = any ? ek_all_neighbors(graph, last) : ek_neighbors(graph, last, EK_OUT);
    int32_t closed = 0;
    s->steps += next.count;
    graph->scratch[last] = 1;
    for (int32_t k = 0; k < next.count && s->steps < MOST_STEPS; k++) {
        ek_node other = next.ids[k];
        if (graph->scratch[other]) continue;
        closed += (graph->relation[other] & back) != 0;
        if (length + 1 < s->in->longest) extend(s, other, length + 1);
    }
    graph->scratch[last] = 0;
    if (closed) ek_add(s->out, s->in->stat_of[length + 1], closed);
}

CHANGE(count_cycles) {
    search s = {self->inputs, graph, out, 0};
    if (graph->directed && graph->relation[head] & EK_IN) {
        if (s.in->any_direction) return EK_OK;
        ek_add(out, s.in->stat_of[2], 1);
    }
    graph->scratch[tail] = 1;
    if (s.in->longest > 2) extend(&s, head, 2);
    graph->scratch[tail] = 0;
    if (s.steps < MOST_STEPS) return EK_OK;
    self->message = "one tie lies on too many paths to search. Count shorter cycles";
    return EK_FAILED;
}

TERM(cycles, .inputs = "int longest, int any_direction, int32[] stat_of", .change = count_cycles);
