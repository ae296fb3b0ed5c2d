/* The main move: pass along one sender's row in order and offer each dyad a toggle.
 *
 * A tie is always looked at; an absent one with a chance that depends on the rest of the graph but
 * not on the dyad itself. Each look so leaves the distribution unchanged, with no proposal ratio to
 * compute. A head keeps its luck for the whole pass, and is queued whenever that meets its chance. */
#include <math.h>

#include "offer.h"

/* Add `amount` to the marks of at most a batch of heads, and queue the lucky ones after `passed`. */
static inline void raise_marks(ek_chain *chain, const int32_t *rows, ek_nodes heads, int amount,
                               ek_node passed) {
    const visit_rates *visits = &chain->visits;
    const uint8_t *class_of = chain->plan->class_of, *luck = chain->notes.luck, *worst = visits->worst_luck;
    uint8_t *mark = chain->notes.mark;
    ek_node lucky[WALK_BATCH + HUB_DEGREE], tail = chain->graph->focus;
    size_t count = 0, width = visits->n_settings;
    for (int32_t k = 0; k < heads.count; k++) {
        size_t head = (uint32_t)(lucky[count] = heads.ids[k]);
        size_t setting = setting_of(visits, mark[head] += (uint8_t)amount, 0);
        count += luck[head] <= worst[rows[class_of[head]] * width + setting];
    }
    node_queue queue = chain->queue;
    for (size_t k = 0; k < count; k++)
        enqueue_if(queue, lucky[k], (lucky[k] > passed) & (lucky[k] != tail));
}

/* Count `step` more walks through `vias`. */
static inline void spread_walks(ek_chain *chain, const int32_t *rows, ek_nodes vias, int32_t step,
                                ek_node passed) {
    while (vias.count)
        raise_marks(chain, rows, next_walk_ends(&chain->notes, chain->graph, &vias), step * WALK, passed);
}

static void mark_notable_heads(ek_chain *chain, ek_node tail, const int32_t *rows) {
    for (int32_t set = 0; set < chain->plan->n_notable; set++)
        for (ek_nodes heads = notable_heads(chain->plan, set, tail); heads.count;)
            raise_marks(chain, rows, touch_batch(&chain->notes, &heads), NOTABLE, -1);
}

static inline void arrive(ek_chain *chain, ek_node head) {
    fetch_neighbors(chain->graph, head);
    chain->notes.mark[head] |= ARRIVED;
    enqueue(chain->queue, head);
}

static inline double exponential(ek_rng *rng) { return -log(1 - ek_random(rng)); }

/* Three ways to the same chances. Which is cheapest depends on how long and how dense the row is. */
static void queue_far_heads(ek_chain *chain, ek_node tail, const int32_t *rows) {
    const ek_plan *plan = chain->plan;
    const visit_rates *visits = &chain->visits;
    const double *ends = far_ends(visits, plan, tail);
    double total = ends[plan->n_classes - 1], fastest = visits->far_fastest[plan->class_of[tail]];
    int32_t count = candidate_count(plan, tail);
    ek_rng *rng = &chain->rng;
    if (count < 8 + 6 * (total < count * fastest ? total : count * fastest)) {
        for (int32_t k = 0; k < count; k++) {
            ek_node head = candidate(plan, tail, count, k);
            if (ek_random(rng) < visits->far_chance[rows[plan->class_of[head]]]) arrive(chain, head);
        }
    } else if (count < plan->n && count * fastest < 2 * total) { /* skip along the few free heads */
        for (double place = 0; (place += exponential(rng) / fastest) < count;) {
            ek_node head = candidate(plan, tail, count, (int32_t)place);
            if (ek_random(rng) * fastest < visits->far_rate[rows[plan->class_of[head]]]) arrive(chain, head);
        }
    } else {
        for (double position = 0; (position += exponential(rng)) < total;)
            arrive(chain, far_head(ends, plan, position));
    }
}

/* A queued head's chance may have fallen since, so its luck is tried again. */
static inline ek_status visit(ek_chain *chain, ek_node tail, ek_node head, const int32_t *rows) {
    const ek_plan *plan = chain->plan;
    const visit_rates *visits = &chain->visits;
    int relation = chain->graph->relation[head], mark = chain->notes.mark[head];
    int setting = setting_of(visits, (uint8_t)mark, relation >> 1 & plan->directed), is_far = setting == FAR;
    int32_t row = rows[plan->class_of[head]], worst = worst_luck(visits, row, setting);
    int is_lucky = (is_far & mark) | (!is_far & (chain->notes.luck[head] <= worst));
    touch(&chain->notes, head);
    int is_due = (is_lucky | (relation & EK_OUT)) & is_dyad(plan, tail, head);
    if (!is_due || !is_free(plan, tail, head)) return EK_OK;

    double chances[] = {chance_of_luck(worst), visits->far_chance[row]};
    TRY(offer(chain, tail, head, row, setting, chances[is_far]));
    int32_t step = !relation - !chain->graph->relation[head];
    if (step && plan->closure) spread_walks(chain, rows, (ek_nodes){&head, 1}, step, head);
    return EK_OK;
}

EK_FOR_EACH_CPU ek_status toggle_row(ek_chain *chain, ek_node tail) {
    const ek_plan *plan = chain->plan;
    const int32_t *rows = table_rows(&chain->table, plan, tail);
    node_queue queue = chain->queue;
    graph_focus(chain->graph, tail);
    if (chain->visits.tuning) chain->visits.has_stuck_tie[tail] = 0;
    queue_far_heads(chain, tail, rows);
    mark_notable_heads(chain, tail, rows);
    ek_nodes neighbors = ek_all_neighbors(chain->graph, tail);
    for (int32_t k = 0; k < neighbors.count; k++) enqueue(queue, neighbors.ids[k]);
    if (plan->closure) spread_walks(chain, rows, neighbors, 1, -1);

    for (int32_t block = 0, last = plan->n >> QUEUE_BLOCK_SHIFT; block <= last; block++)
        while (queue.summary[block]) TRY(visit(chain, tail, dequeue(queue, block), rows));
    clear_notes(&chain->notes, plan->n, &chain->rng);
    return EK_OK;
}
