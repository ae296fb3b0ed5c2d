/* The nodes that two nodes both have a given relation to.
 *
 * Neighbour lists are short, so the time would go in mispredicted ends of loops: they are read
 * eight nodes at a time, into one word. Small graphs count by intersecting rows of bits. */
#ifndef ERGMKIT_TERMS_PARTNERS_H
#define ERGMKIT_TERMS_PARTNERS_H

#include "kernel.h"

static const uint64_t ONES = 0x0101010101010101u;

static inline int32_t sum_of_bytes(uint64_t word) { return (int32_t)(word * ONES >> 56); }

/* Compilers know this idiom, and use the processor's instruction where there is one. */
static inline int32_t count_bits(uint64_t word) {
    word -= word >> 1 & 0x55 * ONES;
    word = (word & 0x33 * ONES) + (word >> 2 & 0x33 * ONES);
    return sum_of_bytes((word + (word >> 4)) & 0x0f * ONES);
}

/* The lowest bit of each byte, side by side. */
static inline uint64_t pack_bytes(uint64_t word) { return (word & ONES) * 0x0102040810204080u >> 56; }

static inline uint64_t eight_marks(const uint8_t *marks, const ek_node *ids) {
    uint64_t word = 0;
    for (int k = 0; k < 8; k++) word |= (uint64_t)marks[ids[k]] << 8 * k;
    return word;
}

enum { STRETCH = 32 };

/* A stretch of a node's neighbours, with a bit for each: by way, who has that relation to the focus
 * and who has it to the node. */
typedef struct {
    const ek_node *ids;
    uint32_t to_focus[4], to_node[4];
} overlap;

static inline uint32_t lowest_bits(int32_t count) {
    count = count > 0 ? count : 0;
    return (uint32_t)(((uint64_t)1 << (count < STRETCH ? count : STRETCH)) - 1);
}

static inline overlap overlap_from(const ek_graph *graph, const ek_adjacency *list, int32_t first) {
    uint32_t out = 0, in = 0;
    int32_t left = list->degree - first, count = left < STRETCH ? left : STRETCH;
    for (int32_t k = 0; k < count; k += 8) {
        uint64_t relations = eight_marks(graph->relation, list->ids + first + k);
        out |= (uint32_t)pack_bytes(relations) << k;
        in |= (uint32_t)pack_bytes(relations >> 1) << k;
    }
    uint32_t named = lowest_bits(list->out_degree - first), namers = ~lowest_bits(list->out_only - first);
    return (overlap){list->ids + first, {out | in, out, in, out & in}, {0, named, namers, named & namers}};
}

/* The neighbours that have the relation `way` to a node, in a form that is quick to intersect. */
typedef struct {
    const uint64_t *row;
    const uint8_t *marks;
    ek_nodes marked; /* in the graph's scratch, until `close_circle` */
    int way;
} circle;

/* `words` is the length of the graph's rows of bits, or 0 if it has none. */
static inline const uint64_t *row_of(const ek_graph *graph, size_t node, int way, size_t words) {
    return graph->rows[way] + node * words;
}

/* Give `value` to a list in the scratch marks, and 0 to the rest of its last block. */
static inline void set_marks(uint8_t *marks, ek_nodes list, uint8_t value) {
    for (int32_t first = 0; first < list.count; first += 8)
        for (int32_t k = first; k < first + 8; k++) marks[list.ids[k]] = k < list.count ? value : 0;
}

/* At most one circle of a node other than the focus may be open. */
static inline circle open_circle(const ek_graph *graph, ek_node node, int way, int at_focus, size_t words) {
    if (words) return (circle){.row = row_of(graph, node, way, words)};
    if (at_focus) return (circle){.marks = graph->relation, .way = way};
    circle opened = {NULL, graph->scratch, ek_neighbors(graph, node, way), way};
    set_marks(graph->scratch, opened.marked, EK_BOTH);
    return opened;
}

static inline void close_circle(const ek_graph *graph, const circle *opened) {
    set_marks(graph->scratch, opened->marked, 0);
}

/* How many of the circle have the relation `way` to `node`. */
static inline int32_t count_shared(const ek_graph *graph, const circle *set, ek_node node, int way,
                                   size_t words) {
    int32_t count = 0;
    if (words) {
        const uint64_t *row = row_of(graph, node, way, words);
        for (size_t w = 0; w < words; w++) count += count_bits(row[w] & set->row[w]);
        return count;
    }
    ek_nodes list = ek_neighbors(graph, node, way);
    for (int32_t k = 0; k < list.count; k += 8) {
        uint64_t lacking = ~eight_marks(set->marks, list.ids + k) & ONES * (uint64_t)set->way;
        int32_t beyond = k + 8 - list.count;
        count += sum_of_bytes(~(lacking | lacking >> 1) & ONES >> 8 * (beyond > 0 ? beyond : 0));
    }
    return count;
}

#endif
