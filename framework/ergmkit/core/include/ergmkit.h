/* ergmkit's C interface for terms and constraints. Self-contained C11; a plugin carries a copy.
 *
 * A plugin exports one `ek_kernel` per term or constraint and links against nothing. Nodes are
 * numbered from 0. Hooks run on several threads at once, each with its own instance and graph, so
 * they keep all that changes in `self->state`. They never print or exit. */
#ifndef ERGMKIT_H
#define ERGMKIT_H

#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define EK_EXPORT __declspec(dllexport)
#else
#define EK_EXPORT __attribute__((visibility("default")))
#endif

/* Compiles a hot function, with all that it calls inlined, for the processors of 2015 on as well as
 * for any x86-64. The loader picks one. With -ffp-contract=off, both give the same results. */
#if defined(__x86_64__) && defined(__GLIBC__) && __GNUC__ >= 12 && !defined(__SANITIZE_ADDRESS__)
#define EK_FOR_EACH_CPU __attribute__((flatten, target_clones("arch=x86-64-v3", "default")))
#elif defined(__GNUC__)
#define EK_FOR_EACH_CPU __attribute__((flatten))
#else
#define EK_FOR_EACH_CPU
#endif

/* cffi: begin */
#define EK_ABI 1
#define EK_MAX_TOGGLES 64

typedef int32_t ek_node;

/* Anything but EK_OK stops the run. With EK_FAILED, point `self->message` at a static string. */
typedef enum { EK_OK = 0, EK_NO_MEMORY = 1, EK_FAILED = 2 } ek_status;

/* How another node stands to this one. In an undirected graph every neighbour is EK_BOTH. */
enum { EK_OUT = 1, EK_IN = 2, EK_BOTH = 3 };

enum {
    /* `change` gives the effect of adding the tie even when it is already there, which spares the
     * engine removing and restoring a tie that it considers dropping. */
    EK_TIE_MAY_EXIST = 1
};

/* One array holds a node's neighbours in three runs: only out, both ways, only in. Eight copies of
 * n, the number of nodes, follow them, so that a loop may read in blocks of eight. */
typedef struct {
    ek_node *ids;
    int32_t out_only, out_degree, degree, capacity;
} ek_adjacency;

typedef struct ek_services ek_services;

/* A toggle invalidates the neighbour arrays of its two nodes. */
typedef struct {
    int32_t n, directed;
    int64_t n_ties;
    ek_adjacency *nodes;
    const uint8_t *mode; /* 0 or 1 for each node of a bipartite graph, else NULL */
    ek_node focus;       /* in `change`, always the tail */
    uint8_t *relation;   /* relation[k]: EK_OUT if focus -> k, plus EK_IN if k -> focus */
    uint8_t *scratch;    /* n + 1 zeros that a hook may use, and must leave as zeros */
    uint64_t *bits;      /* adjacency matrix of `row_words` words a row; NULL on large graphs */
    int32_t row_words;
    /* The same by way, EK_OUT, EK_IN or EK_BOTH, while rows are short enough that intersecting two
     * beats searching lists; else NULL. */
    uint64_t *rows[4];
    const ek_services *services;
} ek_graph;

/* The statistics that a tie changes, and by how much. Write to it with ek_add. */
typedef struct {
    int32_t count, n_stats;
    int32_t *stat, *slot;
    double *value;
} ek_changes;

/* Distinct dyads to flip together, and log q(back) - log q(there). No toggles means no move. */
typedef struct {
    int32_t count;
    ek_node tail[EK_MAX_TOGGLES], head[EK_MAX_TOGGLES];
    double log_ratio;
} ek_move;

typedef struct { uint64_t s[2]; } ek_rng;

typedef struct ek_instance ek_instance;

typedef struct {
    int32_t abi; /* EK_ABI */
    uint32_t flags;
    /* The fields of the struct at `self->inputs`, such as "int32[] level, double decay". Types:
     * int (int64_t), double, uint8[], int32[], int64[], uint64[], double[], and term
     * (an ek_instance * for ek_setup, ek_evaluate and ek_notify). Python passes them by name. */
    const char *inputs;

    /* Optional state. `setup` sees the empty graph, and the ties then arrive one by one:
     * `toggled` follows every toggle. `teardown` runs if `self->state` is set, even after a failure. */
    ek_status (*setup)(ek_instance *self, const ek_graph *graph);
    ek_status (*toggled)(ek_instance *self, const ek_graph *graph, ek_node tail, ek_node head,
                         int added);
    void (*teardown)(ek_instance *self);

    /* Terms: report the effect of adding the absent tie. An undirected tie comes in either order,
     * except that a bipartite one has its tail in mode 0. */
    ek_status (*change)(ek_instance *self, const ek_graph *graph, ek_node tail, ek_node head,
                        ek_changes *out);

    /* Constraints, both optional. `veto` sees the graph after the whole move and sets `*refuse` if
     * it is not allowed; the graph before the move was allowed. `propose` fills in a move. */
    ek_status (*veto)(ek_instance *self, const ek_graph *graph, const ek_move *move, int *refuse);
    ek_status (*propose)(ek_instance *self, const ek_graph *graph, ek_rng *rng, ek_move *move);
} ek_kernel;

struct ek_instance {
    const ek_kernel *kernel;
    const void *inputs;
    void *state;
    ek_changes changes; /* filled by ek_evaluate */
    const char *message;
    const ek_graph *failed_graph; /* where a hook failed, for the error that the user sees */
    ek_node failed_tail, failed_head;
};

