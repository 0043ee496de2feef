#include "trend/conditions.h"

#include "records/settings.h"
#include "run/frame_range.h"
#include "util/error.h"

const char *gtally_condition_name(gtally_condition condition)
{
    static const char *const names[GTALLY_CONDITIONS] = {
        [GTALLY_CONDITION_ADAPTER] = "adapter",
        [GTALLY_CONDITION_TIMING] = "timing",
        [GTALLY_CONDITION_SAMPLING] = "sampling",
        [GTALLY_CONDITION_SCOPE] = "measured work",
        [GTALLY_CONDITION_DRIVER] = "driver",
        [GTALLY_CONDITION_POWER] = "power state",
        [GTALLY_CONDITION_WINDOW] = "window",
        [GTALLY_CONDITION_FRAMES] = "number of frames",
        [GTALLY_CONDITION_COMMAND] = "command line",
        [GTALLY_CONDITION_VERSION] = "version of gputally",
    };
    return names[condition];
}

static gtally_status count_frames(const gtally_run *run, double *frames, gtally_error *error)
{
    gtally_moments counts = {0};
    gtally_status status = GTALLY_OK;
    for (uint32_t i = 0; status == GTALLY_OK && i < gtally_run_describe(run)->repeat_count; i++) {
        gtally_frame_range range;
        status = gtally_run_frames(run, i, &range, error);
        if (gtally_run_repeat_counts(run, i))
            gtally_moments_add(&counts, (double)gtally_frame_count(range));
    }
    *frames = counts.mean;
    return status;
}

static void add_text(gtally_arena *arena, const char **list, const char *text)
{
    if (*list && text && !strstr(*list, text))
        *list = gtally_arena_format(arena, "%s%s%s", *list, **list ? " and " : "", text);
}

static void read_adapters(const gtally_outline *outline, gtally_arena *arena, const char **texts)
{
    texts[GTALLY_CONDITION_ADAPTER] = texts[GTALLY_CONDITION_DRIVER] = "";
    texts[GTALLY_CONDITION_TIMING] = "clean";
    for (const gtally_outline_node *total = outline->root->first_child; total;
         total = total->next) {
        if (!total->plan)
            continue;
        const gtally_adapter_info *info = gtally_plan_adapter(total->plan);
        add_text(arena, &texts[GTALLY_CONDITION_ADAPTER], info->name);
        add_text(arena, &texts[GTALLY_CONDITION_DRIVER],
                 !*info->driver_name && !*info->driver_info
                     ? "unknown"
                     : gtally_arena_format(arena, "%s %s", info->driver_name, info->driver_info));
        for (uint32_t i = 0; i < total->counter_count; i++) {
            if (total->summaries[i].quality & GTALLY_INFLATED)
                texts[GTALLY_CONDITION_TIMING] = "inflated";
        }
    }
}

gtally_status gtally_read_conditions(const gtally_outline *outline, gtally_arena *arena,
                                     gtally_conditions *conditions, gtally_error *error)
{
    const gtally_status status = count_frames(outline->run, &conditions->frames, error);
    if (status != GTALLY_OK)
        return status;
    const gtally_run_facts *facts = gtally_run_describe(outline->run);
    const char **texts = conditions->texts;
    read_adapters(outline, arena, texts);
    texts[GTALLY_CONDITION_SAMPLING] = gtally_sampling_name(facts->sampling);
    texts[GTALLY_CONDITION_SCOPE] = gtally_arena_format(
        arena, "%s%s%s", facts->chosen_pipelines ? "--pipeline " : "every pipeline",
        facts->chosen_pipelines ? facts->chosen_pipelines : "",
        conditions->frames > 0 ? "" : " in no frames");
    texts[GTALLY_CONDITION_POWER] =
        gtally_arena_text(arena, facts->power_state ? facts->power_state : "none");
    texts[GTALLY_CONDITION_WINDOW] =
        gtally_arena_text(arena, facts->window ? facts->window : "all");
    texts[GTALLY_CONDITION_FRAMES] = gtally_arena_format(arena, "%.10g", conditions->frames);
    texts[GTALLY_CONDITION_COMMAND] = gtally_arena_text(arena, facts->short_command);
    texts[GTALLY_CONDITION_VERSION] = gtally_arena_text(arena, facts->version);
    return arena->failed ? GTALLY_FAIL_MEMORY(error) : GTALLY_OK;
}

uint32_t gtally_differing_conditions(const gtally_conditions *a, const gtally_conditions *b)
{
    uint32_t differing = 0;
    for (int i = 0; i < GTALLY_CONDITIONS; i++)
        differing |= (uint32_t)(strcmp(a->texts[i], b->texts[i]) != 0) << i;
    return differing;
}
