/* Each dyad given all the others: its chance of a tie, and the rows of the pseudo-likelihood. */
#include "chain.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Whether the bounds or a veto refuse a flip of a free dyad. The focus stays on its tail. */
static inline ek_status refuses_flip(ek_chain *chain, ek_node tail, ek_node head, int tied, int *refuse) {
    *refuse = breaks_bounds(&chain->slack, tail, head, 1 - 2 * tied);
    if (*refuse || !chain->has_veto) return EK_OK;
    TRY(vetoes_toggle(chain, tail, head, refuse));
    graph_focus(chain->graph, tail);
    return EK_OK;
}

/* Local terms change nothing on a dyad whose head is far: over two steps from the tail. Its row of
 * the class table then says all, and what was found for one such dyad serves for the others. */
typedef struct {
    int is_local;
    ek_node *near; /* 1 + the tail, for the nodes that are not far from it */
    ek_node *listed; /* the same nodes, once each, if the tail was not marked before */
    int32_t n_listed;
    int32_t *taken; /* work space by class; zeros between rows */
    /* By the table's row, and zero until found: the chance of a tie; and 1 + the place among the
     * distinct rows, if the tie is refused and if it is legal. */
    double *chance;
    int32_t *row;
} far_dyads;

static ek_status far_new(far_dyads *far, const ek_chain *chain, int is_local) {
    size_t n = (size_t)chain->plan->n + 1, n_rows = chain->table.n_rows;
    *far = (far_dyads){.is_local = is_local, .chance = calloc(n_rows, sizeof(double))};
    far->near = calloc(3 * n + 2 * n_rows, sizeof(int32_t));
    if (!far->near || !far->chance) return EK_NO_MEMORY;
    far->listed = far->near + n, far->taken = far->near + 2 * n, far->row = far->near + 3 * n;
    return EK_OK;
}

static ek_status far_free(far_dyads *far, ek_status status) {
    free(far->near);
    free(far->chance);
    return status;
}

static inline void mark(far_dyads *far, ek_node tail, ek_nodes nodes) {
    int32_t count = far->n_listed;
    for (int32_t k = 0; k < nodes.count; k++) {
        far->listed[count] = nodes.ids[k];
        count += far->near[nodes.ids[k]] != tail + 1;
        far->near[nodes.ids[k]] = tail + 1;
    }
    far->n_listed = count;
}

/* Mark the nodes near a tail, unless that costs more than its `dyads`. Returns whether it did. */
static int mark_near(far_dyads *far, const ek_chain *chain, ek_node tail, int64_t dyads) {
    if (!far->is_local) return 0;
    ek_nodes first = ek_all_neighbors(chain->graph, tail);
    int64_t steps = 0;
    for (int32_t k = 0; chain->n_direct && k < first.count; k++)
        steps += chain->graph->nodes[first.ids[k]].degree;
    if (steps > 8 * dyads) return 0;
    far->n_listed = 0;
    mark(far, tail, (ek_nodes){&tail, 1});
    mark(far, tail, first);
    for (int32_t k = 0; steps && k < first.count; k++)
        mark(far, tail, ek_all_neighbors(chain->graph, first.ids[k]));
    return 1;
}

/* Add the chances of some dyads that have the same tail. */
static ek_status add_row_chances(ek_chain *chain, far_dyads *far, int64_t count,
                                 const ek_node *pairs, double *out) {
    const ek_plan *plan = chain->plan;
    ek_node tail = pairs[0];
    const int32_t *row_by_class = table_rows(&chain->table, plan, tail);
    int marked = mark_near(far, chain, tail, count);
    int is_open = plan->whole_row[tail] && !plan->n_bounds && !chain->has_veto;
    double last_log_odds = 0, last_chance = 0.5;
    graph_focus(chain->graph, tail);
    for (int64_t k = 0; k < count; k++) {
        ek_node head = pairs[2 * k + 1];
        int tied = (chain->graph->relation[head] & EK_OUT) != 0, refuse = !is_open;
        if (refuse && is_free(plan, tail, head)) TRY(refuses_flip(chain, tail, head, tied, &refuse));
        if (refuse) {
            out[k] += tied;
            continue;
        }
        int32_t row = row_by_class[plan->class_of[head]];
        int is_far = marked && far->near[head] != tail + 1;
        if (is_far && far->chance[row]) {
            out[k] += far->chance[row];
            continue;
        }
        double log_odds;
        TRY(evaluate_in_place(chain, tail, head, row, &log_odds));
        if (log_odds != last_log_odds) last_chance = 1 / (1 + exp(-(last_log_odds = log_odds)));
        if (is_far) far->chance[row] = last_chance;
        out[k] += last_chance;
    }
    return EK_OK;
}

