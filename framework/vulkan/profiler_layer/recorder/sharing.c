#include "vulkan/profiler_layer/recorder/sharing.h"

#include <gputally/abi/helpers.h>
#include <math.h>
#include <sys/param.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    GPU_TIME_PER_COST = 100,
    FIRST_EVENTS = 1024,
    /* A buffer that may run again pays for its timestamps each time, and so gets fewer: this many
     * first events, of which those that overlap count twice; and then two runs of each kind. */
    REUSABLE_FIRST_EVENTS = 64,
    REUSABLE_FIRST_RUNS = 2,
    /* In timestamps: the most credit that is kept, and that below which fewer runs are timed. */
    MOST_CREDIT = 1024,
    AMPLE_CREDIT = 128,
    /* New work is timed this many times, then half as often for as many again, and so on. */
    FIRST_RUNS = 4,
    MOST_FIRST_RUNS = 16,
    RAREST_RUN = 256
};

void gtally_timestamp_budget_init(gtally_timestamp_budget *budget, double timestamp_cost_ns)
{
    budget->price_ns = (float)(timestamp_cost_ns * GPU_TIME_PER_COST);
    budget->credit_ns = (int64_t)(AMPLE_CREDIT * budget->price_ns);
    budget->first_events_left = FIRST_EVENTS;
    /* Repeats must choose different runs, or they would share their errors. */
    budget->next_seed = gtally_monotonic_ns();
}

static gtally_work_history *history_of(gtally_timestamp_budget *budget, uint32_t work_hash)
{
    return &budget->histories[work_hash % GTALLY_WORK_HISTORIES];
}

/* One time that was held up, as by another process, moves it little. */
static void update_average(_Atomic float *average, double time_ns)
{
    const float before = *average;
    *average =
        before > 0 ? before + (fminf((float)time_ns, 5 * before) - before) / 4 : (float)time_ns;
}

void gtally_timestamp_budget_learn(gtally_timestamp_budget *budget, uint32_t work_hash,
                                   uint32_t run_length, double time_ns)
{
    const double room_ns = MOST_CREDIT * budget->price_ns - (double)budget->credit_ns;
    budget->credit_ns += (int64_t)fmin(time_ns, room_ns);
    if (!run_length)
        return;
    gtally_work_history *history = history_of(budget, work_hash);
    update_average(&history->run_ns, time_ns);
    update_average(&history->event_ns, time_ns / run_length);
}

void gtally_sharing_begin(gtally_sharing *sharing, gtally_timestamp_budget *budget,
                          bool may_run_again, gtally_nearness nearness)
{
    *sharing = (gtally_sharing){.budget = budget,
                                .may_run_again = may_run_again,
                                .nearness = nearness,
                                .random_state = budget->next_seed++ << 32};
}

/* Timing every nth run could fall in step with the program's own loops. */
static bool has_luck(gtally_sharing *sharing, float chance)
{
    const uint64_t state = sharing->random_state++;
    return (float)(XXH3_64bits(&state, sizeof state) >> 40) < chance * (1 << 24);
}

bool gtally_is_first_use(gtally_timestamp_budget *budget, uint32_t pipeline)
{
    atomic_uint *word = &budget->used_pipelines[pipeline / 32 % GTALLY_PIPELINE_USE_WORDS];
    const unsigned bit = 1U << pipeline % 32;
    return pipeline && !(*word & bit) && !(atomic_fetch_or(word, bit) & bit);
}

static bool is_sparing(const gtally_sharing *sharing)
{
    return sharing->may_run_again && sharing->weighted_events > REUSABLE_FIRST_EVENTS;
}

static bool is_among_first_events(gtally_sharing *sharing, gtally_timestamp_place place)
{
    gtally_timestamp_budget *budget = sharing->budget;
    sharing->weighted_events += place == GTALLY_AMID_OVERLAP ? 2 : 1;
    if (budget->first_events_left <= 0 || is_sparing(sharing))
        return false;
    return sharing->nearness != GTALLY_IN_WINDOW || budget->first_events_left-- > 0;
}

/* A run takes a timestamp at each end. */
static float chance_of_run(const gtally_sharing *sharing, const gtally_work_history *history,
                           float credit)
{
    const float rarest = is_sparing(sharing) ? 0 : 1.0F / RAREST_RUN;
    const float usual = fmaxf(history->run_ns / (2 * sharing->price_ns), rarest);
    const float afforded = usual * fminf(credit / AMPLE_CREDIT, 1);
    const unsigned timed = history->timed_runs;
    if (timed >= (is_sparing(sharing) ? REUSABLE_FIRST_RUNS : MOST_FIRST_RUNS) ||
        credit < (timed ? -AMPLE_CREDIT : -MOST_CREDIT))
        return afforded;
    return fmaxf(afforded, 1.0F / (float)(1 << timed / FIRST_RUNS));
}

static gtally_timed_unit choose(gtally_sharing *sharing, uint32_t work_hash, bool continues_run)
{
    gtally_timestamp_budget *budget = sharing->budget;
    gtally_work_history *history = history_of(budget, work_hash);
    const float credit = (float)budget->credit_ns / budget->price_ns;
    const bool is_long = history->event_ns >= sharing->price_ns;
    if (is_long && credit > -MOST_CREDIT)
        return GTALLY_TIMES_EVENT;
    if (continues_run)
        return sharing->timed == GTALLY_TIMES_EVENT ? GTALLY_TIMES_RUN : sharing->timed;
    if (!is_long && !has_luck(sharing, chance_of_run(sharing, history, credit)))
        return GTALLY_TIMES_NOTHING;
    if (history->timed_runs < MOST_FIRST_RUNS && sharing->nearness == GTALLY_IN_WINDOW)
        history->timed_runs++;
    return GTALLY_TIMES_RUN;
}

bool gtally_sharing_admits(gtally_sharing *sharing, uint32_t work_hash, bool is_first_use,
                           gtally_timestamp_place place)
{
    gtally_timestamp_budget *budget = sharing->budget;
    if (sharing->nearness == GTALLY_FAR_FROM_WINDOW && !sharing->may_run_again)
        return true;
    /* Within a render pass a timestamp does not wait for the work to drain. */
    sharing->price_ns = budget->price_ns / (place == GTALLY_WITHIN_PASS ? 2 : 1);
    const bool continues_run = work_hash == sharing->work_hash;
    const gtally_timed_unit before = sharing->timed;
    const bool is_free = is_among_first_events(sharing, place) || is_first_use;
    sharing->timed = is_free ? GTALLY_TIMES_EVENT : choose(sharing, work_hash, continues_run);
    sharing->work_hash = work_hash;
    if (MAX(before, sharing->timed) <= (continues_run ? GTALLY_TIMES_RUN : GTALLY_TIMES_NOTHING))
        return true;
    if (!is_free && sharing->nearness == GTALLY_IN_WINDOW)
        budget->credit_ns -= (int64_t)sharing->price_ns;
    return false;
}
