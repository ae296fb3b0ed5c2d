/* Dyad-independent terms, collapsed into one look-up by the classes of the two nodes. */
#ifndef EK_TABLE_H
#define EK_TABLE_H

#include "engine.h"

typedef struct {
    int32_t stat;
    double value;
} table_entry;

/* Pairs of classes with the same changes share a row. Row 0 is for pairs that hold no dyad. Zeros
 * pad all rows to one width, so that the end of a loop over one is predictable. */
typedef struct {
    int32_t n_rows, width;
    int32_t *row;         /* classes x classes */
    table_entry *entries; /* rows x width */
    double *log_odds;
} class_table;

ek_status table_build(class_table *table, const ek_plan *plan, ek_instance **terms, ek_graph *graph);
void table_weigh(class_table *table, const double *eta);
void table_free(class_table *table);

/* The rows for a tail, by the class of the head. */
static inline const int32_t *table_rows(const class_table *table, const ek_plan *plan, ek_node tail) {
    return table->row + (size_t)plan->class_of[tail] * plan->n_classes;
}

static inline table_entry *table_entries(const class_table *table, int32_t row) {
    return table->entries + (size_t)row * table->width;
}

static inline int32_t class_size(const ek_plan *plan, int32_t k) {
    return plan->class_start[k + 1] - plan->class_start[k];
}

#endif
