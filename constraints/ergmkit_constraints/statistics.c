/* A veto of the moves that change a term's statistics. The term sees a copy of the graph, on which
 * a move can be taken back. */
#include <math.h>
#include <stdlib.h>

#include "ergmkit.h"

typedef struct {
    ek_instance *term;
} inputs;

typedef struct {
    ek_graph *copy;
    struct { double change, size; } sums[];
} state;

static ek_status setup(ek_instance *self, const ek_graph *graph) {
    ek_instance *term = ((const inputs *)self->inputs)->term;
    state *own = self->state = calloc(1, sizeof *own + term->changes.n_stats * sizeof *own->sums);
    if (own) own->copy = graph->services->new_graph(graph->n, graph->directed, graph->mode);
    return own && own->copy ? ek_setup(term, own->copy) : EK_NO_MEMORY;
}

static void teardown(ek_instance *self) {
    state *own = self->state;
    if (own->copy) own->copy->services->free_graph(own->copy);
    free(own);
}

static ek_status toggled(ek_instance *self, const ek_graph *graph, ek_node tail, ek_node head,
                         int added) {
    ek_graph *copy = ((state *)self->state)->copy;
    ek_status status = copy->services->toggle(copy, tail, head);
    return status ? status : ek_notify(((const inputs *)self->inputs)->term, copy, tail, head, added);
}

/* Flip a dyad of the copy, and add the effect on the statistics to the sums. */
static ek_status flip_counted(ek_instance *self, ek_node tail, ek_node head) {
    ek_instance *term = ((const inputs *)self->inputs)->term;
    state *own = self->state;
    own->copy->services->focus(own->copy, tail);
    int present = ek_has_tie(own->copy, tail, head);
    ek_status status = present ? toggled(self, NULL, tail, head, 0) : EK_OK;
    if (!status) status = ek_evaluate(term, own->copy, tail, head);
    for (int32_t k = 0; !status && k < term->changes.count; k++) {
        double value = term->changes.value[k];
        own->sums[term->changes.stat[k]].change += present ? -value : value;
        own->sums[term->changes.stat[k]].size += fabs(value);
    }
    return status || present ? status : toggled(self, NULL, tail, head, 1);
}

/* Take the move back on the copy to find its effect, then make it again. */
static ek_status veto(ek_instance *self, const ek_graph *graph, const ek_move *move, int *refuse) {
    state *own = self->state;
    ek_status status = EK_OK;
    for (int32_t k = 0; !status && k < move->count; k++)
        status = flip_counted(self, move->tail[k], move->head[k]);
    for (int32_t k = 0; !status && k < move->count; k++)
        status = toggled(self, NULL, move->tail[k], move->head[k],
                         ek_has_tie(graph, move->tail[k], move->head[k]));
    *refuse = 0;
    for (int32_t k = 0; k < ((const inputs *)self->inputs)->term->changes.n_stats; k++) {
        *refuse |= !(fabs(own->sums[k].change) <= 1e-12 * (1 + own->sums[k].size));
        own->sums[k].change = own->sums[k].size = 0;
    }
    return status;
}

EK_EXPORT const ek_kernel same_statistics = {
    .abi = EK_ABI, .inputs = "term term", .setup = setup, .toggled = toggled, .teardown = teardown,
    .veto = veto};