ek_status ek_chain_chances(ek_chain *chain, int is_local, int64_t count, const ek_node *pairs,
                           double *out) {
    far_dyads far;
    ek_status status = far_new(&far, chain, is_local);
    for (int64_t first = 0, end = 0; !status && first < count; first = end) {
        while (end < count && pairs[2 * end] == pairs[2 * first]) end++;
        status = add_row_chances(chain, &far, end - first, pairs + 2 * first, out + first);
    }
    return far_free(&far, status);
}

void ek_all_dyads(int32_t n, int directed, const uint8_t *mode, ek_node *out) {
    for (ek_node tail = 0; tail < n; tail++) {
        if (mode && mode[tail]) continue;
        for (ek_node head = directed || mode ? 0 : tail; head < n; head++)
            if (mode ? mode[head] : head != tail) *out++ = tail, *out++ = head;
    }
}

static inline uint64_t scramble(uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
    x = (x ^ x >> 27) * 0x94d049bb133111ebu;
    return x ^ x >> 31;
}

/* Of the tie last evaluated. Rows are told apart by these 64 bits alone: in a full table, two of
 * them agree about once in ten billion tables. A sum ignores the order of the changes. */
static inline uint64_t hash_changes(const ek_chain *chain, int32_t row, int legal) {
    uint64_t hash = scramble(2 * (uint64_t)row + legal + 1);
    for (const direct_term *term = chain->direct; term < chain->direct + chain->n_direct; term++) {
        const ek_changes *changes = &term->instance->changes;
        for (int32_t k = 0; k < changes->count; k++) {
            if (changes->value[k] == 0) continue;
            uint64_t bits, stat = (uint64_t)term->first_stat + changes->stat[k] + 1;
            memcpy(&bits, changes->value + k, sizeof bits);
            hash += scramble(scramble(bits) + stat * 0x9e3779b97f4a7c15u);
        }
    }
    return hash;
}

/* 1 + the place among the rows of the changes last evaluated. The rows may gain one. */
static inline int32_t find_row(const ek_chain *chain, ek_rows *rows, int32_t row, int legal) {
    uint64_t hash = hash_changes(chain, row, legal), mask = 2 * (uint64_t)rows->capacity - 1;
    uint64_t slot = hash & mask;
    while (rows->slots[slot] && rows->hashes[rows->slots[slot] - 1] != hash) slot = (slot + 1) & mask;
    if (!rows->slots[slot]) {
        size_t width = chain->plan->n_stats;
        double *changes = memset(rows->changes + rows->count * width, 0, width * sizeof(double));
        record(chain, row, 1, changes);
        rows->hashes[rows->count] = hash;
        rows->legal[rows->count] = (uint8_t)legal;
        rows->dyads[rows->count] = 0;
        rows->slots[slot] = ++rows->count;
    }
    return rows->slots[slot];
}

static inline ek_status count_near(ek_chain *chain, ek_rows *rows, ek_node head, int legal) {
    int32_t row = row_of(chain, rows->tail, head);
    double unused;
    TRY(evaluate(chain, rows->tail, head, row, &unused));
    rows->dyads[find_row(chain, rows, row, legal) - 1] += rows->stride;
    return EK_OK;
}

