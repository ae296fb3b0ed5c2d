/* Ties whose ends share a level. Each node has a sorted list of levels. */
#include "kernel.h"

typedef struct {
    int64_t by_level;
    const int64_t *start;
    const int32_t *level;
} inputs;

CHANGE(change) {
    const inputs *in = self->inputs;
    int64_t a = in->start[tail], b = in->start[head];
    while (a < in->start[tail + 1] && b < in->start[head + 1]) {
        int32_t mine = in->level[a], theirs = in->level[b];
        if (mine == theirs) {
            ek_add(out, in->by_level ? mine : 0, 1);
            if (!in->by_level) break;
        }
        a += mine <= theirs, b += theirs <= mine;
    }
    return EK_OK;
}

TERM(shared_level, .inputs = "int by_level, int64[] start, int32[] level", .change = change);
