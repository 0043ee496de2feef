#include "vulkan/frame_profiler/gpu/run_watcher.h"

#include "vulkan/frame_profiler/guard.h"

#include <utlist.h>

bool gtally_run_watcher_await(gtally_run_watcher *watcher, gtally_list_entry *list)
{
    gtally_list_run *run = gtally_gpu_frames_await(watcher->frames);
    if (!run)
        return false;
    run->ran.earliest_ns = gtally_monotonic_ns();
    LL_APPEND2(list->life.awaited, run, next_awaited);
    return true;
}

void gtally_run_watcher_cancel(gtally_run_watcher *watcher, gtally_list_entry *list)
{
    for (gtally_list_run *run; (run = list->life.awaited);) {
        list->life.awaited = run->next_awaited;
        gtally_gpu_frames_cancel(watcher->frames, run);
    }
}

static void decode(gtally_run_watcher *watcher, const gtally_list_entry *list, gtally_missing lost,
                   gtally_list_run *run)
{
    run->ran.latest_ns = gtally_monotonic_ns();
    if (!gtally_decode_run(&watcher->decoder, &list->recording, lost, run))
        gtally_profiler_warn("some GPU zones were lost: out of memory");
}

static void settle(gtally_list_life *life, gtally_list_run *run)
{
    if (run == life->awaited)
        life->awaited = run->next_awaited;
    life->next_run_frame = run->frame->info.number + 1;
    gtally_gpu_frames_settle(run);
}

/* NULL if no frame wants it. */
static gtally_list_run *run_for_results(gtally_run_watcher *watcher, gtally_list_entry *list)
{
    gtally_list_life *life = &list->life;
    if (life->given_up) {
        life->given_up--;
        return NULL;
    }
    if (life->awaited || list->recording.muted || !gtally_side_is_on(GTALLY_SIDE_GPU))
        return life->awaited;
    gtally_list_run *run = gtally_gpu_frames_adopt(watcher->frames, life->next_run_frame);
    if (run)
        run->ran.earliest_ns = life->next_run_ns;
    else
        gtally_profiler_warn("some GPU zones were lost: out of memory");
    return run;
}

static uint64_t first_ticks(const gtally_list_run *run)
{
    return run->zones.count && !run->zones.items[0].missing ? run->zones.items[0].start_ticks : 0;
}

/* A run that overwrites unseen results says so before it has finished. */
static void deliver_results(gtally_run_watcher *watcher, gtally_list_entry *list)
{
    gtally_list_life *life = &list->life;
    gtally_list_run *run = run_for_results(watcher, list);
    if (!run)
        return;
    decode(watcher, list, GTALLY_PRESENT, run);
    const bool is_repeat = life->early_ticks && first_ticks(run) == life->early_ticks;
    life->early_ticks = life->news == GTALLY_RAN_AGAIN ? first_ticks(run) : 0;
    if (gtally_run_marker_is_overtaken(list->recording.marker))
        decode(watcher, list, GTALLY_MISSING_REUSED, run);
    if (!is_repeat)
        settle(life, run);
    else if (run != life->awaited)
        gtally_gpu_frames_cancel(watcher->frames, run);
}

static void deliver_overwritten(gtally_run_watcher *watcher, gtally_list_entry *list)
{
    gtally_list_run *run = run_for_results(watcher, list);
    if (!run)
        return;
    decode(watcher, list, GTALLY_MISSING_REUSED, run);
    settle(&list->life, run);
}

static gtally_run_news take_news(gtally_run_watcher *watcher, const gtally_list_entry *list)
{
    const gtally_run_news news = gtally_run_marker_take_news(list->recording.marker);
    if (news != GTALLY_OTHER_RAN)
        return news;
    gtally_profiler_warn_once(&watcher->warned_of_strangers,
                              "a command buffer ran after its list was gone, so its zones are lost "
                              "and others may be wrong; begin such a list with "
                              "GTALLY_ZONE_LIST_REUSABLE, and do not discard it");
    return GTALLY_NOT_RUN;
}

static bool take_run(gtally_run_watcher *watcher, gtally_list_entry *list, uint64_t now_ns)
{
    gtally_list_life *life = &list->life;
    if (!gtally_zone_recording_reports(&list->recording))
        return false;
    if (life->news == GTALLY_NOT_RUN)
        life->news = take_news(watcher, list);
    if (life->news == GTALLY_NOT_RUN) {
        life->polled_ns = now_ns;
        return false;
    }
    const bool is_fetched = gtally_fetch_results(&watcher->decoder, &list->recording);
    if (!is_fetched && !gtally_run_marker_is_overtaken(list->recording.marker))
        return false;

    if (life->news == GTALLY_RAN_AGAIN)
        deliver_overwritten(watcher, list);
    if (is_fetched)
        deliver_results(watcher, list);
    else
        deliver_overwritten(watcher, list);
    gtally_forget_results(&list->recording);
    life->has_run_again |= life->has_run || life->news == GTALLY_RAN_AGAIN;
    life->has_run = true;
    life->news = GTALLY_NOT_RUN;
    /* The next run follows this one, which had not finished at the poll before. */
    life->next_run_ns = life->polled_ns;
    life->polled_ns = now_ns;
    return true;
}

bool gtally_run_watcher_poll(gtally_run_watcher *watcher, gtally_list_entry *list, uint64_t now_ns)
{
    const bool was_waiting = list->life.news != GTALLY_NOT_RUN;
    const bool has_run = take_run(watcher, list, now_ns);
    /* Another may have finished while that one waited for its results. */
    if (has_run && was_waiting)
        take_run(watcher, list, now_ns);
    return has_run;
}

void gtally_run_watcher_give_up(gtally_run_watcher *watcher, gtally_list_entry *list, bool all)
{
    gtally_gpu_device *device = list->recording.device;
    for (gtally_list_run *run; (run = list->life.awaited);) {
        if (!all && !device->failure &&
            !gtally_gpu_frames_is_overdue(watcher->frames, run->frame->info.number))
            return;
        const gtally_missing failure = gtally_gpu_device_check(device);
        if (!failure)
            gtally_profiler_warn_once(
                &watcher->warned_of_giving_up,
                "a frame was given up before the GPU had run it; submit or discard each list, "
                "begin "
                "one that is for later frames with GTALLY_ZONE_LIST_REUSABLE, and raise "
                "max_frames_behind if the GPU lags further");
        decode(watcher, list, failure ? failure : GTALLY_MISSING_UNFINISHED, run);
        settle(&list->life, run);
        list->life.given_up++;
    }
}
