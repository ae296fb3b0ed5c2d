/* The mutable graph behind ek_graph. */
#ifndef EK_GRAPH_H
#define EK_GRAPH_H

#include "ergmkit.h"

ek_graph *graph_new(int32_t n, int directed, const uint8_t *mode);
void graph_free(ek_graph *graph);
ek_status graph_toggle(ek_graph *graph, ek_node tail, ek_node head);
void graph_focus(ek_graph *graph, ek_node node);

#endif
