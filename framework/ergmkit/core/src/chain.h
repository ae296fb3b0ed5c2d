/* A chain's state, and the steps that every move is made of. */
#ifndef EK_CHAIN_H
#define EK_CHAIN_H

#include "bounds.h"
#include "graph.h"
#include "queue.h"
#include "table.h"
#include "visits.h"

#define TRY(call)                              \
    do {                                       \
        ek_status status_ = (call);            \
        if (status_ != EK_OK) return status_;  \
    } while (0)

/* A term that is not in the class table, with its slices of the weights and statistics. */
typedef struct {
    ek_instance *instance;
    const double *eta;
    int32_t first_stat;
} direct_term;

struct ek_chain {
    const ek_plan *plan;
    ek_graph *graph;
    ek_rng rng;
    ek_instance **terms, **rules, **listeners;
    direct_term *direct;
    int32_t n_direct, n_listeners;
    int reads_with_tie; /* every direct term has EK_TIE_MAY_EXIST */
    int has_veto;
    double *eta, *stats;
    ek_changes pending; /* of a move that is not yet accepted */
    degree_slack slack;
    class_table table;
    visit_rates visits;
    int32_t next_sender;
    int64_t most_ties;
    ek_tally tally;

    /* Work space for one row. */
    head_notes notes;
    node_queue queue;
    ek_node *choices;
    double *choice_ends;
};

ek_status toggle_row(ek_chain *chain, ek_node tail);
ek_status swap_in_row(ek_chain *chain, ek_node tail);
ek_status redraw_in_row(ek_chain *chain, ek_node tail);
ek_status rewire(ek_chain *chain);
ek_status try_move(ek_chain *chain, ek_move *move);
/* List each near head once in `choices`, and return how many. They keep their marks, or else have
 * a relation to the focus, until `clear_notes`. */
int32_t list_near_heads(ek_chain *chain);
/* Flip one dyad, with the counts and statistics, whatever the constraints say. */
ek_status force_toggle(ek_chain *chain, ek_node tail, ek_node head);
/* Whether a veto would refuse this one flip. */
ek_status vetoes_toggle(ek_chain *chain, ek_node tail, ek_node head, int *refuse);

/* Flip a dyad in the graph and tell the kernels. Counts and statistics stay as they were. */
static inline ek_status flip(ek_chain *chain, ek_node tail, ek_node head, int added) {
    TRY(graph_toggle(chain->graph, tail, head));
    for (int32_t k = 0; k < chain->n_listeners; k++)
        TRY(ek_notify(chain->listeners[k], chain->graph, tail, head, added));
    return EK_OK;
}

/* Fill in the direct terms' changes, and give the log odds of the tie. The focus is its tail. */
static inline ek_status evaluate(ek_chain *chain, ek_node tail, ek_node head, int32_t row,
                                 double *log_odds) {
    double sum = chain->table.log_odds[row];
    for (const direct_term *term = chain->direct; term < chain->direct + chain->n_direct; term++) {
        TRY(ek_evaluate(term->instance, chain->graph, tail, head));
        const ek_changes *changes = &term->instance->changes;
        for (int32_t k = 0; k < changes->count; k++)
            sum += term->eta[changes->stat[k]] * changes->value[k];
    }
    *log_odds = sum;
    return EK_OK;
}

/* The same whether or not the tie is there: it is lifted meanwhile if a term needs that. */
static inline ek_status evaluate_in_place(ek_chain *chain, ek_node tail, ek_node head, int32_t row,
                                          double *log_odds) {
    int lifted = !chain->reads_with_tie && chain->graph->relation[head] & EK_OUT;
    if (lifted) TRY(flip(chain, tail, head, 0));
    TRY(evaluate(chain, tail, head, row, log_odds));
    return lifted ? flip(chain, tail, head, 1) : EK_OK;
}

/* Add `sign` times the changes of the tie last evaluated to `stats`. */
static inline void record(const ek_chain *chain, int32_t row, double sign, double *stats) {
    const table_entry *entries = table_entries(&chain->table, row);
    for (int32_t k = 0; k < chain->table.width; k++) stats[entries[k].stat] += sign * entries[k].value;
    for (const direct_term *term = chain->direct; term < chain->direct + chain->n_direct; term++) {
        const ek_changes *changes = &term->instance->changes;
        for (int32_t k = 0; k < changes->count; k++)
            stats[term->first_stat + changes->stat[k]] += sign * changes->value[k];
    }
}

static inline int32_t row_of(const ek_chain *chain, ek_node tail, ek_node head) {
    return table_rows(&chain->table, chain->plan, tail)[chain->plan->class_of[head]];
}

/* Ask the constraints about a move that the graph already shows. */
static inline ek_status ask_vetoes(ek_chain *chain, const ek_move *move, int *refuse) {
    *refuse = 0;
    for (int32_t k = 0; k < chain->plan->n_rules && !*refuse; k++) {
        ek_instance *rule = chain->rules[k];
        if (!rule->kernel->veto) continue;
        ek_status status = rule->kernel->veto(rule, chain->graph, move, refuse);
        TRY(ek_note(rule, status, chain->graph, move->tail[0], move->head[0]));
    }
    chain->tally.vetoed += *refuse != 0;
    return EK_OK;
}

static inline void start_move(ek_move *move) { move->count = 0, move->log_ratio = 0; }

#endif
