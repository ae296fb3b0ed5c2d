/* Shared-partner statistics of every path type.
 *
 * k is a partner of the pair (a, b) if k's relation to a includes `first_leg` and its relation to b
 * includes `second_leg`. A pair with s partners adds `tied` (if a -> b is a tie) or `untied` times
 * either weight[s] to statistic 0, or 1 to statistic stat_of[s]. Both tables have `size` entries,
 * and the last stands for all larger counts. Pairs are ordered in a directed graph.
 *
 * Neighbour lists are short, so the time goes in mispredicted ends of loops. Lists are therefore
 * read eight nodes at a time, into the bytes of one word. */
#include "kernel.h"

typedef struct {
    int64_t first_leg, second_leg;
    double tied, untied;
    int64_t size, is_histogram;
    const double *weight;
    const int32_t *stat_of;
} inputs;

typedef struct {
    const inputs *in;
    const ek_graph *graph;
    ek_changes *out;
    double sum;
    int present; /* the tie is in the graph, so the partnerships that it makes are counted too */
} tally;

static const uint64_t ONES = 0x0101010101010101u;

/* 1 in each of the first `count` bytes, of which there must be at least one. */
static inline uint64_t first_bytes(int32_t count) { return ONES >> 8 * (count < 8 ? 8 - count : 0); }

static inline int32_t sum_of_bytes(uint64_t word) { return (int32_t)(word * ONES >> 56); }

/* 1 in the byte of each of eight nodes whose mark includes `way`. */
static inline uint64_t eight_marked(const ek_node *ids, const uint8_t *marks, int way) {
    uint64_t word = 0;
    for (int k = 0; k < 8; k++) word |= (uint64_t)marks[ids[k]] << 8 * k;
    uint64_t lacking = ~word & ONES * (uint64_t)way;
    return ~(lacking | lacking >> 1) & ONES;
}

static inline int32_t count_partners(ek_nodes list, const uint8_t *marks, int leg) {
    int32_t count = 0;
    for (int32_t k = 0; k < list.count; k += 8)
        count += sum_of_bytes(eight_marked(list.ids + k, marks, leg) & first_bytes(list.count - k));
    return count;
}

static inline void count_pair(tally *t, int32_t partners, double times) {
    int64_t at = partners < t->in->size ? partners : t->in->size - 1;
    if (t->in->is_histogram)
        ek_add(t->out, t->in->stat_of[at], times);
    else
        t->sum += times * t->in->weight[at];
}

/* Give `value` to whole blocks of a list in the scratch marks. */
static inline void set_marks(const ek_graph *graph, ek_nodes list, uint8_t value) {
    uint8_t *marks = graph->scratch;
    for (int32_t first = 0; first < list.count; first += 8)
        for (int32_t k = first; k < first + 8; k++) marks[list.ids[k]] = k < list.count ? value : 0;
}

/* `other` and a node whose `leg` partners are in `marks` gain a partner. */
static inline void gain(tally *t, ek_node other, int far_leg, const uint8_t *marks, int leg,
                        double times) {
    int32_t before = count_partners(ek_neighbors(t->graph, other, far_leg), marks, leg) - t->present;
    count_pair(t, before, -times);
    count_pair(t, before + 1, times);
}

/* `centre` becomes a `leg` partner of `end`, shared with each node that has `far_leg` to it. Such a
 * pair is tied if that node's relation to `end` includes `tie`. One of `end` and `centre` is the
 * focus, so the tied pairs are among the neighbours of the other, `head`. */
static inline void gain_partner(tally *t, ek_node end, ek_node centre, int leg, int far_leg, int tie) {
    const ek_graph *graph = t->graph;
    int at_focus = end == graph->focus, marked = at_focus;
    ek_node head = at_focus ? centre : end;
    const uint8_t *marks = at_focus ? graph->relation : graph->scratch;
    ek_nodes own = ek_neighbors(graph, end, leg);

    ek_nodes list = ek_neighbors(graph, head, at_focus ? reversed(far_leg) : tie);
    for (int32_t k = 0; k < list.count; k += 8) {
        uint64_t tied = eight_marked(list.ids + k, graph->relation, at_focus ? tie : reversed(far_leg));
        for (tied &= first_bytes(list.count - k); tied; tied &= tied - 1) {
            if (!marked) set_marks(graph, own, EK_BOTH), marked = 1;
            ek_node other = list.ids[k + sum_of_bytes((tied - 1) & ~tied & ONES)];
            gain(t, other, far_leg, marks, leg, t->in->tied - t->in->untied);
        }
    }
    if (t->in->untied != 0) {
        if (!marked) set_marks(graph, own, EK_BOTH), marked = 1;
        list = ek_neighbors(graph, centre, reversed(far_leg));
        for (int32_t k = 0; k < list.count; k++)
            if (list.ids[k] != end) gain(t, list.ids[k], far_leg, marks, leg, t->in->untied);
    }
    if (marked && !at_focus) set_marks(graph, own, 0);
}

/* The new tie gives `centre` the relation `gained` to `end`, beside what it had. */
static inline void at_end(tally *t, ek_node end, ek_node centre, int gained, int had) {
    int first = (int)t->in->first_leg, second = (int)t->in->second_leg, now = gained | had;
    if (first & gained && (now & first) == first) gain_partner(t, end, centre, first, second, EK_OUT);
    if (t->graph->directed && second & gained && (now & second) == second)
        gain_partner(t, end, centre, second, first, EK_IN);
}

CHANGE(change) {
    const inputs *in = self->inputs;
    int relation = graph->relation[head], gained = graph->directed ? EK_OUT : EK_BOTH;
    tally t = {in, graph, out, 0, relation & EK_OUT};
    ek_nodes partners = ek_neighbors(graph, head, (int)in->second_leg);
    count_pair(&t, count_partners(partners, graph->relation, (int)in->first_leg), in->tied - in->untied);
    at_end(&t, tail, head, gained, relation);
    at_end(&t, head, tail, reversed(gained), reversed(relation));
    if (!in->is_histogram) ek_add(out, 0, t.sum);
    return EK_OK;
}

TERM(shared_partners, .change = change,
     .inputs = "int first_leg, int second_leg, double tied, double untied, int size, "
               "int is_histogram, double[] weight, int32[] stat_of");
