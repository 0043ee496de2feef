#include "compare/alignment.h"

#include "run/zones.h"
#include "util/array.h"
#include "util/error.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

/* Where a clock ends both runs, a new one with fewer than this share of the frames is in doubt. */
static const double least_timed_share = 0.9;

/* The least and the greatest of each, over a run's repeats. */
typedef struct frame_spread {
    gtally_frame_range widest;
    gtally_frame_range common;
    uint64_t fewest;
    uint64_t most;
} frame_spread;

static const frame_spread no_repeats = {{UINT64_MAX, 0}, {0, UINT64_MAX}, UINT64_MAX, 0};

static frame_spread join(frame_spread a, frame_spread b)
{
    return (frame_spread){{MIN(a.widest.first, b.widest.first), MAX(a.widest.end, b.widest.end)},
                          {MAX(a.common.first, b.common.first), MIN(a.common.end, b.common.end)},
                          MIN(a.fewest, b.fewest),
                          MAX(a.most, b.most)};
}

static frame_spread spread_within(gtally_frame_range own, gtally_frame_range wanted)
{
    own = (gtally_frame_range){MAX(own.first, wanted.first), MIN(own.end, wanted.end)};
    return (frame_spread){own, own, gtally_frame_count(own), gtally_frame_count(own)};
}

static gtally_status survey(const gtally_run *run, gtally_frame_range wanted, frame_spread *spread,
                            gtally_error *error)
{
    *spread = no_repeats;
    for (uint32_t i = 0; i < gtally_run_describe(run)->repeat_count; i++) {
        if (!gtally_run_repeat_counts(run, i))
            continue;
        gtally_frame_range own;
        const gtally_status status = gtally_run_frames(run, i, &own, error);
        if (status != GTALLY_OK)
            return status;
        *spread = join(*spread, spread_within(own, wanted));
    }
    return GTALLY_OK;
}

static gtally_error frames_in_words(const frame_spread *spread)
{
    gtally_error words = {"no frames"};
    if (spread->fewest != spread->most)
        gtally_error_format(&words, "%" PRIu64 " to %" PRIu64 " frames", spread->fewest,
                            spread->most);
    else if (spread->most)
        gtally_error_format(&words, "frames %" PRIu64 "-%" PRIu64, spread->widest.first,
                            spread->widest.end - 1);
    return words;
}

static void align_frames(const frame_spread *sides, bool same_window,
                         gtally_run_alignment *alignment)
{
    const frame_spread *base = &sides[GTALLY_BASE];
    const frame_spread *changed = &sides[GTALLY_NEW];
    const frame_spread all = join(*base, *changed);
    gtally_frame_choice *choice = &alignment->choice;
    const gtally_frame_range common =
        choice->from_first ? (gtally_frame_range){0, all.fewest} : all.common;
    const uint64_t count = gtally_frame_count(common);
    const bool is_timed = same_window && base->fewest < base->most && count >= all.most - count &&
                          (double)changed->fewest >= least_timed_share * (double)base->fewest;
    alignment->overlap = !count     ? GTALLY_OVERLAP_NONE
                         : is_timed ? GTALLY_OVERLAP_TIMED
                                    : GTALLY_OVERLAP_PART;
    alignment->stopped_early = same_window && changed->most < base->fewest - base->fewest / 2;
    if (count)
        choice->frames = common;

    gtally_error *text = &alignment->mismatch;
    gtally_error_format(text, "%s: the base has %s and the new run %s",
                        alignment->stopped_early ? "the new run stopped early"
                                                 : "the runs cover different frames",
                        frames_in_words(base).message, frames_in_words(changed).message);
    if (count)
        gtally_error_format(text, "%s, so only the %" PRIu64 " that all have are compared",
                            text->message, count);
    if (count && !is_timed && !choice->from_first)
        gtally_error_format(text, "%s; --frames %" PRIu64 "-%" PRIu64 " says that those will do",
                            text->message, common.first, common.end - 1);
    else if (!is_timed)
        gtally_error_format(text, "%s; record both over the same frames", text->message);
}

/* Each side has the frames that all repeats with such zones have. */
static void align_zones(gtally_run *const runs[GTALLY_SIDES], gtally_run_alignment *alignment)
{
    gtally_frame_choice *choice = &alignment->choice;
    const gtally_frame_range chosen = choice->from_first ? GTALLY_ALL_FRAMES : choice->frames;
    for (size_t gpu = 0; gpu < GTALLY_COUNT_OF(choice->zones.sides); gpu++) {
        frame_spread all = no_repeats;
        for (int side = 0; side < GTALLY_SIDES; side++) {
            for (uint32_t i = 0; i < gtally_run_describe(runs[side])->repeat_count; i++) {
                const gtally_frame_range own = gtally_run_zone_frames(runs[side], i).sides[gpu];
                if (own.end && gtally_run_repeat_counts(runs[side], i))
                    all = join(all, spread_within(own, chosen));
            }
        }
        const bool is_cut = all.most && !gtally_same_frames(all.common, all.widest);
        choice->zones.sides[gpu] = is_cut ? all.common : chosen;
        alignment->cuts_zones |= is_cut;
    }
}

