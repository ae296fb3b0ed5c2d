/* Free dyads and degree bounds. */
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

/* For the bounds of `node` that a tie with `other` counts in: how many would be broken after
 * their counts rose by `step`. With `apply`, they do rise. */
static inline int32_t step_end(const ek_bounds *bounds, int32_t *counts, ek_node node,
                               ek_node other, int32_t step, int apply) {
    if (bounds->scope && !dyads_contain(bounds->scope, node, other)) return 0;
    int32_t broken = 0;
    for (int32_t k = bounds->group_start[other]; k < bounds->group_start[other + 1]; k++) {
        size_t cell = (size_t)node * bounds->n_groups + bounds->groups[k];
        int32_t count = counts[cell] + step;
        broken += (count < bounds->low[cell]) | (count > bounds->high[cell]);
        if (apply) counts[cell] = count;
    }
    return broken;
}

/* The same for all the bounds that a tie counts in. */
static inline int32_t step_bounds(const ek_plan *plan, int32_t *const *counts, ek_node tail,
                                  ek_node head, int32_t step, int apply) {
    int32_t broken = 0;
    for (int32_t b = 0; b < plan->n_bounds; b++) {
        const ek_bounds *bounds = plan->bounds + b;
        if (!plan->directed || !bounds->incoming)
            broken += step_end(bounds, counts[b], tail, head, step, apply);
        if (!plan->directed || bounds->incoming)
            broken += step_end(bounds, counts[b], head, tail, step, apply);
    }
    return broken;
}

#endif
