/* A set of nodes that gives up its lowest first. It has a bit for each node, and for each block of
 * 4,096 nodes a summary with a bit for each of its words in use. */
#ifndef EK_QUEUE_H
#define EK_QUEUE_H

#include "ergmkit.h"

enum { QUEUE_BLOCK_SHIFT = 12 };

typedef struct {
    uint64_t *words, *summary;
} node_queue;

static inline void enqueue_if(node_queue queue, uint32_t node, uint64_t wanted) {
    queue.words[node >> 6] |= wanted << (node & 63);
    queue.summary[node >> QUEUE_BLOCK_SHIFT] |= wanted << (node >> 6 & 63);
}

static inline void enqueue(node_queue queue, ek_node node) { enqueue_if(queue, node, 1); }

/* Take the lowest node of a block whose summary is not 0. */
static inline ek_node dequeue(node_queue queue, uint32_t block) {
    uint64_t summary = queue.summary[block];
    uint32_t word = block << 6 | ek_lowest_bit(summary);
    uint64_t nodes = queue.words[word], rest = nodes & (nodes - 1);
    queue.words[word] = rest;
    queue.summary[block] = summary & (summary - !rest);
    return (ek_node)(word << 6 | ek_lowest_bit(nodes));
}

#endif
