/* Which dyads are free. */
#ifndef EK_SPACE_H
#define EK_SPACE_H

#include "engine.h"

static inline ek_nodes dyads_listed(const ek_dyads *set, ek_node tail) {
    const int64_t *start = set->listed_start + set->pattern_of[tail];
    return (ek_nodes){set->listed + start[0], (int32_t)(start[1] - start[0])};
}

static inline ek_nodes dyads_flipped(const ek_dyads *set, ek_node tail) {
    const int64_t *start = set->flip_start + tail;
    return (ek_nodes){set->flips + start[0], (int32_t)(start[1] - start[0])};
}

static inline ek_nodes notable_heads(const ek_plan *plan, int32_t set, ek_node tail) {
    ek_nodes listed = dyads_listed(plan->notable[set], tail);
    return listed.count ? listed : dyads_flipped(plan->notable[set], tail);
}

static inline int in_sorted(ek_nodes list, ek_node node) {
    if (!list.count) return 0;
    for (int32_t half; (half = list.count / 2); list.count -= half)
        list.ids += list.ids[half] <= node ? half : 0;
    return *list.ids == node;
}

static inline int dyads_contain(const ek_dyads *set, ek_node tail, ek_node head) {
    return set->inverted[set->pattern_of[tail]] ^ in_sorted(dyads_listed(set, tail), head) ^
           in_sorted(dyads_flipped(set, tail), head);
}

/* The caller has checked that the pair is a dyad: two nodes, of different modes if there are modes. */
static inline int is_free(const ek_plan *plan, ek_node tail, ek_node head) {
    return plan->whole_row[tail] || dyads_contain(plan->free, tail, head);
}

static inline int is_dyad(const ek_plan *plan, ek_node tail, ek_node head) {
    return tail != head && (!plan->mode || plan->mode[tail] != plan->mode[head]);
}

/* A row's candidates include each of its free heads once. They are its lists, or else everyone. */
static inline int32_t candidate_count(const ek_plan *plan, ek_node tail) {
    if (plan->free->inverted[plan->free->pattern_of[tail]]) return plan->n;
    int64_t count =
        (int64_t)dyads_listed(plan->free, tail).count + dyads_flipped(plan->free, tail).count;
    return count < plan->n ? (int32_t)count : plan->n;
}

static inline ek_node candidate(const ek_plan *plan, ek_node tail, int32_t count, int32_t k) {
    if (count == plan->n) return k;
    ek_nodes listed = dyads_listed(plan->free, tail);
    return k < listed.count ? listed.ids[k] : dyads_flipped(plan->free, tail).ids[k - listed.count];
}

#endif
