/* A term on the ties that a dyad-independent gate lets through. The statistic that the gate
 * changes, times `stride`, says where the term's statistics begin. */
#include "kernel.h"

typedef struct {
    ek_instance *gate, *term;
    int64_t stride;
} inputs;

static int32_t group_of(const inputs *in, const ek_graph *graph, ek_node tail, ek_node head) {
    ek_evaluate(in->gate, graph, tail, head); /* the built-in gates cannot fail */
    const ek_changes *passed = &in->gate->changes;
    return passed->count && passed->value[0] != 0 ? passed->stat[0] : -1;
}

static ek_status setup(ek_instance *self, const ek_graph *graph) {
    const inputs *in = self->inputs;
    self->state = graph->services->new_graph(graph->n, graph->directed, graph->mode);
    return self->state ? ek_setup(in->term, self->state) : EK_NO_MEMORY;
}

static ek_status toggled(ek_instance *self, const ek_graph *graph, ek_node tail, ek_node head,
                         int added) {
    const inputs *in = self->inputs;
    if (group_of(in, graph, tail, head) < 0) return EK_OK;
    ek_status status = graph->services->toggle(self->state, tail, head);
    return status ? status : ek_notify(in->term, self->state, tail, head, added);
}

static void teardown(ek_instance *self) {
    ek_graph *inside = self->state;
    inside->services->free_graph(inside);
}

CHANGE(change) {
    const inputs *in = self->inputs;
    int32_t group = group_of(in, graph, tail, head);
    if (group < 0) return EK_OK;
    graph->services->focus(self->state, tail);
    return add_term(in->term, self->state, tail, head, group * (int32_t)in->stride, 1, out);
}

TERM(on_subgraph, .inputs = "term gate, term term, int stride", .setup = setup,
     .toggled = toggled, .teardown = teardown, .change = change);

/* A dyad-independent term needs no graph of its own. */
CHANGE(change_if_passed) {
    const inputs *in = self->inputs;
    if (group_of(in, graph, tail, head) < 0) return EK_OK;
    return add_term(in->term, graph, tail, head, 0, 1, out);
}

TERM(gated, .inputs = "term gate, term term", .change = change_if_passed);
