/* The score of the pseudo-likelihood at each draw: the sum over dyads of their changes, times the
 * tie less its chance. Its mean is zero and it follows the statistics closely, so it serves as a
 * control variate. Ties and nearby dyads are all counted. The rest are sampled without bias. */
#include <math.h>
#include <stdlib.h>

#include "chain.h"

/* For each row of the class table, a systematic sample of the distant dyads that have it. */
typedef struct {
    double chance; /* of a tie, by the table alone */
    double stride; /* dyads from one in the sample to the next, so also the weight of each */
    double gap;    /* dyads to pass before the next */
} stratum;

typedef struct {
    ek_chain *chain;
    stratum *strata;
    double expected; /* ties of all senders, by the table alone */
    uint8_t *shares_dyads; /* marks the senders of an undirected graph */
    double *out;
} scorer;

static inline ek_status add_dyad(const scorer *s, ek_node tail, ek_node head, double weight) {
    ek_chain *chain = s->chain;
    if (head < tail && s->shares_dyads[head]) return EK_OK;
    if (!is_dyad(chain->plan, tail, head) || !is_free(chain->plan, tail, head)) return EK_OK;
    int tied = (chain->graph->relation[head] & EK_OUT) != 0;
    if (breaks_bounds(&chain->slack, tail, head, 1 - 2 * tied)) return EK_OK;
    int32_t row = row_of(chain, tail, head);
    double log_odds;
    TRY(evaluate_in_place(chain, tail, head, row, &log_odds));
    record(chain, row, weight * (tied - 1 / (1 + exp(-log_odds))), s->out);
    return EK_OK;
}

static ek_status add_distant(const scorer *s, ek_node tail) {
    const ek_plan *plan = s->chain->plan;
    const int32_t *rows = table_rows(&s->chain->table, plan, tail);
    for (int32_t k = 0; k < plan->n_classes; k++) {
        stratum *own = s->strata + rows[k];
        double size = class_size(plan, k);
        for (; own->gap < size; own->gap += own->stride) {
            ek_node head = plan->class_members[plan->class_start[k] + (int32_t)own->gap];
            if (!(s->chain->notes.mark[head] | s->chain->graph->relation[head]))
                TRY(add_dyad(s, tail, head, own->stride));
        }
        own->gap -= size;
    }
    return EK_OK;
}

static ek_status add_row(const scorer *s, ek_node tail) {
    ek_chain *chain = s->chain;
    graph_focus(chain->graph, tail);
    int32_t count = list_near_heads(chain);
    TRY(add_distant(s, tail));
    for (int32_t k = 0; k < count; k++) TRY(add_dyad(s, tail, chain->choices[k], 1));
    clear_notes(&chain->notes, chain->plan->n, &chain->rng);
    return EK_OK;
}

static ek_status add_scores(const scorer *s, double per_tie) {
    ek_chain *chain = s->chain;
    const ek_plan *plan = chain->plan;
    double ends = plan->n_senders; /* so that a graph without ties is sampled too */
    for (int32_t k = 0; k < plan->n_senders; k++) ends += ek_degree(chain->graph, plan->senders[k], EK_OUT);
    for (int32_t row = 1; row < chain->table.n_rows; row++) {
        stratum *own = s->strata + row;
        own->stride = fmax(1, s->expected / (per_tie * ends * own->chance));
        own->gap = own->stride * ek_random(&chain->rng);
    }
    for (int32_t k = 0; k < plan->n_senders; k++) TRY(add_row(s, plan->senders[k]));
    return EK_OK;
}

static void prepare(scorer *s) {
    const ek_plan *plan = s->chain->plan;
    const class_table *table = &s->chain->table;
    s->strata[0].gap = INFINITY;
    for (int32_t row = 1; row < table->n_rows; row++)
        s->strata[row].chance = 1 / (1 + exp(fmin(-table->log_odds[row], 100)));
    for (int32_t k = 0; k < plan->n_senders; k++) {
        const int32_t *rows = table_rows(table, plan, plan->senders[k]);
        for (int32_t c = 0; c < plan->n_classes; c++)
            s->expected += s->strata[rows[c]].chance * class_size(plan, c) * plan->free_share;
        s->shares_dyads[plan->senders[k]] = !plan->directed;
    }
}

ek_status ek_chain_run_scored(ek_chain *chain, int64_t draws, int64_t rows, double per_tie, double *out) {
    size_t n = chain->plan->n, width = chain->plan->n_stats;
    scorer s = {chain, calloc(chain->table.n_rows, sizeof(stratum)), 0, calloc(n, 1)};
    ek_status status = s.strata && s.shares_dyads ? EK_OK : EK_NO_MEMORY;
    if (!status) prepare(&s);
    for (; !status && draws--; out += 2 * width) {
        s.out = out + width;
        status = ek_chain_run(chain, 1, rows, 0, 0, out);
        if (!status && chain->graph->n_ties <= chain->most_ties) status = add_scores(&s, per_tie);
    }
    free(s.strata), free(s.shares_dyads);
    return status;
}
