/* Vetoes of the moves that change a distance between graphs, or the distribution of degrees. */
#include "ergmkit.h"

static int step_of(const ek_graph *graph, const ek_move *move, int32_t k) {
    return 2 * ek_has_tie(graph, move->tail[k], move->head[k]) - 1;
}

/* The ties of the other graph as sorted keys, tail * n + head, undirected ones both ways round. */
typedef struct {
    int64_t size;
    const int64_t *keys;
} reference;

static int is_listed(const reference *in, int64_t key) {
    int64_t first = 0;
    for (int64_t end = in->size; first < end;) {
        int64_t middle = first + (end - first) / 2;
        if (in->keys[middle] < key) first = middle + 1;
        else end = middle;
    }
    return first < in->size && in->keys[first] == key;
}

static ek_status veto_distance(ek_instance *self, const ek_graph *graph, const ek_move *move,
                               int *refuse) {
    int32_t change = 0;
    for (int32_t k = 0; k < move->count; k++) {
        int listed = is_listed(self->inputs, (int64_t)move->tail[k] * graph->n + move->head[k]);
        change += step_of(graph, move, k) * (1 - 2 * listed);
    }
    *refuse = change != 0;
    return EK_OK;
}

EK_EXPORT const ek_kernel same_distance = {
    .abi = EK_ABI, .inputs = "int size, int64[] keys", .veto = veto_distance};

typedef struct {
    int64_t way;
} side;

/* The nodes whose degrees a move touched, and by how much. */
typedef struct {
    int32_t count;
    ek_node node[2 * EK_MAX_TOGGLES];
    int32_t rise[2 * EK_MAX_TOGGLES];
} touched;

static void touch(touched *ends, ek_node node, int step) {
    int32_t k = 0;
    while (k < ends->count && ends->node[k] != node) k++;
    if (k == ends->count) ends->node[k] = node, ends->rise[ends->count++] = 0;
    ends->rise[k] += step;
}

/* Each mode of a bipartite graph keeps its own distribution. */
static int64_t degree_key(const ek_graph *graph, ek_node node, int way) {
    return ek_degree(graph, node, way) + (graph->mode ? (int64_t)graph->mode[node] * graph->n : 0);
}

static ek_status veto_distribution(ek_instance *self, const ek_graph *graph, const ek_move *move,
                                   int *refuse) {
    int way = (int)((const side *)self->inputs)->way;
    touched ends;
    ends.count = 0;
    for (int32_t k = 0; k < move->count; k++) {
        int step = step_of(graph, move, k);
        if (way == EK_OUT || !graph->directed) touch(&ends, move->tail[k], step);
        if (way == EK_IN || !graph->directed) touch(&ends, move->head[k], step);
    }
    *refuse = 0;
    for (int32_t k = 0; k < ends.count && !*refuse; k++) {
        if (!ends.rise[k]) continue;
        int64_t key = degree_key(graph, ends.node[k], way), surplus = 0;
        for (int32_t e = 0; e < ends.count; e++) {
            int64_t now = degree_key(graph, ends.node[e], way);
            surplus += (now == key) - (now - ends.rise[e] == key);
        }
        *refuse = surplus != 0;
    }
    return EK_OK;
}

EK_EXPORT const ek_kernel same_distribution = {
    .abi = EK_ABI, .inputs = "int way", .veto = veto_distribution};
