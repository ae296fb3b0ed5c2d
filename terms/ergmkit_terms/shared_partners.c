/* Shared-partner statistics of every path type.
 *
 * k is a partner of the pair (a, b) if k's relation to a includes `first_leg` and its relation to b
 * includes `second_leg`. A pair with s partners adds `tied` (if a -> b is a tie) or `untied` times
 * either weight[s] to statistic 0, or 1 to statistic stat_of[s]. Both tables have `size` entries,
 * and the last stands for all larger counts. Pairs are ordered in a directed graph. */
#include "ergmkit.h"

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

static inline int reversed(int way) { return (way >> 1 | way << 1) & EK_BOTH; }

static inline void count_pair(tally *t, int32_t partners, double times) {
    int64_t at = partners < t->in->size ? partners : t->in->size - 1;
    if (t->in->is_histogram)
        ek_add(t->out, t->in->stat_of[at], times);
    else
        t->sum += times * t->in->weight[at];
}

/* How many of `list` have a relation, in `marks`, that includes `leg`. */
static inline int32_t count_marked(ek_nodes list, const uint8_t *marks, int leg) {
    int32_t count = 0;
    for (int32_t k = 0; k < list.count; k++) count += (marks[list.ids[k]] & leg) == leg;
    return count;
}

/* `centre` becomes a partner of `end` and each other node that has `far_leg` to it. `marks` holds
 * relations to `end`, and `tie` is the one that makes such a pair tied. */
static void gain_partner(tally *t, ek_node end, ek_node centre, int leg, int far_leg, int tie,
                         const uint8_t *marks) {
    ek_nodes others = ek_neighbors(t->graph, centre, reversed(far_leg));
    for (int32_t k = 0; k < others.count; k++) {
        ek_node other = others.ids[k];
        double times = marks[other] & tie ? t->in->tied : t->in->untied;
        if (times == 0 || other == end) continue;
        int32_t before = count_marked(ek_neighbors(t->graph, other, far_leg), marks, leg) - t->present;
        count_pair(t, before, -times);
        count_pair(t, before + 1, times);
    }
}

/* The new tie gives `centre` the relation `gained` to `end`, beside what it had. */
static void at_end(tally *t, ek_node end, ek_node centre, int gained, int had, const uint8_t *marks) {
    int first = (int)t->in->first_leg, second = (int)t->in->second_leg, now = gained | had;
    if (first & gained && (now & first) == first)
        gain_partner(t, end, centre, first, second, EK_OUT, marks);
    if (t->graph->directed && second & gained && (now & second) == second)
        gain_partner(t, end, centre, second, first, EK_IN, marks);
}

static ek_status change(ek_instance *self, const ek_graph *graph, ek_node tail, ek_node head,
                        ek_changes *out) {
    const inputs *in = self->inputs;
    int relation = graph->relation[head], gained = graph->directed ? EK_OUT : EK_BOTH;
    tally t = {in, graph, out, 0, relation & EK_OUT};
    ek_nodes partners = ek_neighbors(graph, head, (int)in->second_leg);
    count_pair(&t, count_marked(partners, graph->relation, (int)in->first_leg), in->tied - in->untied);
    at_end(&t, tail, head, gained, relation, graph->relation);

    const ek_adjacency list = graph->nodes[head];
    for (int32_t k = 0; k < list.degree; k++)
        graph->scratch[list.ids[k]] = (uint8_t)((k < list.out_degree) | (k >= list.out_only) << 1);
    at_end(&t, head, tail, reversed(gained), reversed(relation), graph->scratch);
    for (int32_t k = 0; k < list.degree; k++) graph->scratch[list.ids[k]] = 0;

    if (!in->is_histogram) ek_add(out, 0, t.sum);
    return EK_OK;
}

EK_EXPORT const ek_kernel shared_partners = {
    .abi = EK_ABI,
    .flags = EK_TIE_MAY_EXIST,
    .inputs = "int first_leg, int second_leg, double tied, double untied, int size, "
              "int is_histogram, double[] weight, int32[] stat_of",
    .change = change};
