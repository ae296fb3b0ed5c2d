/* What the built-in kernels share. All of them give their change whether or not the tie exists. */
#ifndef ERGMKIT_TERMS_KERNEL_H
#define ERGMKIT_TERMS_KERNEL_H

#include <stdlib.h>

#include "ergmkit.h"

#define CHANGE(name) \
    static ek_status name(ek_instance *self, const ek_graph *graph, ek_node tail, ek_node head, \
                          ek_changes *out)

#define TERM(name, ...) \
    EK_EXPORT const ek_kernel name = {.abi = EK_ABI, .flags = EK_TIE_MAY_EXIST, __VA_ARGS__}

static inline void free_state(ek_instance *self) { free(self->state); }

/* 1 if the tie under evaluation is already in the graph. */
static inline int present(const ek_graph *graph, ek_node head) {
    return graph->relation[head] & EK_OUT;
}

static inline int reversed(int way) { return (way >> 1 | way << 1) & EK_BOTH; }

/* How the k-th of a node's neighbours stands to it. */
static inline int relation_at(const ek_adjacency *list, int32_t k) {
    return (k < list->out_degree) | (k >= list->out_only) << 1;
}

/* Write a node's relations into the graph's scratch, until `unmark`. */
static inline const uint8_t *mark(const ek_graph *graph, ek_node node) {
    const ek_adjacency list = graph->nodes[node];
    for (int32_t k = 0; k < list.degree; k++)
        graph->scratch[list.ids[k]] = (uint8_t)relation_at(&list, k);
    return graph->scratch;
}

static inline void unmark(const ek_graph *graph, ek_node node) {
    const ek_adjacency list = graph->nodes[node];
    for (int32_t k = 0; k < list.degree; k++) graph->scratch[list.ids[k]] = 0;
}

/* How many of `list` have a relation, in `marks`, that includes `leg`. */
static inline int32_t count_marked(ek_nodes list, const uint8_t *marks, int leg) {
    int32_t count = 0;
    for (int32_t k = 0; k < list.count; k++) count += (marks[list.ids[k]] & leg) == leg;
    return count;
}

/* Row r lists what statistics gain as a count rises from r; the last row stands for all later. */
typedef struct {
    int64_t n_rows;
    const int64_t *start;
    const int32_t *stat;
    const double *value;
} steps;

#define STEPS "int n_rows, int64[] start, int32[] stat, double[] value"

/* Add a row, `times` over, to the statistics from `first` on. A negative `first` adds nothing. */
static inline void add_step(const steps *table, int64_t row, int32_t first, double times,
                            ek_changes *out) {
    if (first < 0) return;
    if (row >= table->n_rows) row = table->n_rows - 1;
    for (int64_t k = table->start[row]; k < table->start[row + 1]; k++)
        ek_add(out, first + table->stat[k], times * table->value[k]);
}

/* Add another term's change, scaled, to the statistics from `first` on. */
static inline ek_status add_term(ek_instance *term, const ek_graph *graph, ek_node tail,
                                 ek_node head, int32_t first, double scale, ek_changes *out) {
    ek_status status = ek_evaluate(term, graph, tail, head);
    for (int32_t k = 0; k < term->changes.count; k++)
        ek_add(out, first + term->changes.stat[k], scale * term->changes.value[k]);
    return status;
}

#endif
