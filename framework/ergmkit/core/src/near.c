/* The heads that are near the focus: its neighbours, the ends of its walks, and its notable ones. */
#include "chain.h"

/* Raise the heads' marks that are below `most`, and list after the `count` choices any new ones. */
static int32_t list_marked(ek_chain *chain, int32_t count, ek_nodes heads, int amount, int most) {
    for (int32_t k = 0; k < heads.count; k++) {
        uint8_t *mark = chain->notes.mark + (chain->choices[count] = heads.ids[k]);
        count += !*mark & !chain->graph->relation[heads.ids[k]];
        *mark += *mark < most ? amount : 0;
    }
    return count;
}

int32_t list_near_heads(ek_chain *chain) {
    ek_node tail = chain->graph->focus;
    ek_nodes vias = ek_all_neighbors(chain->graph, tail);
    int32_t count = vias.count;
    memcpy(chain->choices, vias.ids, count * sizeof *vias.ids);
    while (chain->plan->closure && vias.count) {
        ek_nodes ends = next_walk_ends(&chain->notes, chain->graph, &vias);
        count = list_marked(chain, count, ends, WALK, WALK * MOST_WALKS);
    }
    for (int32_t set = 0; set < chain->plan->n_notable; set++)
        for (ek_nodes heads = notable_heads(chain->plan, set, tail); heads.count;)
            count = list_marked(chain, count, touch_batch(&chain->notes, &heads), NOTABLE, EK_MOST_NOTABLE * NOTABLE);
    return count;
}
