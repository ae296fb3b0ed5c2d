/* Dyad-independent terms as straight-line programs, traced from numpy code by tracing.py.
 *
 * Step k writes register k, from the registers `a` and `b` or from `data`. */
#include <math.h>

#include "ergmkit.h"

enum { MOST_STEPS = 1024 };

/* In the order of OPERATIONS in program.py. */
enum {
    CONSTANT, TAIL, HEAD, TABLE, WHERE,
    ADD, SUBTRACT, MULTIPLY, DIVIDE, FLOOR_DIVIDE, REMAINDER, POWER, MINIMUM, MAXIMUM, HYPOT, ARCTAN2,
    EQUAL, NOT_EQUAL, LESS, LESS_EQUAL, GREATER, GREATER_EQUAL, AND, OR, XOR, NOT,
    NEGATIVE, ABSOLUTE, SIGN, SQUARE, SQRT, EXP, EXPM1, LOG, LOG1P, LOG2, LOG10, FLOOR, CEIL, RINT,
    SIN, COS, TAN, ARCSIN, ARCCOS, ARCTAN, TANH, ISNAN, ISFINITE
};

typedef struct {
    int64_t operation, a, b;
    int64_t c; /* the register of WHERE's condition, or the width of TABLE */
    const double *data;
} step;

typedef struct {
    int64_t n_steps;
    const step *steps;
    const int32_t *results; /* the register of each statistic */
} inputs;

static inline double remainder_like_numpy(double a, double b) {
    double rest = fmod(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

static inline double perform(const step *s, const double *r, ek_node tail, ek_node head) {
    double a = r[s->a], b = r[s->b];
    switch (s->operation) {
    case CONSTANT: return s->data[0];
    case TAIL: return s->data[tail];
    case HEAD: return s->data[head];
    case TABLE: return s->data[(int64_t)a * s->c + (int64_t)b];
    case WHERE: return r[s->c] != 0 ? a : b;
    case ADD: return a + b;
    case SUBTRACT: return a - b;
    case MULTIPLY: return a * b;
    case DIVIDE: return a / b;
    case FLOOR_DIVIDE: return rint((a - remainder_like_numpy(a, b)) / b);
    case REMAINDER: return remainder_like_numpy(a, b);
    case POWER: return pow(a, b);
    case MINIMUM: return a < b || isnan(a) ? a : b;
    case MAXIMUM: return a > b || isnan(a) ? a : b;
    case HYPOT: return hypot(a, b);
    case ARCTAN2: return atan2(a, b);
    case EQUAL: return a == b;
    case NOT_EQUAL: return a != b;
    case LESS: return a < b;
    case LESS_EQUAL: return a <= b;
    case GREATER: return a > b;
    case GREATER_EQUAL: return a >= b;
    case AND: return (a != 0) & (b != 0);
    case OR: return (a != 0) | (b != 0);
    case XOR: return (a != 0) ^ (b != 0);
    case NOT: return a == 0;
    case NEGATIVE: return -a;
    case ABSOLUTE: return fabs(a);
    case SIGN: return isnan(a) ? a : (a > 0) - (a < 0);
    case SQUARE: return a * a;
    case SQRT: return sqrt(a);
    case EXP: return exp(a);
    case EXPM1: return expm1(a);
    case LOG: return log(a);
    case LOG1P: return log1p(a);
    case LOG2: return log2(a);
    case LOG10: return log10(a);
    case FLOOR: return floor(a);
    case CEIL: return ceil(a);
    case RINT: return rint(a);
    case SIN: return sin(a);
    case COS: return cos(a);
    case TAN: return tan(a);
    case ARCSIN: return asin(a);
    case ARCCOS: return acos(a);
    case ARCTAN: return atan(a);
    case TANH: return tanh(a);
    case ISNAN: return isnan(a) != 0;
    case ISFINITE: return isfinite(a) != 0;
    default: return NAN;
    }
}

static ek_status change(ek_instance *self, const ek_graph *graph, ek_node tail, ek_node head,
                        ek_changes *out) {
    const inputs *in = self->inputs;
    double registers[MOST_STEPS];
    registers[0] = 0; /* read, and ignored, by steps without operands */
    for (int64_t k = 0; k < in->n_steps; k++)
        registers[k] = perform(in->steps + k, registers, tail, head);
    for (int32_t k = 0; k < out->n_stats; k++) ek_add(out, k, registers[in->results[k]]);
    return EK_OK;
}

EK_EXPORT const ek_kernel program = {.abi = EK_ABI,
                                     .flags = EK_TIE_MAY_EXIST,
                                     .inputs = "int n_steps, int64[] steps, int32[] results",
                                     .change = change};
