/* A chain's life cycle, and the questions that Python asks of its graph. */
#include "chain.h"

#include <stdlib.h>

static void *zeros(size_t count, size_t size, int *failed) {
    void *block = calloc(count + 1, size);
    *failed |= !block;
    return block;
}

static void sort_instances(ek_chain *chain) {
    const ek_plan *plan = chain->plan;
    chain->reads_with_tie = 1;
    for (int32_t t = 0; t < plan->n_terms; t++) {
        if (plan->tabled[t]) continue;
        ek_instance *term = chain->terms[t];
        int32_t first = plan->first_stat[t];
        chain->direct[chain->n_direct++] = (direct_term){term, chain->eta + first, first};
        if (!(term->kernel->flags & EK_TIE_MAY_EXIST)) chain->reads_with_tie = 0;
        if (term->kernel->toggled) chain->listeners[chain->n_listeners++] = term;
    }
    for (int32_t k = 0; k < plan->n_rules; k++) {
        if (chain->rules[k]->kernel->toggled) chain->listeners[chain->n_listeners++] = chain->rules[k];
        if (chain->rules[k]->kernel->veto) chain->has_veto = 1;
    }
}

ek_chain *ek_chain_new(const ek_plan *plan, ek_instance **instances, uint64_t seed0, uint64_t seed1) {
    ek_chain *chain = calloc(1, sizeof *chain);
    if (!chain) return NULL;
    size_t n = plan->n, n_stats = plan->n_stats;
    *chain = (ek_chain){.plan = plan, .rng = {{seed0, seed1 | 1}}, .terms = instances,
                        .rules = instances + plan->n_terms, .most_ties = INT64_MAX};
    chain->graph = graph_new(plan->n, plan->directed, plan->mode);
    int failed = !chain->graph;
    chain->direct = zeros(plan->n_terms, sizeof *chain->direct, &failed);
    chain->listeners = zeros(plan->n_terms + plan->n_rules, sizeof *chain->listeners, &failed);
    chain->eta = zeros(n_stats, sizeof(double), &failed);
    chain->stats = zeros(n_stats, sizeof(double), &failed);
    chain->pending = (ek_changes){.n_stats = plan->n_stats};
    chain->pending.stat = zeros(n_stats, sizeof(int32_t), &failed);
    chain->pending.slot = zeros(n_stats, sizeof(int32_t), &failed);
    chain->pending.value = zeros(n_stats, sizeof(double), &failed);
    chain->notes = (head_notes){zeros(n + 8, 1, &failed), zeros(n + 8, 1, &failed),
                                zeros(log_capacity(n), sizeof(ek_node), &failed),
                                .room = plan->n / NODES_PER_TOUCH};
    chain->queue.words = zeros(n >> 6, sizeof(uint64_t), &failed);
    chain->queue.summary = zeros(n >> QUEUE_BLOCK_SHIFT, sizeof(uint64_t), &failed);
    chain->choices = zeros(2 * n, sizeof *chain->choices, &failed);
    chain->choice_ends = zeros(2 * n, sizeof(double), &failed);
    if (failed || slack_allocate(&chain->slack, plan)) {
        ek_chain_free(chain);
        return NULL;
    }
    sort_instances(chain);
    chain->notes.logged = chain->notes.room;
    clear_notes(&chain->notes, plan->n, &chain->rng);
    return chain;
}

ek_status ek_chain_setup(ek_chain *chain) {
    const ek_plan *plan = chain->plan;
    for (int32_t k = 0; k < plan->n_terms + plan->n_rules; k++)
        TRY(ek_setup(chain->terms[k], chain->graph));
    TRY(table_build(&chain->table, plan, chain->terms, chain->graph));
    return visits_allocate(&chain->visits, plan, &chain->table);
}

void ek_chain_free(ek_chain *chain) {
    void *blocks[] = {chain->direct,        chain->listeners,    chain->eta,
                      chain->stats,         chain->pending.stat, chain->pending.slot,
                      chain->pending.value, chain->notes.mark,   chain->notes.luck,
                      chain->notes.log,     chain->queue.words,  chain->queue.summary,
                      chain->choices,       chain->choice_ends};
    for (size_t k = 0; k < sizeof blocks / sizeof *blocks; k++) free(blocks[k]);
    graph_free(chain->graph);
    slack_free(&chain->slack);
    table_free(&chain->table);
    visits_free(&chain->visits);
    free(chain);
}

void ek_teardown(ek_instance *instance) {
    if (instance->state && instance->kernel->teardown) instance->kernel->teardown(instance);
    instance->state = NULL;
}

ek_graph *ek_chain_graph(ek_chain *chain) { return chain->graph; }
double *ek_chain_statistics(ek_chain *chain) { return chain->stats; }
ek_tally *ek_chain_tally(ek_chain *chain) { return &chain->tally; }

int64_t ek_chain_ties(const ek_chain *chain, int only_free, ek_node *out) {
    const ek_plan *plan = chain->plan;
    int64_t count = 0;
    for (ek_node tail = 0; tail < plan->n; tail++) {
        ek_nodes heads = ek_neighbors(chain->graph, tail, EK_OUT);
        for (int32_t k = 0; k < heads.count; k++) {
            ek_node head = heads.ids[k];
            if (plan->mode ? plan->mode[tail] : !plan->directed && head < tail) continue;
            if (only_free && !is_free(plan, tail, head)) continue;
            out[2 * count] = tail, out[2 * count++ + 1] = head;
        }
    }
    return count;
}

ek_status ek_chain_toggle(ek_chain *chain, int64_t count, const ek_node *pairs) {
    for (int64_t k = 0; k < count; k++) TRY(force_toggle(chain, pairs[2 * k], pairs[2 * k + 1]));
    return EK_OK;
}

ek_status ek_chain_changes(ek_chain *chain, int64_t count, const ek_node *pairs, double *out) {
    for (int64_t k = 0; k < count; k++, out += chain->plan->n_stats) {
        ek_node tail = pairs[2 * k], head = pairs[2 * k + 1];
        graph_focus(chain->graph, tail);
        int32_t row = row_of(chain, tail, head);
        double unused;
        TRY(evaluate_in_place(chain, tail, head, row, &unused));
        record(chain, row, 1, out);
    }
    return EK_OK;
}

ek_status ek_chain_refuses(ek_chain *chain, const ek_move *move, int *refuse) {
    return ask_vetoes(chain, move, refuse);
}

ek_status ek_chain_allows(ek_chain *chain, int64_t count, const ek_node *pairs, uint8_t *out) {
    for (int64_t k = 0; k < count; k++) {
        ek_node tail = pairs[2 * k], head = pairs[2 * k + 1];
        int32_t step = 1 - 2 * ek_has_tie(chain->graph, tail, head);
        int refuse = !is_free(chain->plan, tail, head) ||
                     breaks_bounds(&chain->slack, tail, head, step);
        if (!refuse) TRY(vetoes_toggle(chain, tail, head, &refuse));
        out[k] = !refuse;
    }
    return EK_OK;
}
