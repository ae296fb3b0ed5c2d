#include "ergmkit.h"

typedef struct {
    double weight;
} inputs;

static ek_status change(ek_instance *self, const ek_graph *graph, ek_node tail, ek_node head,
                        ek_changes *out) {
    const inputs *in = self->inputs;
    ek_add(out, 0, in->weight);
    return EK_OK;
}

EK_EXPORT const ek_kernel tie_count = {
    .abi = EK_ABI, .flags = EK_TIE_MAY_EXIST, .inputs = "double weight", .change = change};
