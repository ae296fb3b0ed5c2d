/* How near each degree is to its bounds. */
#ifndef EK_BOUNDS_H
#define EK_BOUNDS_H

#include "space.h"

/* Negative if the bound is broken. */
typedef struct {
    int32_t over_low, under_high;
} slack;

/* One set of bounds, as it binds one end of a tie. An undirected graph's sets bind both. */
typedef struct {
    ek_bounds bounds;
    slack *cells; /* nodes x groups */
    int at_head;
} bound_end;

typedef struct {
    bound_end *ends, *stop;
    slack *cells;
} degree_slack;

ek_status slack_allocate(degree_slack *all, const ek_plan *plan);
void slack_free(degree_slack *all);

/* Runs the statement for each `cell` that a tie counts in. */
#define FOR_CELLS_OF_TIE(all, tail, head, statement)                                           \
    for (const bound_end *end = (all)->ends; end != (all)->stop; end++) {                      \
        ek_node node = end->at_head ? head : tail, other = end->at_head ? tail : head;         \
        if (end->bounds.scope && !dyads_contain(end->bounds.scope, node, other)) continue;     \
        slack *cells = end->cells + (size_t)node * end->bounds.n_groups;                       \
        const int32_t *groups = end->bounds.groups, *start = end->bounds.group_start + other;  \
        for (int32_t k = start[0], stop = start[1]; k < stop; k++) {                           \
            slack *cell = cells + groups[k];                                                   \
            statement;                                                                         \
        }                                                                                      \
    }

/* Whether a bound that the tie counts in would be broken after its count rose by `step`. */
static inline int breaks_bounds(const degree_slack *all, ek_node tail, ek_node head, int32_t step) {
    int32_t signs = 0;
    FOR_CELLS_OF_TIE(all, tail, head, signs |= (cell->over_low + step) | (cell->under_high - step));
    return signs < 0;
}

static inline void step_bounds(degree_slack *all, ek_node tail, ek_node head, int32_t step) {
    FOR_CELLS_OF_TIE(all, tail, head, (cell->over_low += step, cell->under_high -= step));
}

#endif
