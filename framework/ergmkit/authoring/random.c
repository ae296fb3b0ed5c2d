/* The chain's generator, for moves written in Python. */
#include "ergmkit.h"

EK_EXPORT double uniform(ek_rng *rng) { return ek_random(rng); }
