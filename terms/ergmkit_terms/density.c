#include "kernel.h"

typedef struct {
    double weight;
} inputs;

CHANGE(change) {
    const inputs *in = self->inputs;
    ek_add(out, 0, in->weight);
    return EK_OK;
}

TERM(tie_count, .inputs = "double weight", .change = change);
