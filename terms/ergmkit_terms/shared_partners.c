/* Shared-partner statistics of every path type.
 *
 * k is a partner of the pair (a, b) if k's relation to a includes `first_leg` and its relation to b
 * includes `second_leg`. A pair with s partners adds `tied` (if a -> b is a tie) or `untied` times
 * either weight[s] to statistic 0, or 1 to statistic stat_of[s]. Both tables have `size` entries,
 * and the last stands for all larger counts. Pairs are ordered in a directed graph. */
#include "partners.h"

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
    size_t words;
    int is_histogram;
    int present; /* the tie is in the graph, so the partnerships that it makes are counted too */
    double sum;
} tally;

/* One end of the new tie, which gives the other node, `centre`, the relation `gained` to it. */
typedef struct {
    ek_node node, centre;
    int at_focus, gained, lacking;
} tie_end;

static inline void count_pair(tally *t, int64_t partners, double times) {
    int64_t last = t->in->size - 1, at = partners < last ? partners : last;
    if (t->is_histogram)
        ek_add(t->out, t->in->stat_of[at], times);
    else
        t->sum += times * t->in->weight[at];
}

/* The pair of `other` and the owner of the circle gains a partner. */
static inline void gain(tally *t, const circle *own, ek_node other, int far_leg, double times) {
    int64_t before = count_shared(t->graph, own, other, far_leg, t->words) - t->present;
    count_pair(t, before, -times);
    count_pair(t, before + 1, times);
}

/* The centre may become a `leg` partner of the end, shared with each node that has `far_leg` to it.
 * Count those in `common` whose relation to the end includes `tie`; without it, count them all. */
static inline void gain_partner(tally *t, tie_end end, const overlap *common, int leg, int far_leg, int tie) {
    if (!(leg & end.gained) || leg & end.lacking) return;
    int reach = reversed(far_leg);
    if (!common) {
        ek_nodes reached = ek_neighbors(t->graph, end.centre, reach);
        circle own = open_circle(t->graph, end.node, leg, end.at_focus, t->words);
        for (int32_t k = 0; k < reached.count; k++)
            if (reached.ids[k] != end.node) gain(t, &own, reached.ids[k], far_leg, t->in->untied);
        close_circle(t->graph, &own);
        return;
    }
    uint32_t tied = end.at_focus ? common->to_focus[tie] & common->to_node[reach]
                                 : common->to_node[tie] & common->to_focus[reach];
    if (!tied) return;
    circle own = open_circle(t->graph, end.node, leg, end.at_focus, t->words);
    for (; tied; tied &= tied - 1)
        gain(t, &own, common->ids[ek_lowest_bit(tied)], far_leg, t->in->tied - t->in->untied);
    close_circle(t->graph, &own);
}

static inline void gain_partners(tally *t, ek_node tail, ek_node head, const overlap *common) {
    int first = (int)t->in->first_leg, second = (int)t->in->second_leg, directed = t->graph->directed;
    int gained = directed ? EK_OUT : EK_BOTH, lacking = EK_BOTH & ~(gained | t->graph->relation[head]);
    tie_end from = {tail, head, 1, gained, lacking}, to = {head, tail, 0, reversed(gained), reversed(lacking)};
    gain_partner(t, from, common, first, second, EK_OUT);
    gain_partner(t, to, common, first, second, EK_OUT);
    if (!directed) return;
    gain_partner(t, from, common, second, first, EK_IN);
    gain_partner(t, to, common, second, first, EK_IN);
}

static inline void add_change(tally t, ek_node tail, ek_node head) {
    const ek_adjacency *list = t.graph->nodes + head;
    int32_t partners = 0;
    for (int32_t first = 0; first < list->degree; first += STRETCH) {
        overlap common = overlap_from(t.graph, list, first);
        if (!common.to_focus[0]) continue; /* most dyads of a large graph */
        partners += count_bits(common.to_focus[t.in->first_leg] & common.to_node[t.in->second_leg]);
        gain_partners(&t, tail, head, &common);
    }
    count_pair(&t, partners, t.in->tied - t.in->untied);
    if (t.in->untied != 0) gain_partners(&t, tail, head, NULL);
    if (!t.is_histogram) ek_add(t.out, 0, t.sum);
}

/* The common cases have calls of their own, so that each is compiled with its constants. */
EK_FOR_EACH_CPU CHANGE(change) {
    const inputs *in = self->inputs;
    size_t words = graph->rows[EK_OUT] ? graph->row_words : 0;
    int is_there = present(graph, head);
    if (in->is_histogram) add_change((tally){in, graph, out, words, 1, is_there}, tail, head);
    else if (words == 0) add_change((tally){in, graph, out, 0, 0, is_there}, tail, head);
    else if (words == 1) add_change((tally){in, graph, out, 1, 0, is_there}, tail, head);
    else if (words == 2) add_change((tally){in, graph, out, 2, 0, is_there}, tail, head);
    else add_change((tally){in, graph, out, words, 0, is_there}, tail, head);
    return EK_OK;
}

TERM(shared_partners, .change = change,
     .inputs = "int first_leg, int second_leg, double tied, double untied, int size, "
               "int is_histogram, double[] weight, int32[] stat_of");