static inline void count_far(ek_chain *chain, ek_rows *rows, far_dyads *far, int32_t row, int legal,
                             int32_t dyads) {
    int32_t *found = far->row + 2 * row + legal;
    if (!*found) {
        for (int32_t t = 0; t < chain->n_direct; t++) chain->direct[t].instance->changes.count = 0;
        *found = find_row(chain, rows, row, legal);
    }
    rows->dyads[*found - 1] += dyads;
}

/* How many members of a class are `least` or later. */
static inline int32_t members_from(const ek_plan *plan, int32_t class, ek_node least) {
    int32_t low = plan->class_start[class], end = plan->class_start[class + 1];
    for (int32_t high = least ? end : low; low < high;) {
        int32_t middle = low + (high - low) / 2;
        if (plan->class_members[middle] < least) low = middle + 1;
        else high = middle;
    }
    return end - low;
}

/* Count a whole row of free and legal dyads: the near heads one by one, the far ones by class. */
static ek_status count_by_class(ek_chain *chain, ek_rows *rows, far_dyads *far, ek_node least) {
    const ek_plan *plan = chain->plan;
    for (int32_t k = 0; k < far->n_listed; k++) {
        ek_node head = far->listed[k];
        if (head < least) continue;
        far->taken[plan->class_of[head]]++;
        if (is_dyad(plan, rows->tail, head) && !(chain->graph->relation[head] & EK_OUT))
            TRY(count_near(chain, rows, head, 1));
    }
    const int32_t *row_by_class = table_rows(&chain->table, plan, rows->tail);
    for (int32_t class = 0; class < plan->n_classes; class++) {
        int32_t dyads = members_from(plan, class, least) - far->taken[class];
        if (dyads && row_by_class[class]) count_far(chain, rows, far, row_by_class[class], 1, dyads);
        far->taken[class] = 0;
    }
    return EK_OK;
}

/* Count the dyads of `rows->tail` from `rows->place` on, or stop where the rows are full. */
static ek_status count_row(ek_chain *chain, ek_rows *rows, far_dyads *far, int32_t count) {
    const ek_plan *plan = chain->plan;
    const ek_node tail = rows->tail, least = plan->directed || plan->mode ? 0 : tail;
    int is_fresh = !rows->place, is_open = !plan->n_bounds && !chain->has_veto;
    if (is_fresh) {
        rows->place = count == plan->n ? least : 0;
        if (rows->stride > 1) rows->place += (int32_t)ek_random_below(&chain->rng, rows->stride);
    }
    int marked = mark_near(far, chain, tail, (count - rows->place) / rows->stride);
    graph_focus(chain->graph, tail);
    if (marked && is_fresh && is_open && plan->whole_row[tail] && rows->stride == 1 &&
        far->n_listed + plan->n_classes <= rows->capacity - rows->count) {
        rows->place = count;
        return count_by_class(chain, rows, far, least);
    }
    int32_t place = rows->place;
    for (; place < count && rows->count < rows->capacity; place += rows->stride) {
        ek_node head = candidate(plan, tail, count, place);
        if (!is_dyad(plan, tail, head) || head < least) continue;
        if (chain->graph->relation[head] & EK_OUT || !is_free(plan, tail, head)) continue;
        int refuse = 0;
        if (!is_open) TRY(refuses_flip(chain, tail, head, 0, &refuse));
        if (marked && far->near[head] != tail + 1)
            count_far(chain, rows, far, row_of(chain, tail, head), !refuse, rows->stride);
        else
            TRY(count_near(chain, rows, head, !refuse));
    }
    rows->place = place;
    return EK_OK;
}

ek_status ek_chain_rows(ek_chain *chain, int is_local, ek_rows *rows, ek_node end) {
    const ek_plan *plan = chain->plan;
    far_dyads far;
    ek_status status = far_new(&far, chain, is_local);
    for (; !status && rows->tail < end; rows->tail++, rows->place = 0) {
        if (plan->mode && plan->mode[rows->tail]) continue;
        int32_t count = candidate_count(plan, rows->tail);
        status = count_row(chain, rows, &far, count);
        if (rows->place < count) break;
    }
    return far_free(&far, status);
}
