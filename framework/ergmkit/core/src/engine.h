/* What Python sees of the engine. Plugins use include/ergmkit.h instead. */
#ifndef EK_ENGINE_H
#define EK_ENGINE_H

#include "ergmkit.h"

/* cffi: begin */
#define EK_PROBES 4
#define EK_MOST_NOTABLE 3

/* A DyadSet: row i follows pattern `pattern_of[i]`, except at its flips. All lists are sorted. */
typedef struct {
    const int32_t *pattern_of, *listed, *flips;
    const int64_t *listed_start, *flip_start;
    const uint8_t *inverted;
} ek_dyads;

/* A DegreeBounds: node k belongs to groups[group_start[k] .. group_start[k + 1]). */
typedef struct {
    int32_t n_groups, incoming;
    const int32_t *group_start, *groups, *low, *high;
    const ek_dyads *scope;
} ek_bounds;

/* How much of each move goes into one update of a sender's row. */
typedef struct {
    int32_t toggles; /* visit the row's dyads one by one */
    double swaps;    /* for each tie of a row without minimums; negative to have it tuned */
    double pinned_swaps; /* for each tie of a row with a minimum */
    double redraws, rewires, own_moves;
    double heat_bath; /* 0 accepts like Metropolis, 1 like Gibbs */
} ek_mix;

/* What all chains of one model and space share. They only read it, and it must outlive them. */
typedef struct {
    int32_t n, directed, closure;
    const uint8_t *mode;
    int32_t n_stats, n_terms, n_rules, n_bounds, n_classes, n_senders;
    const int32_t *first_stat; /* of each term */
    const uint8_t *tabled;     /* the term's change depends on the two nodes' classes alone */
    const uint8_t *class_of;
    const int32_t *class_start, *class_members;
    const int32_t *senders;    /* their rows cover every free dyad */
    const uint8_t *whole_row;  /* every dyad of the row is free */
    const uint8_t *pinned_row; /* the row has a minimum to keep */
    const ek_dyads *free;
    int32_t n_notable;
    ek_dyads **notable; /* each has either flips or lists, none inverted */
    double free_share; /* of all nodes, as heads of an average sender */
    const ek_bounds *bounds;
    ek_mix mix;
} ek_plan;

typedef struct {
    int64_t evaluated, accepted, vetoed;
} ek_tally;

typedef struct ek_chain ek_chain;

/* A chain on the empty graph, or NULL. `instances` holds the terms, then the constraints' rules.
 * After any status but EK_OK a chain can only be freed. */
ek_chain *ek_chain_new(const ek_plan *plan, ek_instance **instances, uint64_t seed0, uint64_t seed1);
ek_status ek_chain_setup(ek_chain *chain);
void ek_chain_free(ek_chain *chain);
void ek_teardown(ek_instance *instance);

ek_graph *ek_chain_graph(ek_chain *chain);
double *ek_chain_statistics(ek_chain *chain);
ek_tally *ek_chain_tally(ek_chain *chain);
/* Write each tie once, as (tail, head), or only the free ones. Returns how many. */
int64_t ek_chain_ties(const ek_chain *chain, int only_free, ek_node *out);

/* These three take (tail, head) pairs that are dyads of the graph. */
/* Flip each in turn, whatever the constraints say. */
ek_status ek_chain_toggle(ek_chain *chain, int64_t count, const ek_node *pairs);
/* Add each tie's change statistics to its row of `out`, with the rest of the graph as it is. */
ek_status ek_chain_changes(ek_chain *chain, int64_t count, const ek_node *pairs, double *out);
/* Whether the constraints allow each flip by itself. */
ek_status ek_chain_allows(ek_chain *chain, int64_t count, const ek_node *pairs, uint8_t *out);
/* Whether a veto refuses a move that the graph already shows. */
ek_status ek_chain_refuses(ek_chain *chain, const ek_move *move, int *refuse);

/* The distinct change statistics of free dyads without a tie, and how many dyads have each. */
typedef struct {
    ek_node tail; /* where the walk over the dyads stands */
    int32_t place;
    int32_t stride; /* visit every so many dyads of a row, from a random one */
    int32_t count, capacity; /* of rows; the capacity is a power of two */
    int32_t *slots;          /* twice the capacity, zero at first */
    uint64_t *hashes;
    double *changes, *dyads;
    uint8_t *legal; /* the constraints allow the tie */
} ek_rows;

/* Walk on until the tail is `end` or the rows are full. `is_local`, here and below, says that each
 * term outside the class table changes nothing on a dyad of nodes over two steps apart. */
ek_status ek_chain_rows(ek_chain *chain, int is_local, ek_rows *rows, ek_node end);
/* Add to `out` each dyad's chance of a tie under the chain's weights, given all the other dyads. */
ek_status ek_chain_chances(ek_chain *chain, int is_local, int64_t count, const ek_node *pairs,
                           double *out);
/* Write every dyad once, oriented and in order. */
void ek_all_dyads(int32_t n, int directed, const uint8_t *mode, ek_node *out);

/* The place of the first pair that is not a dyad with its tail in mode 0, or else -1. */
int64_t ek_first_stray(int32_t n, const uint8_t *mode, int64_t count, const ek_node *pairs);

/* Adds up the changes from the ties of one graph. Fill in all but the graph. */
typedef struct {
    ek_instance **terms;
    int32_t n_terms, keeps_ties; /* if not, each tie meets the empty graph */
    double *totals;
    int64_t stride; /* by which `totals` moves on after each tie */
    ek_graph *graph;
} ek_replay;

/* Call ek_replay_end after this, whatever it returns, and once the terms are torn down. */
ek_status ek_replay_start(ek_replay *replay, int32_t n, int directed, const uint8_t *mode);
/* The pairs are oriented dyads, and distinct if they are kept. */
ek_status ek_replay_ties(ek_replay *replay, int64_t count, const ek_node *pairs);
void ek_replay_end(ek_replay *replay);

/* One pass of repairs to broken bounds. `*broken` counts those that it found. */
ek_status ek_chain_repair(ek_chain *chain, int64_t *broken);

/* Set the statistics' weights, which must be finite. O(distinct rows of the class table). */
void ek_chain_weigh(ek_chain *chain, const double *eta);
/* A chain with more ties than this stands still, for a runaway graph makes every move slow. */
void ek_chain_limit(ek_chain *chain, int64_t most_ties);
/* While tuning is on, proposals adapt to the chain and its draws are not exact. */
void ek_chain_tune(ek_chain *chain, int on);
/* `draws` times: update `rows` rows, make `singles` lone proposals, and write the statistics to
 * `out` unless it is NULL. With `probes`, EK_PROBES random sums over the ties follow them. */
ek_status ek_chain_run(ek_chain *chain, int64_t draws, int64_t rows, int32_t singles, int probes,
                       double *out);
/* The same without vetoes, adding the score of the pseudo-likelihood after each draw's statistics.
 * It samples about `per_tie` distant dyads for each tie. */
ek_status ek_chain_run_scored(ek_chain *chain, int64_t draws, int64_t rows, double per_tie, double *out);
/* cffi: end */

#endif
