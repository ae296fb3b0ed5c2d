/* Operators that show their term another graph: a part of this one, or its undirected form. */
#include <stdlib.h>

#include "operator.h"

/* The start of every view's inputs. `mode` is read only if `bipartite`. */
typedef struct {
    ek_instance *inner;
    int64_t n, directed, bipartite;
    const uint8_t *mode;
} view;
#define VIEW_INPUTS "term inner, int n, int directed, int bipartite, uint8[] mode, "

/* `blank` stays empty: a filter is evaluated on it. */
typedef struct {
    ek_graph *shown, *blank;
} graphs;

/* The dyad of the shown graph that a toggle flips. There is none if its tail is negative. */
typedef struct {
    ek_node tail, head;
} image;
static const image NOWHERE = {-1, -1};

static ek_status setup(ek_instance *self, const ek_graph *graph) {
    const view *in = self->inputs;
    graphs *own = self->state = calloc(1, sizeof *own);
    if (!own) return EK_NO_MEMORY;
    own->shown = graph->services->new_graph((int32_t)in->n, (int)in->directed,
                                            in->bipartite ? in->mode : NULL);
    return own->shown ? ek_setup(in->inner, own->shown) : EK_NO_MEMORY;
}

static void teardown(ek_instance *self) {
    graphs *own = self->state;
    free_own(own->shown);
    free_own(own->blank);
    free(own);
}

static ek_status change_at(ek_instance *self, image dyad, ek_changes *out) {
    if (dyad.tail < 0) return EK_OK;
    ek_instance *inner = ((const view *)self->inputs)->inner;
    TRY(evaluate_on(inner, ((graphs *)self->state)->shown, dyad.tail, dyad.head));
    add_changes(out, &inner->changes, 0, 1);
    return EK_OK;
}

static ek_status toggle_at(ek_instance *self, image dyad, int added) {
    if (dyad.tail < 0) return EK_OK;
    return toggle_on(((const view *)self->inputs)->inner, ((graphs *)self->state)->shown, dyad.tail,
                     dyad.head, added);
}

/* Subgraphs. Each node has a place in the shown graph as a tail and one as a head, or -1. */
typedef struct {
    view view;
    const int32_t *as_tail, *as_head;
} subgraph;

static image in_subgraph(const subgraph *in, const ek_graph *graph, ek_node tail, ek_node head) {
    image dyad = {in->as_tail[tail], in->as_head[head]};
    if (!graph->directed && (dyad.tail < 0 || dyad.head < 0))
        dyad = (image){in->as_tail[head], in->as_head[tail]};
    return dyad.head < 0 ? NOWHERE : dyad;
}

static ek_status subgraph_change(ek_instance *self, const ek_graph *graph, ek_node tail,
                                 ek_node head, ek_changes *out) {
    return change_at(self, in_subgraph(self->inputs, graph, tail, head), out);
}

static ek_status subgraph_toggled(ek_instance *self, const ek_graph *graph, ek_node tail,
                                  ek_node head, int added) {
    return toggle_at(self, in_subgraph(self->inputs, graph, tail, head), added);
}

EK_EXPORT const ek_kernel on_induced = {
    .abi = EK_ABI, .inputs = VIEW_INPUTS "int32[] as_tail, int32[] as_head",
    .setup = setup, .toggled = subgraph_toggled, .teardown = teardown, .change = subgraph_change};

/* Undirected forms. */
enum { WEAK, STRONG, UPPER, LOWER };
typedef struct {
    view view;
    int64_t rule;
} symmetrized;

static image when_symmetrized(const symmetrized *in, const ek_graph *graph, ek_node tail,
                              ek_node head) {
    int counts = in->rule >= UPPER ? (tail < head) == (in->rule == UPPER)
                                   : ek_has_tie(graph, head, tail) == (in->rule == STRONG);
    return counts ? (image){tail, head} : NOWHERE;
}

static ek_status symmetrized_change(ek_instance *self, const ek_graph *graph, ek_node tail,
                                    ek_node head, ek_changes *out) {
    return change_at(self, when_symmetrized(self->inputs, graph, tail, head), out);
}

static ek_status symmetrized_toggled(ek_instance *self, const ek_graph *graph, ek_node tail,
                                     ek_node head, int added) {
    return toggle_at(self, when_symmetrized(self->inputs, graph, tail, head), added);
}

EK_EXPORT const ek_kernel on_symmetrized = {
    .abi = EK_ABI, .inputs = VIEW_INPUTS "int rule", .setup = setup,
    .toggled = symmetrized_toggled, .teardown = teardown, .change = symmetrized_change};

/* Filters. `passes` says whether a value below, at or above the threshold keeps a tie. */
typedef struct {
    view view;
    ek_instance *filter;
    double threshold;
    const uint8_t *passes;
} filtered;

static ek_status filtered_setup(ek_instance *self, const ek_graph *graph) {
    TRY(setup(self, graph));
    graphs *own = self->state;
    own->blank = graph->services->new_graph(graph->n, graph->directed, graph->mode);
    return own->blank ? ek_setup(((const filtered *)self->inputs)->filter, own->blank) : EK_NO_MEMORY;
}

static ek_status apply_filter(ek_instance *self, image *dyad) {
    const filtered *in = self->inputs;
    TRY(evaluate_on(in->filter, ((graphs *)self->state)->blank, dyad->tail, dyad->head));
    double value = in->filter->changes.count ? in->filter->changes.value[0] : 0;
    if (!in->passes[(value >= in->threshold) + (value > in->threshold)]) *dyad = NOWHERE;
    return EK_OK;
}

static ek_status filtered_change(ek_instance *self, const ek_graph *graph, ek_node tail,
                                 ek_node head, ek_changes *out) {
    image dyad = {tail, head};
    TRY(apply_filter(self, &dyad));
    return change_at(self, dyad, out);
}

static ek_status filtered_toggled(ek_instance *self, const ek_graph *graph, ek_node tail,
                                  ek_node head, int added) {
    image dyad = {tail, head};
    TRY(apply_filter(self, &dyad));
    return toggle_at(self, dyad, added);
}

EK_EXPORT const ek_kernel on_filtered = {
    .abi = EK_ABI, .inputs = VIEW_INPUTS "term filter, double threshold, uint8[] passes",
    .setup = filtered_setup, .toggled = filtered_toggled, .teardown = teardown,
    .change = filtered_change};