/* Such a run's user has marked frames, and would not see why it is said to have none. */
static void explain_marks(gtally_run *const runs[GTALLY_SIDES], gtally_error *text)
{
    for (int side = 0; text && side < GTALLY_SIDES; side++) {
        gtally_frame_range frames;
        if (gtally_run_has_zones(runs[side]) &&
            gtally_run_frames(runs[side], gtally_run_first_whole_repeat(runs[side]), &frames,
                              NULL) == GTALLY_OK &&
            !gtally_frame_count(frames)) {
            gtally_error_format(text,
                                "%s. The profiler's frames are only its zones': the events of "
                                "%.200s need presents, --frame-every or --frame-label",
                                text->message, gtally_run_describe(runs[side])->name);
            return;
        }
    }
}

static bool has_option(const gtally_run_facts *facts, const char *option)
{
    return facts->window && strstr(facts->window, option);
}

gtally_status gtally_align_runs(gtally_run *const runs[GTALLY_SIDES],
                                const gtally_frame_range *wanted, gtally_run_alignment *alignment,
                                gtally_error *error)
{
    *alignment = (gtally_run_alignment){.choice.frames = wanted ? *wanted : GTALLY_ALL_FRAMES};
    frame_spread sides[GTALLY_SIDES];
    for (int side = 0; side < GTALLY_SIDES; side++) {
        const gtally_status status =
            survey(runs[side], alignment->choice.frames, &sides[side], error);
        if (status != GTALLY_OK)
            return status;
    }
    const gtally_run_facts *base = gtally_run_describe(runs[GTALLY_BASE]);
    const gtally_run_facts *changed = gtally_run_describe(runs[GTALLY_NEW]);
    const frame_spread all = join(sides[GTALLY_BASE], sides[GTALLY_NEW]);
    const bool same_window = gtally_may_have_same_window(base, changed);
    alignment->has_frames = all.most > 0;
    alignment->choice.from_first = !wanted && same_window && has_option(base, "--start");
    if (wanted && !all.most) {
        gtally_error_format(error, "--frames: neither run has any of those frames");
        explain_marks(runs, error);
        return GTALLY_ERROR_INPUT;
    }

    /* A window that is known to be the same may begin with frames that have no work. */
    const bool same_start =
        all.widest.first == all.common.first || (same_window && base->window && changed->window);
    const bool same_frames = alignment->choice.from_first
                                 ? all.fewest == all.most
                                 : same_start && all.widest.end == all.common.end;
    if (!gtally_choose_same_pipelines(base, changed)) {
        alignment->overlap = GTALLY_OVERLAP_NONE;
        gtally_error_format(&alignment->mismatch,
                            "the runs measured different pipelines, so their totals are not of "
                            "the same work: record both with the same --pipeline");
    } else if (all.most && !same_frames) {
        align_frames(sides, same_window, alignment);
        explain_marks(runs, &alignment->mismatch);
    } else if (!same_window && !wanted) {
        alignment->overlap = GTALLY_OVERLAP_NONE;
        gtally_error_format(&alignment->mismatch,
                            "the runs have different windows, `%.200s` and `%.200s`: record both "
                            "with the same%s",
                            base->window, changed->window,
                            all.most ? ", or choose frames with --frames" : "");
    } else if (!all.most && has_option(base, "--duration")) {
        alignment->overlap = GTALLY_OVERLAP_NONE;
        gtally_error_format(&alignment->mismatch,
                            "a duration covers different work in each run, and these have no "
                            "frames to go by: record with --submits, or add --frame-every");
    }
    align_zones(runs, alignment);
    return GTALLY_OK;
}

gtally_status gtally_chosen_frames(const gtally_run *run, uint32_t repeat,
                                   gtally_frame_choice choice, gtally_frame_range *frames,
                                   gtally_error *error)
{
    *frames = choice.frames;
    if (!choice.from_first || gtally_same_frames(*frames, GTALLY_ALL_FRAMES))
        return GTALLY_OK;
    const gtally_status status = gtally_run_frames(run, repeat, frames, error);
    frames->end = frames->first + gtally_frame_count(choice.frames);
    return status;
}
