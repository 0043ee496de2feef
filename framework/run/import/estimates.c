#include "run/import/estimates.h"

#include <math.h>
#include <stdlib.h>

enum { PLACES = GTALLY_TIMESTAMP_PLACES };

/* Of an event's mean time, this much is its own however costly timestamps are. */
static const double least_own_share = 0.02;
/* How far the time of work that was timed only once may be from its mean, as a share of it. */
static const double lone_span_error = 0.25;
/* How far a timestamp's cost may be from its place's mean, as a share of that. */
static const double cost_uncertainty = 0.25;
/* How much one span's time varies by chance, as a share of it. */
static const double span_noise = 0.05;
/* Starting an event that overlaps others takes about this share of a timestamp's cost. */
static const double launch_share = 0.05;
/* Even work whose time never varied gives way as if it did by 2 %. */
static const double least_give = 0.02 * 0.02;
/* How strongly the fit holds the places' costs together, as a share of all its evidence. */
static const double cost_cohesion = 0.001;

/* Sums over the spans of one kind of work alone. Each span stands for all such events since the one
 * before it, since the program's start is timed far more often than the rest. */
typedef struct work_mean {
    double untimed_events; /* since the last */
    double events;
    double time_ns;
    double timestamps[PLACES];
    double squared_times;
    double squared_weights;
    uint8_t readings;     /* of the file, that have met it */
    uint64_t latest_span; /* that was divided and had it, and its part there */
    uint32_t part;
} work_mean;

/* A span's events of one kind. Times are for each event. */
typedef struct gtally_span_part {
    double events;
    double bare_ns;   /* its mean less its timestamps' */
    double launch_ns; /* 0 unless it is shorter than its timestamps */
    double time_ns;
    double error_ns; /* the standard error of the prediction */
    double give;     /* its variance from span to span, relative to its square */
    double margin_ns;
    bool is_guess; /* no work like it was timed by itself */
} span_part;

/* The normal equations of a device's fit, and then their solution. */
typedef struct cost_fit {
    double matrix[PLACES][PLACES];
    double vector[PLACES];
    double cost_ns[PLACES];
    double evidence; /* from spans that several events share */
} cost_fit;

static gtally_key alike_key(const gtally_timed_span *span, const gtally_span_event *event)
{
    return (gtally_key){.numbers = {span->device, (uint64_t)event->pipeline << 32 | event->command,
                                    event->work_hash + UINT64_C(1)}};
}

static gtally_key pipeline_key(const gtally_timed_span *span, const gtally_span_event *event)
{
    gtally_key key = alike_key(span, event);
    key.numbers[2] = 0;
    return key;
}

/* The number of alike events from `first` on. */
static size_t run_length(const gtally_timed_span *span, size_t first)
{
    size_t end = first + 1;
    while (end < span->events.count &&
           span->events.items[end].work_hash == span->events.items[first].work_hash)
        end++;
    return end - first;
}

#define EACH_RUN(span, first, length) \
    for (size_t first = 0, length; \
         (first) < (span)->events.count && ((length) = run_length(span, first)); \
         (first) += (length))

/* A timestamp's cost falls half before it and half after. */
static void count_timestamps(const gtally_timed_span *span, double weight, double *timestamps)
{
    timestamps[span->start_place] += weight / 2;
    timestamps[span->end_place] += weight / 2;
}

/* NULL for work that was never timed by itself. */
static work_mean *mean_of(const gtally_estimator *estimator, const gtally_timed_span *span,
                          size_t event)
{
    work_mean *mean =
        gtally_map_find(&estimator->means, alike_key(span, &span->events.items[event]));
    if (!mean || mean->events == 0)
        mean = gtally_map_find(&estimator->means, pipeline_key(span, &span->events.items[event]));
    return mean && mean->events > 0 ? mean : NULL;
}

/* A pipeline's first use may include compiling it, and says nothing of its others. */
static bool is_first_use(gtally_estimator *estimator, const gtally_timed_span *span,
                         uint8_t reading)
{
    const gtally_span_event *event = span->events.items;
    work_mean *mean = gtally_map_find(&estimator->means, pipeline_key(span, event));
    if (!mean || mean->readings == reading)
        return false;
    mean->readings = reading;
    return span->events.count == 1 && event->pipeline;
}

