/* How likely each absent tie is to be considered. Any rates give an exact chain; good ones, which
 * follow the tie's odds, give a fast one.
 *
 * A rate is the class table's odds times a boost. The boost depends on the dyad's setting: how many
 * two-step walks join its nodes, whether the head names the tail, and how many terms single it out.
 * Dyads with none of these are far. They are too many to look at one by one, so they arrive as a
 * Poisson process. */
#ifndef EK_VISITS_H
#define EK_VISITS_H

#include "table.h"
#include "notes.h"

enum {
    MOST_WALKS = 7,
    PLAIN_SETTINGS = 2 * (MOST_WALKS + 1),
    MOST_SETTINGS = PLAIN_SETTINGS * (EK_MOST_NOTABLE + 1),
    FAR = 0,
    STUCK_LOG_ODDS = 8
};

typedef struct {
    int tuning, started;
    size_t n_settings;
    uint8_t setting_by_mark[256];
    double boost[MOST_SETTINGS];
    double *odds;                   /* by table row */
    uint8_t *worst_luck;            /* table rows x settings: at which a near head is still visited */
    double *far_rate, *far_chance;  /* by table row: arrivals at one head, and P(at least one) */
    double far_fastest[256];        /* by the tail's class: the largest rate */
    double *far_end;                /* classes x classes: cumulative arrivals */
    int64_t rows_since_layout;
    double far_boost;               /* as used in those four */
    uint8_t *has_stuck_tie;         /* by node: a toggle would hardly ever drop one of its ties */
    double least_far_boost, most_boost;
    double blocked, offers;         /* share of recent offers to add that bounds turned away */
} visit_rates;

ek_status visits_allocate(visit_rates *visits, const ek_plan *plan, const class_table *table);
void visits_free(visit_rates *visits);
/* Follow the table's current weights. O(classes squared). */
void visits_refresh(visit_rates *visits, const ek_plan *plan, const class_table *table);
/* While tuning: bring the far rates in line with the far boost, if it has moved much. */
void visits_follow_boost(visit_rates *visits, const ek_plan *plan, const class_table *table);

static inline int setting_of(const visit_rates *visits, uint8_t mark, int named_back) {
    return visits->setting_by_mark[mark] + named_back;
}

static inline int worst_luck(const visit_rates *visits, int32_t row, int setting) {
    return visits->worst_luck[row * visits->n_settings + setting];
}

static inline double chance_of_luck(int worst) { return (worst + 1) * (1.0 / LUCKS); }

/* A visit pays while the tie's odds exceed its rate, so steer that to one visit in seven. */
static inline void learn_boost(visit_rates *visits, int setting, int32_t row, double odds) {
    double *boost = visits->boost + setting;
    *boost *= odds > *boost * visits->odds[row] ? 1.06 : 0.99;
    if (*boost > visits->most_boost) *boost = visits->most_boost;
    if (*boost < visits->least_far_boost) *boost = visits->least_far_boost;
}

static inline void learn_blocking(visit_rates *visits, int blocked) {
    visits->offers += visits->offers < 500;
    visits->blocked += (blocked - visits->blocked) / visits->offers;
}

static inline const double *far_ends(const visit_rates *visits, const ek_plan *plan, ek_node tail) {
    return visits->far_end + (size_t)plan->class_of[tail] * plan->n_classes;
}

/* The first of `count` ascending values that exceeds `x`, or the last. */
static inline int32_t first_above(const double *ends, int32_t count, double x) {
    int32_t first = 0;
    for (int32_t half; (half = count / 2); count -= half)
        first += ends[first + half - 1] <= x ? half : 0;
    return first;
}

/* The head that lies at `position` when a tail's far rates are laid end to end. */
static inline ek_node far_head(const double *ends, const ek_plan *plan, double position) {
    int32_t k = first_above(ends, plan->n_classes, position), size = class_size(plan, k);
    double start = k ? ends[k - 1] : 0, member = (position - start) / (ends[k] - start) * size;
    return plan->class_members[plan->class_start[k] + (member < size ? (int32_t)member : size - 1)];
}

#endif
