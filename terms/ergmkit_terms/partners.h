/* Counting the nodes that two nodes both have a given relation to.
 *
 * Small graphs intersect rows of bits. Others read neighbour lists, which are short, so that the
 * time goes in mispredicted ends of loops: they are read eight nodes at a time, into one word. */
#ifndef ERGMKIT_TERMS_PARTNERS_H
#define ERGMKIT_TERMS_PARTNERS_H

#include "kernel.h"

#ifdef _MSC_VER
#define ALWAYS_INLINE __forceinline
#else
#define ALWAYS_INLINE inline __attribute__((always_inline))
#endif

static const uint64_t ONES = 0x0101010101010101u;

/* The neighbours that have the relation `way` to a node, in a form that is quick to intersect. */
typedef struct {
    const uint64_t *row;
    const uint8_t *marks;
    ek_nodes marked; /* in the graph's scratch, until `close_circle` */
    int way;
} circle;

static inline int32_t sum_of_bytes(uint64_t word) { return (int32_t)(word * ONES >> 56); }

/* The number of bits in each byte. Not every x86-64 has an instruction to count them. */
static inline uint64_t bits_by_byte(uint64_t word) {
    word -= word >> 1 & 0x55 * ONES;
    word = (word & 0x33 * ONES) + (word >> 2 & 0x33 * ONES);
    return (word + (word >> 4)) & 0x0f * ONES;
}

static inline const uint64_t *row_of(const ek_graph *graph, ek_node node, int way) {
    return graph->rows[way] + node * graph->row_words;
}

/* Give `value` to a list in the scratch marks, and 0 to the rest of its last block. */
static inline void set_marks(const ek_graph *graph, ek_nodes list, uint8_t value) {
    uint8_t *marks = graph->scratch;
    for (int32_t first = 0; first < list.count; first += 8)
        for (int32_t k = first; k < first + 8; k++) marks[list.ids[k]] = k < list.count ? value : 0;
}

/* At most one circle of a node other than the focus may be open. */
static ALWAYS_INLINE circle open_circle(const ek_graph *graph, ek_node node, int way, int by_rows) {
    if (by_rows) return (circle){.row = row_of(graph, node, way)};
    if (node == graph->focus) return (circle){.marks = graph->relation, .way = way};
    circle opened = {NULL, graph->scratch, ek_neighbors(graph, node, way), way};
    set_marks(graph, opened.marked, EK_BOTH);
    return opened;
}

static inline void close_circle(const ek_graph *graph, const circle *opened) {
    set_marks(graph, opened->marked, 0);
}

/* 1 in the byte of each of a list's eight nodes from `first` that is in the circle. */
static inline uint64_t eight_in_circle(const circle *set, ek_nodes list, int32_t first) {
    uint64_t word = 0;
    for (int k = 0; k < 8; k++) word |= (uint64_t)set->marks[list.ids[first + k]] << 8 * k;
    uint64_t lacking = ~word & ONES * (uint64_t)set->way;
    int32_t beyond = first + 8 - list.count;
    return ~(lacking | lacking >> 1) & ONES >> 8 * (beyond > 0 ? beyond : 0);
}

/* Whether any neighbour of a node is also one of the focus. */
static inline int meets_focus(const ek_graph *graph, ek_node node) {
    ek_nodes list = ek_all_neighbors(graph, node);
    int met = 0;
    for (int32_t first = 0; first < list.count; first += 8)
        for (int k = 0; k < 8; k++) met |= graph->relation[list.ids[first + k]];
    return met;
}

/* How many of the circle have the relation `way` to `node`. */
static ALWAYS_INLINE int32_t count_shared(const ek_graph *graph, const circle *set, ek_node node, int way,
                                   int by_rows) {
    int32_t count = 0;
    if (by_rows) {
        const uint64_t *row = row_of(graph, node, way);
        for (int32_t w = 0; w < graph->row_words; w++) count += sum_of_bytes(bits_by_byte(row[w] & set->row[w]));
        return count;
    }
    ek_nodes list = ek_neighbors(graph, node, way);
    for (int32_t k = 0; k < list.count; k += 8) count += sum_of_bytes(eight_in_circle(set, list, k));
    return count;
}

#endif