static void add_to_mean(work_mean *mean, const gtally_timed_span *span)
{
    const double events = (double)span->events.count;
    const double weight = mean->untimed_events / events;
    mean->events += mean->untimed_events;
    mean->time_ns += weight * span->duration_ns;
    mean->squared_times += weight * span->duration_ns * span->duration_ns / events;
    mean->squared_weights += mean->untimed_events * mean->untimed_events;
    count_timestamps(span, weight, mean->timestamps);
    mean->untimed_events = 0;
}

static bool learn_means(gtally_estimator *estimator, const gtally_timed_span *span)
{
    EACH_RUN (span, first, length) {
        const gtally_span_event *event = &span->events.items[first];
        work_mean *alike =
            gtally_map_obtain(&estimator->means, alike_key(span, event), sizeof *alike);
        work_mean *wider =
            gtally_map_obtain(&estimator->means, pipeline_key(span, event), sizeof *wider);
        if (!alike || !wider)
            return false;
        if (first == 0 && is_first_use(estimator, span, 1))
            return true;
        alike->untimed_events += (double)length;
        wider->untimed_events += (double)length;
        if (length == span->events.count && span->duration_ns > 0) {
            add_to_mean(alike, span);
            add_to_mean(wider, span);
        }
    }
    return true;
}

static bool learn_costs(gtally_estimator *estimator, const gtally_timed_span *span)
{
    if (is_first_use(estimator, span, 2) || span->duration_ns == 0)
        return true;
    double predicted_ns = 0;
    double extra_timestamps[PLACES] = {0};
    count_timestamps(span, 1, extra_timestamps);
    EACH_RUN (span, first, length) {
        const work_mean *mean = mean_of(estimator, span, first);
        if (!mean)
            return true;
        predicted_ns += (double)length * mean->time_ns / mean->events;
        for (int i = 0; i < PLACES; i++)
            extra_timestamps[i] -= (double)length * mean->timestamps[i] / mean->events;
    }
    cost_fit *fit =
        gtally_map_obtain(&estimator->fits, (gtally_key){.numbers = {span->device}}, sizeof *fit);
    if (!fit)
        return false;
    /* Errors count relative to the span's length, or long spans' noise would drown the costs. */
    const double weight = pow((span->duration_ns + predicted_ns) / 2, -2);
    for (int i = 0; i < PLACES; i++) {
        if (span->events.count > 1 && i != GTALLY_AT_EDGE)
            fit->evidence += weight * extra_timestamps[i] * extra_timestamps[i];
        fit->vector[i] += weight * extra_timestamps[i] * (span->duration_ns - predicted_ns);
        for (int j = 0; j < PLACES; j++)
            fit->matrix[i][j] += weight * extra_timestamps[i] * extra_timestamps[j];
    }
    return true;
}

static bool read_spans(gtally_estimator *estimator, gtally_record_file *file,
                       bool (*learn)(gtally_estimator *, const gtally_timed_span *))
{
    gtally_timed_span span = {0};
    bool ok = true;
    for (const gtally_record *record; ok && (record = gtally_record_file_next(file));) {
        const gtally_sample_record *sample = (const void *)record;
        if (record->type == GTALLY_RECORD_SUBMIT)
            gtally_timed_span_restart(&span, ((const gtally_submit_record *)record)->device);
        else if (record->type == GTALLY_RECORD_SAMPLE && gtally_may_share_time(sample))
            ok =
                gtally_timed_span_add(&span, sample) && (!span.is_whole || learn(estimator, &span));
    }
    free(span.events.items);
    gtally_record_file_rewind(file);
    return ok;
}

bool gtally_estimator_learn(gtally_estimator *estimator, gtally_record_file *file)
{
    return read_spans(estimator, file, learn_means) && read_spans(estimator, file, learn_costs);
}

static cost_fit *fit_of(const gtally_estimator *estimator, uint32_t device)
{
    return gtally_map_find(&estimator->fits, (gtally_key){.numbers = {device}});
}

