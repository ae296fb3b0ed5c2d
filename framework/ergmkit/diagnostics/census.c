/* Counts of a whole graph's structure, read in place from a chain. They add to their outputs.
 *
 * igraph has most of these, but it holds the GIL and needs a copy of every draw. */
#include <stdlib.h>
#include <string.h>

#include "ergmkit.h"

/* Three counts for each node: ties that only go out, that only come in, and that go both ways. */
EK_EXPORT int ek_census_degrees(const ek_graph *graph, int64_t *out) {
    for (ek_node u = 0; u < graph->n; u++, out += 3) {
        int32_t both = ek_degree(graph, u, EK_BOTH);
        out[0] += ek_degree(graph, u, EK_OUT) - both;
        out[1] += ek_degree(graph, u, EK_IN) - both;
        out[2] += both;
    }
    return EK_OK;
}

static void mark_relations(const ek_graph *graph, ek_node u, uint8_t *relation, int on) {
    for (int way = EK_OUT; way <= EK_IN; way++) {
        ek_nodes near = ek_neighbors(graph, u, way);
        for (int32_t k = 0; k < near.count; k++)
            relation[near.ids[k]] = on ? relation[near.ids[k]] | way : 0;
    }
}

/* common[a][b]: the nodes that stand to the marked node in relation a, and to v in relation b. */
static void count_common(const ek_graph *graph, ek_node v, const uint8_t *relation,
                         int32_t common[4][4]) {
    const ek_adjacency *a = graph->nodes + v;
    int32_t k = 0;
    for (; k < a->out_only; k++) common[relation[a->ids[k]]][EK_OUT]++;
    for (; k < a->out_degree; k++) common[relation[a->ids[k]]][EK_BOTH]++;
    for (; k < a->degree; k++) common[relation[a->ids[k]]][EK_IN]++;
}

/* For the tied pairs whose better connected node u is among `nodes`: `partners[k]` counts ties
 * spanned by k two-paths, and `closed[uv][uw][vw]` counts third nodes w tied to both, by relation.
 * Only the shorter list is scanned, so hubs cost no more than their degree. */
EK_EXPORT int ek_census_triangles(const ek_graph *graph, const ek_node *nodes, int64_t count,
                                  int64_t *partners, int64_t *closed) {
    uint8_t *relation = graph->scratch;
    for (const ek_node *u = nodes; u < nodes + count; u++) {
        ek_nodes near = ek_all_neighbors(graph, *u);
        mark_relations(graph, *u, relation, 1);
        for (int32_t k = 0; k < near.count; k++) {
            ek_node v = near.ids[k];
            int32_t degree = graph->nodes[v].degree, common[4][4] = {{0}}, there = 0, back = 0;
            if (degree > near.count || (degree == near.count && v > *u)) continue;
            count_common(graph, v, relation, common);
            for (int a = 1; a < 4; a++)
                for (int b = 1; b < 4; b++) {
                    closed[relation[v] * 16 + a * 4 + b] += common[a][b];
                    if (a & EK_OUT && b & EK_IN) there += common[a][b];
                    if (a & EK_IN && b & EK_OUT) back += common[a][b];
                }
            if (relation[v] & EK_OUT) partners[there]++;
            if (relation[v] & EK_IN && graph->directed) partners[back]++;
        }
        mark_relations(graph, *u, relation, 0);
    }
    return EK_OK;
}

/* `out[k]`, for k > 0: the ordered pairs from a source to another node with k two-paths. */
EK_EXPORT int ek_census_two_paths(const ek_graph *graph, const ek_node *sources, int64_t count,
                                  int64_t *out) {
    int32_t *paths = calloc(2 * (size_t)graph->n, sizeof *paths);
    if (!paths) return EK_NO_MEMORY;
    ek_node *reached = paths + graph->n;
    for (const ek_node *u = sources; u < sources + count; u++) {
        int32_t n_reached = 0;
        ek_nodes near = ek_neighbors(graph, *u, EK_OUT);
        for (int32_t k = 0; k < near.count; k++) {
            ek_nodes far = ek_neighbors(graph, near.ids[k], EK_OUT);
            for (int32_t j = 0; j < far.count; j++)
                if (far.ids[j] != *u && !paths[far.ids[j]]++) reached[n_reached++] = far.ids[j];
        }
        for (int32_t k = 0; k < n_reached; k++) out[paths[reached[k]]]++, paths[reached[k]] = 0;
    }
    free(paths);
    return EK_OK;
}

