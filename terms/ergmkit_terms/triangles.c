/* Closed triples. */
#include "kernel.h"

typedef struct {
    const uint8_t *closed; /* by 4 × a third node's relation to the tail + that to the head */
} triangle_inputs;

CHANGE(count_triangles) {
    const uint8_t *closed = ((const triangle_inputs *)self->inputs)->closed;
    const ek_adjacency list = graph->nodes[head];
    int32_t count = 0;
    for (int32_t k = 0; k < list.degree; k++)
        count += closed[4 * graph->relation[list.ids[k]] + relation_at(&list, k)];
    ek_add(out, 0, count);
    return EK_OK;
}

TERM(closed_triples, .inputs = "uint8[] closed", .change = count_triangles);

/* Ties in a triangle of mutual pairs. */
CHANGE(count_simmelian_ties) {
    if (!(graph->relation[head] & EK_IN)) return EK_OK;
    ek_nodes thirds = ek_neighbors(graph, head, EK_BOTH);
    const uint8_t *of_tail = graph->relation, *of_head = mark(graph, head);
    int32_t pairs = 0, closes = 0, own = present(graph, head);
    for (int32_t k = 0; k < thirds.count; k++) {
        if (of_tail[thirds.ids[k]] != EK_BOTH) continue;
        ek_nodes friends = ek_neighbors(graph, thirds.ids[k], EK_BOTH);
        pairs += count_marked(friends, of_tail, EK_BOTH) == own;
        pairs += count_marked(friends, of_head, EK_BOTH) == own;
        closes = 1;
    }
    unmark(graph, head);
    ek_add(out, 0, 2 * (pairs + closes));
    return EK_OK;
}

TERM(simmelian_ties, .change = count_simmelian_ties);

/* The percentage of connected triples that are triangles, in groups with no ties between them. */
typedef struct {
    const int32_t *group;
} percent_inputs;

typedef struct {
    double closed, connected;
} triples;

static triples triples_made(const ek_graph *graph, ek_node tail, ek_node head, int own) {
    int32_t closed = count_marked(ek_all_neighbors(graph, head), mark(graph, tail), EK_BOTH);
    unmark(graph, tail);
    int32_t stars = graph->nodes[tail].degree + graph->nodes[head].degree - 2 * own;
    return (triples){closed, stars - 2 * closed};
}

static triples plus(triples total, triples made, int times) {
    return (triples){total.closed + times * made.closed, total.connected + times * made.connected};
}

static double percent(triples total) {
    return total.connected > 0 ? 100 * total.closed / total.connected : 0;
}

static ek_status start_triples(ek_instance *self, const ek_graph *graph) {
    self->state = calloc((size_t)self->changes.n_stats + 1, sizeof(triples));
    return self->state ? EK_OK : EK_NO_MEMORY;
}

static ek_status track_triples(ek_instance *self, const ek_graph *graph, ek_node tail,
                               ek_node head, int added) {
    triples *total = (triples *)self->state + ((const percent_inputs *)self->inputs)->group[tail];
    *total = plus(*total, triples_made(graph, tail, head, added), added ? 1 : -1);
    return EK_OK;
}

CHANGE(change_percent) {
    int32_t group = ((const percent_inputs *)self->inputs)->group[tail], own = present(graph, head);
    triples now = ((const triples *)self->state)[group];
    triples made = triples_made(graph, tail, head, own);
    ek_add(out, group, percent(plus(now, made, 1 - own)) - percent(plus(now, made, -own)));
    return EK_OK;
}

TERM(triangle_percent, .inputs = "int32[] group", .setup = start_triples,
     .toggled = track_triples, .teardown = free_state, .change = change_percent);