/* By coordinate descent, which keeps each cost within its bounds. */
bool gtally_estimator_fit(gtally_estimator *estimator, uint32_t device, double most_ns)
{
    enum { ROUNDS = 2000 };
    cost_fit *fit = fit_of(estimator, device);
    if (!fit || span_noise >= cost_uncertainty * most_ns * sqrt(fit->evidence))
        return false;
    const double pull = cost_cohesion * fit->evidence;
    for (int round = 0; round < ROUNDS * PLACES; round++) {
        const int place = round % PLACES;
        double rest = fit->vector[place];
        for (int i = 0; i < PLACES; i++)
            rest += i == place ? 0 : (pull - fit->matrix[place][i]) * fit->cost_ns[i];
        const double cost_ns = rest / (fit->matrix[place][place] + pull * (PLACES - 1));
        fit->cost_ns[place] = fmin(fmax(cost_ns, 0), most_ns);
    }
    return true;
}

static double cost_of(const cost_fit *fit, const double *timestamps)
{
    double cost_ns = 0;
    for (int i = 0; fit && i < PLACES; i++)
        cost_ns += timestamps[i] * fit->cost_ns[i];
    return cost_ns;
}

/* A timestamp after an event that would have overlapped its neighbours also waits out its latency.
 * So of an event that is far shorter than its timestamps, little more than that is known. */
static void predict(const work_mean *mean, const cost_fit *fit, span_part *part)
{
    const double timed_ns = mean->time_ns / mean->events;
    const double cost_ns = cost_of(fit, mean->timestamps) / mean->events;
    const double doubt_ns = cost_uncertainty * cost_ns;
    const double spans = mean->events * mean->events / mean->squared_weights;
    const double variance = spans >= 2
                                ? fmax(mean->squared_times / mean->events - timed_ns * timed_ns, 0)
                                : pow(lone_span_error * timed_ns, 2);
    part->bare_ns = fmax(timed_ns - cost_ns, least_own_share * timed_ns);
    part->time_ns = fmax(part->bare_ns, doubt_ns);
    part->launch_ns = part->bare_ns < cost_ns ? launch_share * cost_ns : 0;
    part->error_ns = hypot(sqrt(variance / fmax(spans - 1, 1)), doubt_ns / 2);
    part->give = fmin((variance + doubt_ns * doubt_ns) / pow(part->time_ns, 2), 1) + least_give;
}

/* Lists the span's kinds of work, and gives each event the number of its own. */
static bool list_parts(gtally_estimator *estimator, gtally_timed_span *span)
{
    const cost_fit *fit = fit_of(estimator, span->device);
    work_mean unknown = {0};
    estimator->parts.count = 0;
    estimator->divided_spans++;
    EACH_RUN (span, first, length) {
        work_mean *mean = mean_of(estimator, span, first);
        mean = mean ? mean : &unknown;
        if (mean->latest_span != estimator->divided_spans) {
            span_part part = {.give = 1, .is_guess = mean == &unknown};
            if (!part.is_guess)
                predict(mean, fit, &part);
            mean->latest_span = estimator->divided_spans;
            mean->part = (uint32_t)estimator->parts.count;
            if (!GTALLY_APPEND(&estimator->parts, part))
                return false;
        }
        estimator->parts.items[mean->part].events += (double)length;
        for (size_t i = first; i < first + length; i++)
            span->events.items[i].part = mean->part;
    }
    return true;
}

#define EACH_PART(estimator, part) \
    for (span_part * (part) = (estimator)->parts.items; \
         (part) < (estimator)->parts.items + (estimator)->parts.count; (part)++)

static double sum_times(const gtally_estimator *estimator)
{
    double total_ns = 0;
    EACH_PART (estimator, part)
        total_ns += part->events * part->time_ns;
    return total_ns;
}

/* Work that was never timed by itself gets what the rest leaves, or a little. */
static void guess_unknown_part(gtally_estimator *estimator, double duration_ns)
{
    const double left_ns = fmax(duration_ns - sum_times(estimator), span_noise * duration_ns);
    EACH_PART (estimator, part) {
        if (part->is_guess) {
            part->bare_ns = part->time_ns = left_ns / part->events;
            part->error_ns = duration_ns / part->events;
        }
    }
}

