#include "trend/planted.h"

#include "trend/changes.h"

#include <math.h>
#include <stdlib.h>

double series_normal(series_random *random)
{
    const double radius = sqrt(-2 * log(1 - erand48(random->state)));
    return radius * cos(2 * M_PI * erand48(random->state));
}

static double next_noise(series_random *random, series_noise kind, double last)
{
    const double normal = series_normal(random);
    const double chance = erand48(random->state);
    double squares = 0;
    switch (kind) {
    case NOISE_HEAVY:
        for (int i = 0; i < 3; i++)
            squares += pow(series_normal(random), 2);
        return normal / sqrt(squares / 3);
    case NOISE_SPIKES:
        return normal + (chance < 0.05 ? 5 + 45 * erand48(random->state) : 0);
    case NOISE_TWO_MODES:
        return normal + (chance < 0.1 ? 10 : 0);
    case NOISE_DRIFTING:
        return last / 2 + normal * sqrt(0.75);
    default:
        return normal;
    }
}

const gtally_moves *series_search(series_random *random, series_shape shape, uint32_t figures)
{
    static gtally_segments segments;
    static gtally_moves moves;
    double *values = calloc(shape.runs, sizeof *values);
    double noise = series_normal(random);
    for (uint32_t i = 0; values && i < shape.runs; i++) {
        noise = next_noise(random, shape.kind, noise);
        const double change = i < shape.place ? 0
                                              : shape.step + shape.creep * (i - shape.place) /
                                                                 (shape.runs - 1 - shape.place);
        values[i] = 1e6 * (1 + change) * exp(shape.noise * noise);
    }
    if (!values ||
        !gtally_find_segments(values, shape.runs, GTALLY_FALSE_ALARM / 2 / figures, &segments) ||
        !gtally_moves_of_segments(&segments, GTALLY_LEAST_CHANGE, &moves))
        abort();
    free(values);
    return &moves;
}

bool series_is_found(const gtally_moves *moves, series_shape shape, uint32_t slack)
{
    for (size_t i = 0; i < moves->count; i++) {
        const gtally_move *move = &moves->items[i];
        const bool is_near = move->to + slack >= shape.place && move->to <= shape.place + slack;
        if ((move->after > move->before) == (shape.step + shape.creep > 0) &&
            (shape.step != 0 ? !move->creeps && is_near : move->creeps))
            return true;
    }
    return false;
}