/* For operators, which show the terms among their inputs a graph of their own. */
struct ek_services {
    /* NULL without memory. `mode` must outlive the graph. */
    ek_graph *(*new_graph)(int32_t n, int directed, const uint8_t *mode);
    void (*free_graph)(ek_graph *graph);
    /* O(degree of both nodes). Calls no hook. */
    ek_status (*toggle)(ek_graph *graph, ek_node tail, ek_node head);
    /* O(degree of the old and new focus). */
    void (*focus)(ek_graph *graph, ek_node node);
};
/* cffi: end */

typedef struct {
    const ek_node *ids;
    int32_t count;
} ek_nodes;

/* Neighbours, in no order, whose relation to `node` includes `way`: EK_OUT, EK_IN or EK_BOTH. */
static inline ek_nodes ek_neighbors(const ek_graph *graph, ek_node node, int way) {
    const ek_adjacency *a = graph->nodes + node;
    int32_t first = way & EK_IN ? a->out_only : 0, end = way & EK_OUT ? a->out_degree : a->degree;
    return (ek_nodes){a->ids + first, end - first};
}

/* Everyone tied to `node` in either direction, once each. */
static inline ek_nodes ek_all_neighbors(const ek_graph *graph, ek_node node) {
    return (ek_nodes){graph->nodes[node].ids, graph->nodes[node].degree};
}

static inline int32_t ek_degree(const ek_graph *graph, ek_node node, int way) {
    return ek_neighbors(graph, node, way).count;
}

/* O(1) on small graphs or at the focus; otherwise O(the smaller degree). */
static inline int ek_has_tie(const ek_graph *graph, ek_node tail, ek_node head) {
    if (graph->bits)
        return graph->bits[(size_t)tail * graph->row_words + (head >> 6)] >> (head & 63) & 1;
    if (tail == graph->focus) return graph->relation[head] & EK_OUT;
    if (head == graph->focus) return graph->relation[tail] >> 1;
    ek_nodes heads = ek_neighbors(graph, tail, EK_OUT), tails = ek_neighbors(graph, head, EK_IN);
    ek_nodes list = heads.count <= tails.count ? heads : tails;
    ek_node wanted = heads.count <= tails.count ? head : tail;
    int found = 0;
    for (int32_t k = 0; k < list.count; k++) found |= list.ids[k] == wanted;
    return found;
}

/* Add to the change in one statistic. An index out of range, such as -1, is ignored. */
static inline void ek_add(ek_changes *out, int32_t stat, double value) {
    if ((uint32_t)stat >= (uint32_t)out->n_stats) return;
    int32_t slot = out->slot[stat];
    if (slot < out->count && out->stat[slot] == stat) {
        out->value[slot] += value;
        return;
    }
    slot = out->slot[stat] = out->count++;
    out->stat[slot] = stat;
    out->value[slot] = value;
}

static inline ek_status ek_note(ek_instance *self, ek_status status, const ek_graph *graph,
                                ek_node tail, ek_node head) {
    if (status) self->failed_graph = graph, self->failed_tail = tail, self->failed_head = head;
    return status;
}

/* Fill `term->changes`. The graph's focus must be the tail. */
static inline ek_status ek_evaluate(ek_instance *term, const ek_graph *graph, ek_node tail,
                                    ek_node head) {
    term->changes.count = 0;
    ek_status status = term->kernel->change(term, graph, tail, head, &term->changes);
    return ek_note(term, status, graph, tail, head);
}

/* Set up an instance on an empty graph. Operators call it for their terms; the engine tears down. */
static inline ek_status ek_setup(ek_instance *self, const ek_graph *graph) {
    return self->kernel->setup ? ek_note(self, self->kernel->setup(self, graph), graph, -1, -1)
                               : EK_OK;
}

/* Tell an instance of a toggle that has just been made. */
static inline ek_status ek_notify(ek_instance *self, const ek_graph *graph, ek_node tail,
                                  ek_node head, int added) {
    if (!self->kernel->toggled) return EK_OK;
    return ek_note(self, self->kernel->toggled(self, graph, tail, head, added), graph, tail, head);
}

/* A move that outgrows EK_MAX_TOGGLES is not made. */
static inline void ek_push_toggle(ek_move *move, ek_node tail, ek_node head) {
    if (move->count < EK_MAX_TOGGLES) move->tail[move->count] = tail, move->head[move->count] = head;
    move->count++;
}

/* The place of the lowest bit of a word that is not 0. */
#ifdef _MSC_VER
#include <intrin.h>
static inline int ek_lowest_bit(uint64_t word) {
    unsigned long index;
    _BitScanForward64(&index, word);
    return (int)index;
}
#else
static inline int ek_lowest_bit(uint64_t word) { return __builtin_ctzll(word); }
#endif

/* xoroshiro128++ (Blackman and Vigna). */
static inline uint64_t ek_random_bits(ek_rng *rng) {
    uint64_t a = rng->s[0], b = rng->s[1], sum = a + b;
    b ^= a;
    rng->s[0] = (a << 49 | a >> 15) ^ b ^ b << 21;
    rng->s[1] = b << 28 | b >> 36;
    return (sum << 17 | sum >> 47) + a;
}

/* Uniform on [0, 1). */
static inline double ek_random(ek_rng *rng) {
    return (double)(int64_t)(ek_random_bits(rng) >> 11) * 0x1p-53;
}

/* Uniform on 0 .. n - 1. */
static inline int32_t ek_random_below(ek_rng *rng, int32_t n) { return (int32_t)(ek_random(rng) * n); }

#endif