/* Scales each part by a power of one factor, the greater the more it gives, until they add up to
 * `total_ns`. This is Newton's method on the logarithm of their sum, which is convex. */
static void fit_parts(gtally_estimator *estimator, double total_ns)
{
    enum { MOST_STEPS = 12 };
    const double close_enough = 1e-3;
    for (int step = 0; step < MOST_STEPS; step++) {
        const double sum_ns = sum_times(estimator);
        const double misfit = log(total_ns / sum_ns);
        if (fabs(misfit) < close_enough)
            break;
        double slope = 0;
        EACH_PART (estimator, part)
            slope += part->give * part->events * part->time_ns / sum_ns;
        EACH_PART (estimator, part)
            part->time_ns *= exp(fmin(fmax(misfit * part->give / slope, -2), 2));
    }
    const double rest = total_ns / sum_times(estimator);
    EACH_PART (estimator, part)
        part->time_ns *= rest;
}

/* Among the parts that are shorter than their timestamps, the shortest gave way most. But each
 * event takes its launch, so only what they have beyond that is divided as it was. */
static void spare_launches(gtally_estimator *estimator)
{
    double total_ns = 0;
    double launches_ns = 0;
    double beyond_ns = 0;
    EACH_PART (estimator, part) {
        if (part->launch_ns == 0)
            continue;
        total_ns += part->events * part->time_ns;
        launches_ns += part->events * part->launch_ns;
        beyond_ns += part->events * fmax(part->time_ns - part->launch_ns, 0);
    }
    if (total_ns <= launches_ns)
        return;
    EACH_PART (estimator, part) {
        if (part->launch_ns > 0)
            part->time_ns = part->launch_ns + fmax(part->time_ns - part->launch_ns, 0) *
                                                  (total_ns - launches_ns) / beyond_ns;
    }
}

/* The parts' sum was measured, so a part is no less certain than the others together. Gives twice
 * the standard error, for each of its events. */
static double margin_of(const span_part *part, double all_variance, double total_ns)
{
    const double variance = pow(part->events * part->error_ns, 2);
    const double time_ns = part->events * part->time_ns;
    const double margin_ns =
        variance > 0 ? 2 * sqrt(variance * fmax(1 - variance / all_variance, 0)) : 0;
    return fmin(margin_ns, part->is_guess ? total_ns : time_ns) / part->events;
}

bool gtally_estimator_divide(gtally_estimator *estimator, gtally_timed_span *span)
{
    if (!list_parts(estimator, span))
        return false;
    guess_unknown_part(estimator, span->duration_ns);
    /* What an edge takes is the work's own starting and draining. */
    double timestamps[PLACES] = {0};
    count_timestamps(span, 1, timestamps);
    timestamps[GTALLY_AT_EDGE] = 0;
    const double cost_ns = cost_of(fit_of(estimator, span->device), timestamps);
    double expected_ns = cost_ns;
    EACH_PART (estimator, part)
        expected_ns += part->events * part->bare_ns;
    /* When a span is short by chance, so were its timestamps. */
    const double taken_ns = cost_ns * fmin(span->duration_ns / expected_ns, 1);
    const double own_ns = span->duration_ns - taken_ns;
    fit_parts(estimator, own_ns);
    spare_launches(estimator);

    double all_variance = 0;
    EACH_PART (estimator, part)
        all_variance += pow(part->events * part->error_ns, 2);
    EACH_PART (estimator, part)
        part->margin_ns = hypot(margin_of(part, all_variance, own_ns),
                                cost_uncertainty * taken_ns / (double)span->events.count);
    for (size_t i = 0; i < span->events.count; i++) {
        gtally_span_event *event = &span->events.items[i];
        event->time_ns = estimator->parts.items[event->part].time_ns;
        event->margin_ns = estimator->parts.items[event->part].margin_ns;
    }
    return true;
}

void gtally_estimator_release(gtally_estimator *estimator)
{
    gtally_map_clear(&estimator->means);
    gtally_map_clear(&estimator->fits);
    free(estimator->parts.items);
}
