#include <stdlib.h>
#include <string.h>

#include "chain.h"

/* A table under construction. Its last row is a draft. */
typedef struct {
    class_table *table;
    size_t capacity; /* of rows */
    int32_t *slots;  /* a hash table of rows */
    size_t n_slots;
} builder;

static ek_status resize(builder *b, size_t capacity, int32_t width) {
    class_table *table = b->table;
    table_entry *entries = calloc(capacity * width + 1, sizeof *entries);
    if (!entries) return EK_NO_MEMORY;
    for (size_t row = 0; row < b->capacity; row++)
        memcpy(entries + row * width, table_entries(table, row), table->width * sizeof *entries);
    free(table->entries);
    table->entries = entries, table->width = width, b->capacity = capacity;
    return EK_OK;
}

/* Draft the tabled terms' changes for one dyad. */
static ek_status draft_row(builder *b, const ek_plan *plan, ek_instance **terms, ek_graph *graph,
                           ek_node tail, ek_node head) {
    class_table *table = b->table;
    if ((size_t)table->n_rows == b->capacity) TRY(resize(b, 2 * b->capacity, table->width));
    memset(table_entries(table, table->n_rows), 0, table->width * sizeof(table_entry));
    graph_focus(graph, tail);
    for (int32_t t = 0, used = 0; t < plan->n_terms; t++) {
        if (!plan->tabled[t]) continue;
        TRY(ek_evaluate(terms[t], graph, tail, head));
        const ek_changes *changes = &terms[t]->changes;
        for (int32_t k = 0; k < changes->count; k++) {
            if (changes->value[k] == 0) continue;
            if (used == table->width) TRY(resize(b, b->capacity, used + 1 + used / 8));
            table_entries(table, table->n_rows)[used++] =
                (table_entry){plan->first_stat[t] + changes->stat[k], changes->value[k]};
        }
    }
    return EK_OK;
}

static int same_rows(const class_table *table, int32_t a, int32_t b) {
    const table_entry *x = table_entries(table, a), *y = table_entries(table, b);
    for (int32_t k = 0; k < table->width; k++)
        if (x[k].stat != y[k].stat || x[k].value != y[k].value) return 0;
    return 1;
}

/* Keep the draft, unless the table has an equal row. */
static int32_t intern_row(builder *b) {
    class_table *table = b->table;
    const table_entry *draft = table_entries(table, table->n_rows);
    uint64_t hash = 0, bits;
    for (int32_t k = 0; k < table->width && draft[k].value != 0; k++) {
        memcpy(&bits, &draft[k].value, sizeof bits);
        hash = (hash ^ bits ^ bits >> 32 ^ (uint64_t)draft[k].stat) * 0x9e3779b97f4a7c15u;
        hash ^= hash >> 29;
    }
    size_t slot = hash % b->n_slots;
    while (b->slots[slot] && !same_rows(table, b->slots[slot], table->n_rows)) slot = (slot + 1) % b->n_slots;
    if (!b->slots[slot]) b->slots[slot] = table->n_rows++;
    return b->slots[slot];
}

static ek_status fill(builder *b, const ek_plan *plan, ek_instance **terms, ek_graph *graph) {
    TRY(resize(b, 16, 0));
    int32_t *cell = b->table->row;
    for (int32_t from = 0; from < plan->n_classes; from++)
        for (int32_t to = 0; to < plan->n_classes; to++, cell++) {
            ek_node tail = plan->class_members[plan->class_start[from]];
            ek_node head = plan->class_members[plan->class_start[to + 1] - 1];
            if (!is_dyad(plan, tail, head) || (plan->mode && plan->mode[tail])) continue;
            TRY(draft_row(b, plan, terms, graph, tail, head));
            *cell = intern_row(b);
        }
    return EK_OK;
}

ek_status table_build(class_table *table, const ek_plan *plan, ek_instance **terms, ek_graph *graph) {
    size_t cells = (size_t)plan->n_classes * plan->n_classes + 1;
    table->n_rows = 1;
    table->row = calloc(cells, sizeof *table->row);
    table->log_odds = calloc(cells, sizeof *table->log_odds);
    builder b = {table, 0, calloc(2 * cells + 1, sizeof *b.slots), 2 * cells + 1};
    ek_status status = table->row && table->log_odds && b.slots ? fill(&b, plan, terms, graph) : EK_NO_MEMORY;
    free(b.slots);
    return status;
}

void table_weigh(class_table *table, const double *eta) {
    for (int32_t row = 0; row < table->n_rows; row++) {
        const table_entry *entries = table_entries(table, row);
        double sum = 0;
        for (int32_t k = 0; k < table->width; k++) sum += eta[entries[k].stat] * entries[k].value;
        table->log_odds[row] = sum;
    }
}

void table_free(class_table *table) {
    free(table->row);
    free(table->entries);
    free(table->log_odds);
}
