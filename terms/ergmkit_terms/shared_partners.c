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
    double sum;
    int present; /* the tie is in the graph, so the partnerships that it makes are counted too */
} tally;

static inline void count_pair(tally *t, int32_t partners, double times) {
    int64_t at = partners < t->in->size ? partners : t->in->size - 1;
    if (t->in->is_histogram)
        ek_add(t->out, t->in->stat_of[at], times);
    else
        t->sum += times * t->in->weight[at];
}

/* The pair of `other` and the owner of the circle gains a partner. */
static ALWAYS_INLINE void gain(tally *t, const circle *own, ek_node other, int far_leg, double times, int by_rows) {
    int32_t before = count_shared(t->graph, own, other, far_leg, by_rows) - t->present;
    count_pair(t, before, -times);
    count_pair(t, before + 1, times);
}

/* `centre` becomes a `leg` partner of `end`, shared with each node that has `far_leg` to it. Such a
 * pair is tied if that node's relation to `end` includes `tie`. */
static ALWAYS_INLINE void gain_partner(tally *t, ek_node end, ek_node centre, int leg, int far_leg, int tie,
                                int at_focus, int by_rows) {
    const ek_graph *graph = t->graph;
    double extra = t->in->tied - t->in->untied;
    circle own = open_circle(graph, end, leg, by_rows);
    if (by_rows) {
        const uint64_t *tied = row_of(graph, end, tie), *reached = row_of(graph, centre, reversed(far_leg));
        for (int32_t w = 0; w < graph->row_words; w++)
            for (uint64_t both = tied[w] & reached[w]; both; both &= both - 1)
                gain(t, &own, w << 6 | ek_lowest_bit(both), far_leg, extra, by_rows);
    } else {
        circle near = open_circle(graph, graph->focus, at_focus ? tie : reversed(far_leg), by_rows);
        ek_nodes list = at_focus ? ek_neighbors(graph, centre, reversed(far_leg)) : ek_neighbors(graph, end, tie);
        for (int32_t k = 0; k < list.count; k += 8)
            for (uint64_t both = eight_in_circle(&near, list, k); both; both &= both - 1)
                gain(t, &own, list.ids[k + ek_lowest_bit(both) / 8], far_leg, extra, by_rows);
    }
    ek_nodes reached = ek_neighbors(graph, centre, reversed(far_leg));
    for (int32_t k = 0; t->in->untied != 0 && k < reached.count; k++)
        if (reached.ids[k] != end) gain(t, &own, reached.ids[k], far_leg, t->in->untied, by_rows);
    close_circle(graph, &own);
}

/* The new tie gives `centre` the relation `gained` to `end`, beside what it had. */
static ALWAYS_INLINE void at_end(tally *t, ek_node end, ek_node centre, int gained, int had, int at_focus,
                          int by_rows) {
    int first = (int)t->in->first_leg, second = (int)t->in->second_leg, now = gained | had;
    if (first & gained && (now & first) == first)
        gain_partner(t, end, centre, first, second, EK_OUT, at_focus, by_rows);
    if (t->graph->directed && second & gained && (now & second) == second)
        gain_partner(t, end, centre, second, first, EK_IN, at_focus, by_rows);
}

static ALWAYS_INLINE void add_change(const inputs *in, const ek_graph *graph, ek_node tail, ek_node head,
                              ek_changes *out, int by_rows) {
    int relation = graph->relation[head], gained = graph->directed ? EK_OUT : EK_BOTH;
    tally t = {in, graph, out, 0, relation & EK_OUT};
    if (!by_rows && in->untied == 0 && !meets_focus(graph, head)) { /* most dyads of a large graph */
        count_pair(&t, 0, in->tied);
    } else {
        circle own = open_circle(graph, tail, (int)in->first_leg, by_rows);
        int32_t partners = count_shared(graph, &own, head, (int)in->second_leg, by_rows);
        count_pair(&t, partners, in->tied - in->untied);
        at_end(&t, tail, head, gained, relation, 1, by_rows);
        at_end(&t, head, tail, reversed(gained), reversed(relation), 0, by_rows);
    }
    if (!in->is_histogram) ek_add(out, 0, t.sum);
}

CHANGE(change) {
    if (graph->rows[EK_OUT]) /* two calls, so that each is compiled for its own representation */
        add_change(self->inputs, graph, tail, head, out, 1);
    else
        add_change(self->inputs, graph, tail, head, out, 0);
    return EK_OK;
}

TERM(shared_partners, .change = change,
     .inputs = "int first_leg, int second_leg, double tied, double untied, int size, "
               "int is_histogram, double[] weight, int32[] stat_of");
