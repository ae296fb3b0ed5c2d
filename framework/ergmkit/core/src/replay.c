/* The statistics of one graph: the changes from adding its ties one by one. */
#include "chain.h"

int64_t ek_first_stray(int32_t n, const uint8_t *mode, int64_t count, const ek_node *pairs) {
    for (int64_t k = 0; k < count; k++) {
        uint32_t tail = pairs[2 * k], head = pairs[2 * k + 1];
        if (tail >= (uint32_t)n || head >= (uint32_t)n || tail == head) return k;
        if (mode && (mode[tail] || !mode[head])) return k;
    }
    return -1;
}

ek_status ek_replay_start(ek_replay *replay, int32_t n, int directed, const uint8_t *mode) {
    if (!(replay->graph = graph_new(n, directed, mode))) return EK_NO_MEMORY;
    for (int32_t t = 0; t < replay->n_terms; t++) TRY(ek_setup(replay->terms[t], replay->graph));
    return EK_OK;
}

ek_status ek_replay_ties(ek_replay *replay, int64_t count, const ek_node *pairs) {
    ek_graph *graph = replay->graph;
    for (int64_t k = 0; k < count; k++) {
        ek_node tail = pairs[2 * k], head = pairs[2 * k + 1];
        graph_focus(graph, tail);
        double *totals = replay->totals;
        for (int32_t t = 0; t < replay->n_terms; t++) {
            TRY(ek_evaluate(replay->terms[t], graph, tail, head));
            const ek_changes *changes = &replay->terms[t]->changes;
            for (int32_t c = 0; c < changes->count; c++) totals[changes->stat[c]] += changes->value[c];
            totals += changes->n_stats;
        }
        replay->totals += replay->stride;
        if (!replay->keeps_ties) continue;
        TRY(graph_toggle(graph, tail, head));
        for (int32_t t = 0; t < replay->n_terms; t++)
            TRY(ek_notify(replay->terms[t], graph, tail, head, 1));
    }
    return EK_OK;
}

void ek_replay_end(ek_replay *replay) { graph_free(replay->graph); }
