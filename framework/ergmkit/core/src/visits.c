#include "visits.h"

#include <math.h>
#include <stdlib.h>

static const double LEAST_ARRIVALS = 0.6; /* at the free dyads of an average row */
static const double MOST_FAR_RATE = 3;
static const double SHARE_FOR_ALL = 0.02; /* so that no dyad is out of reach */

static void number_settings(visit_rates *visits, int n_notable) {
    visits->n_settings = PLAIN_SETTINGS * (n_notable + 1);
    for (int mark = 0; mark < 256; mark++) {
        int sets = mark / NOTABLE < n_notable ? mark / NOTABLE : n_notable;
        int walks = (mark - sets * NOTABLE) / WALK;
        visits->setting_by_mark[mark] =
            (uint8_t)(PLAIN_SETTINGS * sets + 2 * (walks < MOST_WALKS ? walks : MOST_WALKS));
    }
}

ek_status visits_allocate(visit_rates *visits, const ek_plan *plan, const class_table *table) {
    number_settings(visits, plan->n_notable);
    visits->odds = calloc(table->n_rows, sizeof(double));
    visits->worst_luck = calloc(table->n_rows, visits->n_settings);
    visits->far_rate = calloc(table->n_rows, sizeof(double));
    visits->far_chance = calloc(table->n_rows, sizeof(double));
    visits->far_end = calloc((size_t)plan->n_classes * plan->n_classes + 1, sizeof(double));
    visits->has_stuck_tie = calloc((size_t)plan->n + 1, 1);
    int has_rates = visits->odds && visits->far_rate && visits->far_chance && visits->far_end;
    return has_rates && visits->worst_luck && visits->has_stuck_tie ? EK_OK : EK_NO_MEMORY;
}

void visits_free(visit_rates *visits) {
    free(visits->odds);
    free(visits->worst_luck);
    free(visits->far_rate);
    free(visits->far_chance);
    free(visits->far_end);
    free(visits->has_stuck_tie);
}

static void lay_out_near_chances(visit_rates *visits, const class_table *table) {
    visits->rows_since_layout = 0;
    uint8_t *cell = visits->worst_luck + visits->n_settings;
    for (int32_t row = 1; row < table->n_rows; row++)
        for (size_t setting = 0; setting < visits->n_settings; setting++) {
            double worst = LUCKS * visits->boost[setting] * visits->odds[row];
            *cell++ = (uint8_t)(worst < LUCKS - 1 ? worst : LUCKS - 1);
        }
}

static void lay_out_far_rates(visit_rates *visits, const ek_plan *plan, const class_table *table) {
    visits->far_boost = visits->boost[FAR];
    for (int32_t row = 1; row < table->n_rows; row++) {
        visits->far_rate[row] = fmin(visits->far_boost * visits->odds[row], MOST_FAR_RATE);
        visits->far_chance[row] = -expm1(-visits->far_rate[row]);
    }
    size_t cell = 0;
    for (int32_t a = 0; a < plan->n_classes; a++) {
        double sum = 0, fastest = 0;
        for (int32_t b = 0; b < plan->n_classes; b++, cell++) {
            double rate = visits->far_rate[table->row[cell]];
            visits->far_end[cell] = sum += rate * class_size(plan, b);
            fastest = rate > fastest ? rate : fastest;
        }
        visits->far_fastest[a] = fastest;
    }
}

void visits_refresh(visit_rates *visits, const ek_plan *plan, const class_table *table) {
    for (int32_t row = 1; row < table->n_rows; row++)
        visits->odds[row] = exp(fmax(fmin(table->log_odds[row], 1), -100));
    double row_total = 1e-100;
    size_t cell = 0;
    for (int32_t a = 0; a < plan->n_classes; a++)
        for (int32_t b = 0; b < plan->n_classes; b++, cell++)
            row_total += visits->odds[table->row[cell]] * class_size(plan, a) / plan->n *
                         class_size(plan, b);
    double floor = SHARE_FOR_ALL * row_total / plan->n;
    for (int32_t row = 1; row < table->n_rows; row++) visits->odds[row] += floor;

    double least = LEAST_ARRIVALS / (row_total * plan->free_share);
    for (size_t setting = 0; setting < visits->n_settings; setting++) {
        double first = setting == FAR ? 2 * least : fmax(plan->n / row_total, least);
        visits->boost[setting] = visits->started ? fmax(visits->boost[setting], least) : first;
        visits->boost[setting] = fmin(visits->boost[setting], MOST_FAR_RATE / floor);
    }
    if (visits->started) /* new weights must not multiply the work before tuning can answer */
        visits->boost[FAR] = fmin(visits->boost[FAR], 2 * visits->far_boost * least / visits->least_far_boost);
    visits->least_far_boost = least;
    visits->most_boost = fmax(MOST_FAR_RATE / floor, least);
    visits->started = 1;
    lay_out_near_chances(visits, table);
    lay_out_far_rates(visits, plan, table);
}

void visits_follow_boost(visit_rates *visits, const ek_plan *plan, const class_table *table) {
    if (++visits->rows_since_layout > 8 + table->n_rows / 8) lay_out_near_chances(visits, table);
    double drift = visits->boost[FAR] / visits->far_boost;
    if (drift > 2 || drift < 0.5) lay_out_far_rates(visits, plan, table);
}
