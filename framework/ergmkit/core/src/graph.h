/* The mutable graph behind ek_graph. */
#ifndef EK_GRAPH_H
#define EK_GRAPH_H

#include "ergmkit.h"

/* So many places may be read in the list of a node that has ever had a neighbour. */
enum { ALWAYS_READABLE = 16 };

ek_graph *graph_new(int32_t n, int directed, const uint8_t *mode);
void graph_free(ek_graph *graph);
ek_status graph_toggle(ek_graph *graph, ek_node tail, ek_node head);
void graph_focus(ek_graph *graph, ek_node node);

#ifdef __GNUC__
/* The empty asm stops gcc from deleting a function that does nothing but prefetch. */
#define PREFETCH(address) do { __builtin_prefetch(address); __asm__ volatile(""); } while (0)
#else
#define PREFETCH(address) ((void)(address))
#endif

/* Reaching a node's neighbours takes two dependent reads, so fetch them in two steps. */
static inline void fetch_node(const ek_graph *graph, ek_node node) { PREFETCH(graph->nodes + node); }

static inline void fetch_neighbors(const ek_graph *graph, ek_node node) {
    PREFETCH(graph->nodes[node].ids);
    PREFETCH(graph->nodes[node].ids + 15);
}

#endif
