/* What the operators' kernels share. */
#ifndef EK_OPERATOR_H
#define EK_OPERATOR_H

#include "ergmkit.h"

#define TRY(call)                  \
    do {                           \
        ek_status status_ = (call); \
        if (status_) return status_; \
    } while (0)

static inline void add_changes(ek_changes *out, const ek_changes *changes, int32_t shift,
                               double factor) {
    for (int32_t k = 0; k < changes->count; k++)
        ek_add(out, shift + changes->stat[k], factor * changes->value[k]);
}

/* The rest serve an operator that shows its term a graph of its own. */

static inline void free_own(ek_graph *own) {
    if (own) own->services->free_graph(own);
}

static inline ek_status evaluate_on(ek_instance *term, ek_graph *own, ek_node tail, ek_node head) {
    own->services->focus(own, tail);
    return ek_evaluate(term, own, tail, head);
}

static inline ek_status toggle_on(ek_instance *term, ek_graph *own, ek_node tail, ek_node head,
                                  int added) {
    TRY(own->services->toggle(own, tail, head));
    return ek_notify(term, own, tail, head, added);
}

#endif
