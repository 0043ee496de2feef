/* Seeded series of times with a planted change, and what the search makes of them. The suite and
 * the benchmark of error rates share them. */
#ifndef TESTS_TREND_PLANTED_H
#define TESTS_TREND_PLANTED_H

#include "trend/statistics/moves.h"

typedef enum series_noise {
    NOISE_NORMAL,
    NOISE_HEAVY,     /* Student's t with 3 degrees of freedom */
    NOISE_SPIKES,    /* one run in 20 is slower by 5 to 50 times the noise */
    NOISE_TWO_MODES, /* one run in 10 is slower by 10 times the noise, as at a lower clock */
    NOISE_DRIFTING,  /* each run's has a correlation of 0.5 with the last one's */
    NOISE_KINDS
} series_noise;

typedef struct series_shape {
    uint32_t runs;
    series_noise kind;
    double noise; /* this and the next two are shares of the value */
    double step;
    double creep;   /* from `place` to the last run */
    uint32_t place; /* the first run after the step */
} series_shape;

typedef struct series_random {
    unsigned short state[3];
} series_random;

/* It has a mean of 0 and a standard deviation of 1. */
double series_normal(series_random *random);

/* The moves of one more series of this shape, among `figures` labels and pipelines that are
 * searched with the command's defaults. They last until the next call. */
const gtally_moves *series_search(series_random *random, series_shape shape, uint32_t figures);

/* Whether a move is the planted one: a step within `slack` runs of its place, or a creep. */
bool series_is_found(const gtally_moves *moves, series_shape shape, uint32_t slack);

#endif
