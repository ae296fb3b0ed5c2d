/* Dyad-independent terms, collapsed into one look-up by the classes of the two nodes. */
#ifndef EK_TABLE_H
#define EK_TABLE_H

#include "engine.h"

typedef struct {
    int32_t stat;
    double value;
} table_entry;

/* Pairs of classes with the same changes share a row. Row 0 is for pairs that hold no dyad. */
typedef struct {
    int32_t n_rows;
    int32_t *row;   /* classes x classes */
    int64_t *start; /* of each row in `entries` */
    table_entry *entries;
    double *log_odds;
} class_table;

ek_status table_build(class_table *table, const ek_plan *plan, ek_instance **terms, ek_graph *graph);
void table_weigh(class_table *table, const double *eta);
void table_free(class_table *table);

/* The rows for a tail, by the class of the head. */
static inline const int32_t *table_rows(const class_table *table, const ek_plan *plan, ek_node tail) {
    return table->row + (size_t)plan->class_of[tail] * plan->n_classes;
}

static inline int32_t class_size(const ek_plan *plan, int32_t k) {
    return plan->class_start[k + 1] - plan->class_start[k];
}

#endif
