/* What a move notes about the heads of one row: how many two-step walks lead to each, and its luck. */
#ifndef EK_NOTES_H
#define EK_NOTES_H

#include <string.h>

#include "graph.h"

enum {
    /* A mark is a sum of these. An overflow makes a head's chance less apt, but no less exact. */
    ARRIVED = 1,
    WALK = 2,
    NOTABLE = 64, /* for each notable set that holds the dyad */
    LUCKS = 256,
    HUB_DEGREE = 64, /* walks through busier nodes say little and cost much */
    WALK_BATCH = 512,
    NODES_PER_TOUCH = 4 /* clearing all nodes is cheaper than a longer log */
};

typedef struct {
    uint8_t *mark, *luck; /* by node; between moves, zero and not yet looked at */
    ek_node *log;         /* of the nodes touched since then, while it has room */
    int32_t logged, room;
} head_notes;

static inline size_t log_capacity(size_t n) { return n / NODES_PER_TOUCH + WALK_BATCH + 2 * HUB_DEGREE; }

/* Where to list the next batch of nodes; a full log takes them, and then forgets them. */
static inline ek_node *log_end(head_notes *notes) {
    if (notes->logged > notes->room) notes->logged = notes->room;
    return notes->log + notes->logged;
}

static inline void touch(head_notes *notes, ek_node node) {
    *log_end(notes) = node;
    notes->logged++;
}

/* Touch and list a batch of the nodes, and leave the others there. */
static inline ek_nodes touch_batch(head_notes *notes, ek_nodes *nodes) {
    ek_nodes batch = {nodes->ids, nodes->count < WALK_BATCH ? nodes->count : WALK_BATCH};
    memcpy(log_end(notes), batch.ids, batch.count * sizeof *batch.ids);
    notes->logged += batch.count, nodes->ids += batch.count, nodes->count -= batch.count;
    return batch;
}

/* Touch and list the ends of the walks through some of `vias`, and leave the others there. One flat
 * list spares a mispredicted loop for each. Whether a node is a hub ignores its tie with the focus. */
static inline ek_nodes next_walk_ends(head_notes *notes, const ek_graph *graph, ek_nodes *vias) {
    ek_node *listed = log_end(notes);
    int32_t count = 0;
    for (; vias->count && count <= WALK_BATCH; vias->ids++, vias->count--) {
        ek_nodes ends = ek_all_neighbors(graph, *vias->ids);
        memcpy(listed + count, ends.ids, ALWAYS_READABLE * sizeof *listed);
        if (ends.count > ALWAYS_READABLE) {
            if (ends.count - (graph->relation[*vias->ids] != 0) >= HUB_DEGREE) continue;
            memcpy(listed + count, ends.ids, ends.count * sizeof *listed);
        }
        count += ends.count;
    }
    notes->logged += count;
    return (ek_nodes){listed, count};
}

/* Both arrays and the log have room to be written eight at a time. */
static inline void clear_notes(head_notes *notes, int32_t n, ek_rng *chain_rng) {
    uint8_t *mark = notes->mark, *luck = notes->luck;
    ek_rng rng = *chain_rng;
    if (notes->logged >= notes->room) {
        memset(mark, 0, n);
        for (int32_t first = 0; first < n; first += 8) {
            uint64_t bits = ek_random_bits(&rng);
            memcpy(luck + first, &bits, 8);
        }
    } else {
        const ek_node *log = notes->log;
        for (int32_t first = 0, count = notes->logged; first < count; first += 8) {
            uint64_t bits = ek_random_bits(&rng);
            for (int k = 0; k < 8; k++, bits >>= 8) {
                ek_node node = log[first + k];
                mark[node] = 0, luck[node] = (uint8_t)bits;
            }
        }
    }
    notes->logged = 0, *chain_rng = rng;
}

#endif
