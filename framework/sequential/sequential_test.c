#include "sequential/sequential_test.h"

#include "util/io.h"

#include <inttypes.h>
#include <sys/random.h>

static void tell(const gtally_sequential_test *test, gtally_phrase line)
{
    if (test->progress)
        test->progress(line.text);
}

/* In a random order, so that neither side gains from a machine that warms up or cools down. */
static bool run_pair(gtally_sequential_test *test, gtally_schedule schedule)
{
    uint8_t coin = 0;
    (void)!getrandom(&coin, sizeof coin, 0);
    for (int turn = 0; turn < GTALLY_SIDES; turn++) {
        test->last_side = (coin + turn) % GTALLY_SIDES;
        gtally_measurement measurement = test->sides[test->last_side];
        measurement.schedule = schedule;
        gtally_measure_workload(&measurement, &test->outcome);
        if (test->outcome.ending != GTALLY_ENDED_WELL)
            return false;
    }
    return true;
}

static gtally_status look(gtally_sequential_test *test, gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    for (int side = 0; status == GTALLY_OK && side < GTALLY_SIDES; side++)
        status = gtally_run_writer_peek(test->sides[side].writer, gtally_side_name(side),
                                        &test->runs[side], error);
    gtally_verdict verdict;
    return status == GTALLY_OK ? gtally_check_runs(test->check, test->runs[GTALLY_BASE],
                                                   test->runs[GTALLY_NEW], &verdict, error)
                               : status;
}

/* The total has failed, and a part of it that looks guilty is still open. */
static bool lacks_culprit(const gtally_judgement *judgement)
{
    const gtally_limit_finding *findings = judgement->findings.items;
    if (!findings[0].item || findings[0].item->parent || findings[0].is_large)
        return false;
    for (size_t i = 1; i < judgement->findings.count; i++) {
        if (findings[i].runs_needed && findings[i].item->parent &&
            findings[i].estimate.value > findings[i].to_rule_out)
            return true;
    }
    return false;
}

/* One pair cannot tell a large change from a hiccup. A count that takes two values by chance looks
 * exact, and higher, once in 64 times after three pairs, and once in 256 after four. */
static uint32_t pairs_to_confirm(const gtally_limit_finding *failure)
{
    if (failure->reason)
        return GTALLY_FEWEST_RUNS;
    if (failure->measure->exact)
        return GTALLY_FEWEST_RUNS + 1;
    return failure->is_large && !failure->measure->repeatable ? 2 : GTALLY_FEWEST_RUNS;
}

bool gtally_is_decided(const gtally_judgement *judgement, uint32_t pairs)
{
    bool any_confirmed = false;
    bool any_open = false;
    for (size_t i = 0; i < judgement->findings.count; i++) {
        const gtally_limit_finding *finding = &judgement->findings.items[i];
        any_confirmed |= finding->ruling == GTALLY_FAILED && pairs >= pairs_to_confirm(finding);
        any_open |= finding->runs_needed > 0;
    }
    if (judgement->ruling == GTALLY_FAILED)
        return any_confirmed && (pairs >= GTALLY_ADVISED_RUNS || !lacks_culprit(judgement));
    return !any_open && pairs >= GTALLY_FEWEST_RUNS;
}

static gtally_phrase time_phrase(const gtally_comparison *comparison)
{
    const gtally_measure *time =
        comparison->items.count ? gtally_item_time(comparison->items.items[0]) : NULL;
    if (!time || !gtally_measure_has_both(time))
        return (gtally_phrase){""};
    return gtally_phrase_of("%s %s and %s, ", time->counter,
                            gtally_side_phrase(time, GTALLY_BASE).text,
                            gtally_side_phrase(time, GTALLY_NEW).text);
}

static void tell_standing(const gtally_sequential_test *test, uint32_t pairs)
{
    const uint64_t *counts = test->check->judgement.counts;
    tell(test, gtally_phrase_of("run %u of at most %u: %s%" PRIu64 " failing, %" PRIu64 " open",
                                pairs, test->most_runs, time_phrase(&test->check->comparison).text,
                                counts[GTALLY_FAILED], counts[GTALLY_INCONCLUSIVE]));
}

gtally_status gtally_sequential_test_run(gtally_sequential_test *test, gtally_error *error)
{
    const uint64_t start_ns = gtally_monotonic_ns();
    gtally_judgement *judgement = &test->check->judgement;
    test->check->judging.is_sequential = true;
    for (uint32_t i = 1; i <= test->warmups; i++) {
        tell(test, gtally_phrase_of("warm-up %u of %u", i, test->warmups));
        if (!run_pair(test, (gtally_schedule){.warmups = 1, .only_warms_up = true}))
            return GTALLY_OK;
    }
    for (uint32_t pairs = 1;; pairs++) {
        gtally_sequential_test_close(test);
        if (!run_pair(test, (gtally_schedule){.first_repeat = pairs - 1}))
            return GTALLY_OK;
        const gtally_status status = look(test, error);
        if (status != GTALLY_OK)
            return status;
        tell_standing(test, pairs);
        if (gtally_is_decided(judgement, pairs))
            return GTALLY_OK;
        const bool is_late =
            pairs >= test->fewest_in_time && gtally_monotonic_ns() - start_ns >= test->most_ns;
        if (is_late || pairs >= test->most_runs) {
            if (judgement->ruling == GTALLY_INCONCLUSIVE)
                gtally_remarks_add(&judgement->remarks,
                                   is_late ? "the time ran out: --max-time allows more"
                                           : "the runs ran out: --max-runs allows more");
            return GTALLY_OK;
        }
    }
}

void gtally_sequential_test_close(gtally_sequential_test *test)
{
    for (int side = 0; side < GTALLY_SIDES; side++) {
        gtally_run_close(test->runs[side]);
        test->runs[side] = NULL;
    }
}
