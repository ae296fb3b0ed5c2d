#include "bounds.h"

#include <stdlib.h>

ek_status slack_allocate(degree_slack *all, const ek_plan *plan) {
    size_t n_cells = 0;
    for (int32_t b = 0; b < plan->n_bounds; b++) n_cells += (size_t)plan->n * plan->bounds[b].n_groups;
    slack *cells = all->cells = calloc(n_cells + 1, sizeof *cells);
    all->stop = all->ends = calloc(2 * (size_t)plan->n_bounds + 1, sizeof *all->ends);
    if (!cells || !all->ends) return EK_NO_MEMORY;
    for (const ek_bounds *bounds = plan->bounds; bounds != plan->bounds + plan->n_bounds; bounds++) {
        for (int at_head = 0; at_head < 2; at_head++)
            if (!plan->directed || at_head == bounds->incoming)
                *all->stop++ = (bound_end){*bounds, cells, at_head};
        for (size_t k = 0; k < (size_t)plan->n * bounds->n_groups; k++)
            *cells++ = (slack){-bounds->low[k], bounds->high[k]};
    }
    return EK_OK;
}

void slack_free(degree_slack *all) {
    free(all->ends);
    free(all->cells);
}
