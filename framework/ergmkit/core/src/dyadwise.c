/* Each dyad given all the others: its chance of a tie, and the rows of the pseudo-likelihood. */
#include "chain.h"

#include <math.h>
#include <string.h>

/* Whether the bounds or a veto refuse a flip of a free dyad. The focus stays on its tail. */
static inline ek_status refuses_flip(ek_chain *chain, ek_node tail, ek_node head, int tied, int *refuse) {
    *refuse = breaks_bounds(&chain->slack, tail, head, 1 - 2 * tied);
    if (*refuse || !chain->has_veto) return EK_OK;
    TRY(vetoes_toggle(chain, tail, head, refuse));
    graph_focus(chain->graph, tail);
    return EK_OK;
}

ek_status ek_chain_chances(ek_chain *chain, int64_t count, const ek_node *pairs, double *out) {
    double last_log_odds = 0, last_chance = 0.5;
    for (int64_t k = 0; k < count; k++) {
        ek_node tail = pairs[2 * k], head = pairs[2 * k + 1];
        graph_focus(chain->graph, tail);
        int tied = (chain->graph->relation[head] & EK_OUT) != 0, refuse = 1;
        if (is_free(chain->plan, tail, head)) TRY(refuses_flip(chain, tail, head, tied, &refuse));
        if (refuse) {
            out[k] += tied;
            continue;
        }
        int lifted = tied && !chain->reads_with_tie;
        double log_odds;
        if (lifted) TRY(flip(chain, tail, head, 0));
        TRY(evaluate(chain, tail, head, row_of(chain, tail, head), &log_odds));
        if (lifted) TRY(flip(chain, tail, head, 1));
        if (log_odds != last_log_odds) last_chance = 1 / (1 + exp(-(last_log_odds = log_odds)));
        out[k] += last_chance;
    }
    return EK_OK;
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

static inline ek_status count_dyad(ek_chain *chain, ek_rows *rows, ek_node tail, ek_node head) {
    const ek_plan *plan = chain->plan;
    int refuse;
    TRY(refuses_flip(chain, tail, head, 0, &refuse));
    int32_t row = row_of(chain, tail, head);
    double unused;
    TRY(evaluate(chain, tail, head, row, &unused));
    uint64_t hash = hash_changes(chain, row, !refuse), mask = 2 * (uint64_t)rows->capacity - 1;
    uint64_t slot = hash & mask;
    while (rows->slots[slot] && rows->hashes[rows->slots[slot] - 1] != hash) slot = (slot + 1) & mask;
    if (!rows->slots[slot]) {
        rows->hashes[rows->count] = hash;
        rows->legal[rows->count] = !refuse;
        record(chain, row, 1, rows->changes + (size_t)rows->count * plan->n_stats);
        rows->slots[slot] = ++rows->count;
    }
    rows->dyads[rows->slots[slot] - 1] += rows->stride;
    return EK_OK;
}

ek_status ek_chain_rows(ek_chain *chain, ek_rows *rows, ek_node end) {
    const ek_plan *plan = chain->plan;
    for (; rows->tail < end; rows->tail++, rows->place = 0) {
        ek_node tail = rows->tail;
        if (plan->mode && plan->mode[tail]) continue;
        int32_t count = candidate_count(plan, tail);
        int upper_half = !plan->directed && !plan->mode;
        if (!rows->place) {
            rows->place = upper_half && count == plan->n ? tail + 1 : 0;
            if (rows->stride > 1) rows->place += (int32_t)ek_random_below(&chain->rng, rows->stride);
        }
        graph_focus(chain->graph, tail);
        for (; rows->place < count; rows->place += rows->stride) {
            if (rows->count == rows->capacity) return EK_OK;
            ek_node head = candidate(plan, tail, count, rows->place);
            if (!is_dyad(plan, tail, head) || (upper_half && head < tail)) continue;
            if (chain->graph->relation[head] & EK_OUT || !is_free(plan, tail, head)) continue;
            TRY(count_dyad(chain, rows, tail, head));
        }
    }
    return EK_OK;
}
