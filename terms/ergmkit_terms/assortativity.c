/* Moments of the degrees at the two ends of the ties. Whole numbers, so the totals never drift. */
#include "kernel.h"

typedef struct {
    int64_t standardized;
} inputs;

/* Over tie ends: their number, and the sums of degree, its square, and its product with the far. */
typedef struct {
    double ends, sum, squares, products;
} moments;

static moments moments_made(const ek_graph *graph, ek_node tail, ek_node head, int own) {
    moments made = {2, 0, 0, 2};
    double around = 0;
    for (int side = 0; side < 2; side++) {
        ek_nodes list = ek_all_neighbors(graph, side ? head : tail);
        double degree = list.count - own;
        made.sum += 2 * degree + 1;
        made.squares += 3 * degree * (degree + 1) + 1;
        made.products *= degree + 1;
        for (int32_t k = 0; k < list.count; k++)
            if (list.ids[k] != tail && list.ids[k] != head)
                around += graph->nodes[list.ids[k]].degree;
    }
    made.products += 2 * around;
    return made;
}

static moments plus(moments a, moments b, int times) {
    return (moments){a.ends + times * b.ends, a.sum + times * b.sum, a.squares + times * b.squares,
                     a.products + times * b.products};
}

static double value_of(const inputs *in, moments m) {
    if (!in->standardized) return m.ends > 0 ? m.products / m.ends : 0;
    double spread = m.ends * m.squares - m.sum * m.sum;
    return spread > 1e-14 * m.sum * m.sum ? (m.ends * m.products - m.sum * m.sum) / spread : 0;
}

static ek_status setup(ek_instance *self, const ek_graph *graph) {
    self->state = calloc(1, sizeof(moments));
    return self->state ? EK_OK : EK_NO_MEMORY;
}

static ek_status toggled(ek_instance *self, const ek_graph *graph, ek_node tail, ek_node head,
                         int added) {
    moments *total = self->state;
    *total = plus(*total, moments_made(graph, tail, head, added), added ? 1 : -1);
    return EK_OK;
}

CHANGE(change) {
    int own = present(graph, head);
    moments now = *(const moments *)self->state, made = moments_made(graph, tail, head, own);
    double with = value_of(self->inputs, plus(now, made, 1 - own));
    ek_add(out, 0, with - value_of(self->inputs, plus(now, made, -own)));
    return EK_OK;
}

TERM(degree_moments, .inputs = "int standardized", .setup = setup, .toggled = toggled,
     .teardown = free_state, .change = change);
