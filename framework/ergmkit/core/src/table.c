#include <stdlib.h>
#include <string.h>

#include "chain.h"

/* Write the tabled terms' changes for one dyad after the last row. */
static ek_status append_row(class_table *table, const ek_plan *plan, ek_instance **terms,
                            ek_graph *graph, ek_node tail, ek_node head) {
    int64_t end = table->start[table->n_rows];
    graph_focus(graph, tail);
    for (int32_t t = 0; t < plan->n_terms; t++) {
        if (!plan->tabled[t]) continue;
        TRY(ek_evaluate(terms[t], graph, tail, head));
        const ek_changes *changes = &terms[t]->changes;
        for (int32_t k = 0; k < changes->count; k++)
            if (changes->value[k] != 0)
                table->entries[end++] =
                    (table_entry){plan->first_stat[t] + changes->stat[k], changes->value[k]};
    }
    table->start[table->n_rows + 1] = end;
    return EK_OK;
}

static int same_rows(const class_table *table, int32_t a, int32_t b) {
    const table_entry *x = table->entries + table->start[a], *y = table->entries + table->start[b];
    int64_t size = table->start[a + 1] - table->start[a];
    if (size != table->start[b + 1] - table->start[b]) return 0;
    for (int64_t k = 0; k < size; k++)
        if (x[k].stat != y[k].stat || x[k].value != y[k].value) return 0;
    return 1;
}

/* Keep the appended row, unless an equal one is among the `slots` of the hash table. */
static int32_t intern_row(class_table *table, int32_t *slots, size_t n_slots) {
    int32_t fresh = table->n_rows;
    uint64_t hash = 0, bits;
    for (int64_t k = table->start[fresh]; k < table->start[fresh + 1]; k++) {
        memcpy(&bits, &table->entries[k].value, sizeof bits);
        hash = (hash ^ bits ^ bits >> 32 ^ (uint64_t)table->entries[k].stat) * 0x9e3779b97f4a7c15u;
        hash ^= hash >> 29;
    }
    size_t slot = hash % n_slots;
    while (slots[slot] && !same_rows(table, slots[slot], fresh)) slot = (slot + 1) % n_slots;
    if (!slots[slot]) slots[slot] = table->n_rows++;
    return slots[slot];
}

static ek_status fill(class_table *table, const ek_plan *plan, ek_instance **terms,
                      ek_graph *graph, int32_t *slots, size_t n_slots) {
    int64_t capacity = 0;
    for (int32_t a = 0; a < plan->n_classes; a++)
        for (int32_t b = 0; b < plan->n_classes; b++) {
            ek_node tail = plan->class_members[plan->class_start[a]];
            ek_node head = plan->class_members[plan->class_start[b + 1] - 1];
            if (!is_dyad(plan, tail, head) || (plan->mode && plan->mode[tail])) continue;
            int64_t needed = table->start[table->n_rows] + plan->n_stats + 1;
            if (needed > capacity) {
                capacity = 2 * needed;
                table_entry *grown = realloc(table->entries, capacity * sizeof *grown);
                if (!grown) return EK_NO_MEMORY;
                table->entries = grown;
            }
            TRY(append_row(table, plan, terms, graph, tail, head));
            table->row[(size_t)a * plan->n_classes + b] = intern_row(table, slots, n_slots);
        }
    return EK_OK;
}

ek_status table_build(class_table *table, const ek_plan *plan, ek_instance **terms, ek_graph *graph) {
    size_t cells = (size_t)plan->n_classes * plan->n_classes + 1, n_slots = 2 * cells + 1;
    table->n_rows = 1;
    table->row = calloc(cells, sizeof *table->row);
    table->start = calloc(cells + 1, sizeof *table->start);
    table->log_odds = calloc(cells, sizeof *table->log_odds);
    int32_t *slots = calloc(n_slots, sizeof *slots);
    ek_status status = table->row && table->start && table->log_odds && slots
                           ? fill(table, plan, terms, graph, slots, n_slots)
                           : EK_NO_MEMORY;
    free(slots);
    return status;
}

void table_weigh(class_table *table, const double *eta) {
    for (int32_t row = 0; row < table->n_rows; row++) {
        double sum = 0;
        for (int64_t k = table->start[row]; k < table->start[row + 1]; k++)
            sum += eta[table->entries[k].stat] * table->entries[k].value;
        table->log_odds[row] = sum;
    }
}

void table_free(class_table *table) {
    free(table->row);
    free(table->start);
    free(table->entries);
    free(table->log_odds);
}