/* Breadth-first search from many sources at once, one bit each (Then et al. 2014). */
enum { WORDS = 4, SOURCES = 64 * WORDS };
typedef struct { uint64_t seen[WORDS], now[WORDS], next[WORDS]; } visit;

static int bits_set(uint64_t x) {
    x -= x >> 1 & 0x5555555555555555;
    x = (x & 0x3333333333333333) + (x >> 2 & 0x3333333333333333);
    return (int)(((x + (x >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

/* Pass the frontier's bits to its neighbours, and list those in `touched`. */
static int32_t spread(const ek_graph *graph, visit *visits, const ek_node *frontier, int32_t size,
                      ek_node *touched) {
    int32_t n_touched = 0;
    uint8_t *listed = graph->scratch;
    for (int32_t k = 0; k < size; k++) {
        ek_nodes near = ek_neighbors(graph, frontier[k], EK_OUT);
        uint64_t now[WORDS];
        memcpy(now, visits[frontier[k]].now, sizeof now);
        for (int32_t j = 0; j < near.count; j++) {
            ek_node v = touched[n_touched] = near.ids[j];
            n_touched += !listed[v], listed[v] = 1;
            for (int w = 0; w < WORDS; w++) visits[v].next[w] |= now[w];
        }
    }
    for (int32_t k = 0; k < n_touched; k++) listed[touched[k]] = 0;
    return n_touched;
}

static void search(const ek_graph *graph, visit *visits, ek_node *frontier, int32_t size,
                   int64_t *out) {
    ek_node *touched = frontier + graph->n;
    for (int32_t k = 0; k < size; k++) {
        visit *source = visits + frontier[k];
        source->seen[k / 64] = source->now[k / 64] = (uint64_t)1 << k % 64;
    }
    for (int32_t distance = 1; size; distance++) {
        int32_t n_touched = spread(graph, visits, frontier, size, touched);
        size = 0;
        for (int32_t k = 0; k < n_touched; k++) {
            visit *v = visits + touched[k];
            int found = 0;
            for (int w = 0; w < WORDS; w++) {
                v->now[w] = v->next[w] & ~v->seen[w];
                v->seen[w] |= v->now[w];
                found += bits_set(v->now[w]);
            }
            if (found) out[distance] += found, frontier[size++] = touched[k];
        }
    }
}

/* List the sources that send ties, as a walk of each component meets them. Searches from nodes that
 * lie together share most of their steps. `stack` has room for all nodes. */
static int64_t order_sources(const ek_graph *graph, const ek_node *sources, int64_t count,
                             ek_node *stack, ek_node *ordered) {
    enum { WANTED = 1, MET = 2 };
    uint8_t *marks = graph->scratch;
    int64_t n_ordered = 0;
    for (int64_t k = 0; k < count; k++)
        marks[sources[k]] = ek_degree(graph, sources[k], EK_OUT) ? WANTED : 0;
    for (int64_t k = 0; k < count; k++) {
        if (marks[sources[k]] != WANTED) continue;
        int32_t size = 0;
        marks[stack[size++] = sources[k]] |= MET;
        while (size) {
            ek_node u = stack[--size];
            if (marks[u] & WANTED) ordered[n_ordered++] = u;
            ek_nodes near = ek_all_neighbors(graph, u);
            for (int32_t j = 0; j < near.count; j++)
                if (!(marks[near.ids[j]] & MET)) marks[stack[size++] = near.ids[j]] |= MET;
        }
    }
    memset(marks, 0, graph->n);
    return n_ordered;
}

/* `out[d]`, for d > 0: the ordered pairs from a source to a node at geodesic distance d. */
EK_EXPORT int ek_census_distances(const ek_graph *graph, const ek_node *sources, int64_t count,
                                  int64_t *out) {
    size_t n = graph->n;
    visit *visits = malloc(n * sizeof *visits);
    ek_node *lists = malloc((2 * n + 1) * sizeof *lists); /* `spread` writes one ahead */
    ek_node *ordered = malloc(n * sizeof *ordered);
    int status = visits && lists && ordered ? EK_OK : EK_NO_MEMORY;
    if (!status) count = order_sources(graph, sources, count, lists, ordered);
    for (int64_t first = 0; first < count && !status; first += SOURCES) {
        int32_t size = (int32_t)(count - first < SOURCES ? count - first : SOURCES);
        memset(visits, 0, n * sizeof *visits);
        memcpy(lists, ordered + first, size * sizeof *lists);
        search(graph, visits, lists, size, out);
    }
    free(visits), free(lists), free(ordered);
    return status;
}
