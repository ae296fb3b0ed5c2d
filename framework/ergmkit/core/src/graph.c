#include "graph.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NODES_WITH_BITS = 4096, MOST_NODES_WITH_ROWS = 384, FIRST_CAPACITY = 14, PADDING = 8 };

_Static_assert(FIRST_CAPACITY + PADDING >= ALWAYS_READABLE, "lists are read in blocks");

static const ek_services services = {graph_new, graph_free, graph_toggle, graph_focus};

ek_graph *graph_new(int32_t n, int directed, const uint8_t *mode) {
    ek_graph *graph = calloc(1, sizeof *graph + PADDING * sizeof(ek_node));
    if (!graph) return NULL;
    ek_node *no_neighbors = (ek_node *)(graph + 1);
    for (int k = 0; k < PADDING; k++) no_neighbors[k] = n;
    size_t size = (size_t)n + 1;
    *graph = (ek_graph){.n = n, .directed = directed, .mode = mode, .services = &services};
    graph->nodes = calloc(size, sizeof *graph->nodes);
    graph->relation = calloc(size, 1);
    graph->scratch = calloc(size, 1);
    if (!graph->nodes || !graph->relation || !graph->scratch) {
        graph_free(graph);
        return NULL;
    }
    for (ek_node k = 0; k <= n; k++) graph->nodes[k].ids = no_neighbors;
    if (n <= MOST_NODES_WITH_BITS) { /* only an accelerator, so failure to allocate is harmless */
        int has_rows = n <= MOST_NODES_WITH_ROWS;
        graph->row_words = (n + 63) / 64;
        size_t words = size * graph->row_words, apart = has_rows && directed ? words : 0;
        graph->bits = calloc(words + 2 * apart + 1, sizeof *graph->bits);
        for (int way = EK_OUT; graph->bits && has_rows && way <= EK_BOTH; way++)
            graph->rows[way] = graph->bits + (way - EK_OUT) * apart;
    }
    return graph;
}

void graph_free(ek_graph *graph) {
    if (!graph) return;
    for (ek_node k = 0; graph->nodes && k < graph->n; k++)
        if (graph->nodes[k].capacity) free(graph->nodes[k].ids);
    free(graph->nodes);
    free(graph->relation);
    free(graph->scratch);
    free(graph->bits);
    free(graph);
}

static int grow(ek_adjacency *list, ek_node nobody) {
    int32_t capacity = list->capacity ? 2 * list->capacity + 2 : FIRST_CAPACITY;
    ek_node *ids = realloc(list->capacity ? list->ids : NULL, (capacity + PADDING) * sizeof *ids);
    if (!ids) return 0;
    for (int32_t k = list->degree; k < capacity + PADDING; k++) ids[k] = nobody;
    list->ids = ids, list->capacity = capacity;
    return 1;
}

/* The place of a neighbour. Most lists are short enough to search without a branch. */
static inline int32_t place_of(const ek_node *ids, ek_node other) {
    for (int32_t first = 0;; first += PADDING) {
        int32_t after = 0;
        for (int32_t k = 0; k < PADDING; k++) after |= -(ids[first + k] == other) & (k + 1);
        if (after) return first + after - 1;
    }
}

/* Move a neighbour to the run of its new relation. Strangers count as a fourth run, at the end. */
static inline void relate(ek_adjacency *list, ek_node other, int before, int after, ek_node nobody) {
    static const int run_of[] = {3, 0, 2, 1};
    int32_t *end[] = {&list->out_only, &list->out_degree, &list->degree};
    int run = run_of[before], target = run_of[after];
    int32_t at = run ? *end[run - 1] : 0;
    ek_node *ids = list->ids;
    if (before) at += place_of(ids + at, other);
    for (; run < target; run++) ids[at] = ids[--*end[run]], at = *end[run];
    for (; run > target; run--) ids[at] = ids[*end[run - 1]], at = (*end[run - 1])++;
    ids[at] = after ? other : nobody;
}

static inline int reversed(int relation) { return (relation >> 1 | relation << 1) & EK_BOTH; }

static inline void flip_bit(uint64_t *matrix, size_t words, uint32_t row, uint32_t column) {
    matrix[row * words + (column >> 6)] ^= (uint64_t)1 << (column & 63);
}

/* Give the head another relation to the tail, in every record of it. */
static inline void change_relation(ek_graph *graph, ek_node tail, ek_node head, int before, int after) {
    relate(graph->nodes + tail, head, before, after, graph->n);
    relate(graph->nodes + head, tail, reversed(before), reversed(after), graph->n);
    graph->n_ties += after & EK_OUT ? 1 : -1;
    if (tail == graph->focus) graph->relation[head] = (uint8_t)after;
    if (head == graph->focus) graph->relation[tail] = (uint8_t)reversed(after);
    if (!graph->bits) return;
    size_t words = graph->row_words;
    flip_bit(graph->bits, words, tail, head);
    if ((before ^ after) == EK_BOTH) {
        flip_bit(graph->bits, words, head, tail);
    } else if (graph->rows[EK_IN]) {
        flip_bit(graph->rows[EK_IN], words, head, tail);
        if (before & EK_IN) flip_bit(graph->rows[EK_BOTH], words, tail, head);
        if (before & EK_IN) flip_bit(graph->rows[EK_BOTH], words, head, tail);
    }
}

EK_FOR_EACH_CPU ek_status graph_toggle(ek_graph *graph, ek_node tail, ek_node head) {
    ek_adjacency *from = graph->nodes + tail, *to = graph->nodes + head;
    if (from->degree == from->capacity && !grow(from, graph->n)) return EK_NO_MEMORY;
    if (to->degree == to->capacity && !grow(to, graph->n)) return EK_NO_MEMORY;
    int before = tail == graph->focus
                     ? graph->relation[head]
                     : ek_has_tie(graph, tail, head) | ek_has_tie(graph, head, tail) << 1;
    /* With constant relations, each call compiles to a few straight moves. */
    if (!graph->directed && before) change_relation(graph, tail, head, EK_BOTH, 0);
    else if (!graph->directed) change_relation(graph, tail, head, 0, EK_BOTH);
    else if (before == 0) change_relation(graph, tail, head, 0, EK_OUT);
    else if (before == EK_OUT) change_relation(graph, tail, head, EK_OUT, 0);
    else if (before == EK_IN) change_relation(graph, tail, head, EK_IN, EK_BOTH);
    else change_relation(graph, tail, head, EK_BOTH, EK_IN);
    return EK_OK;
}

void graph_focus(ek_graph *graph, ek_node node) {
    if (node == graph->focus) return;
    uint8_t *relation = graph->relation;
    const ek_adjacency old = graph->nodes[graph->focus], new = graph->nodes[node];
    for (int32_t k = 0; k < old.degree; k++) relation[old.ids[k]] = 0;
    for (int32_t k = 0; k < new.degree; k++)
        relation[new.ids[k]] = (uint8_t)((k < new.out_degree) | (k >= new.out_only) << 1);
    graph->focus = node;
}
