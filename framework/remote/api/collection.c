#include "remote/api/commands.h"
#include "run/rows.h"
#include "run/series.h"
#include "util/params.h"
#include "util/scratch.h"

#include <gputally/collection.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define END_DURATION "gpu.time"
#define TOP_DURATION "gpu.time_top_to_bottom"

typedef struct series {
    gtally_collected_series shown;
    GTALLY_ARRAY(gtally_collected_point) points;
} series;

struct gtally_collection {
    gtally_run *run; /* which owns the names and the notes */
    gtally_arena arena;
    GTALLY_ARRAY(gtally_collected_event) events;
    series *series; /* one for each counter */
    uint32_t counter_count;
};

typedef struct loading {
    gtally_collection *collection;
    const char **label_paths;
    int end_counter; /* both -1 if it was not collected */
    int top_counter;
    uint64_t origin_ns;
    const gtally_run_series *source; /* that is being read */
} loading;

static int find_counter(const gtally_plan *plan, const char *name)
{
    const gtally_counter *counter;
    for (int i = 0; (counter = gtally_plan_counter(plan, (uint32_t)i)); i++) {
        if (strcmp(counter->name, name) == 0)
            return i;
    }
    return -1;
}

static gtally_value duration_of(const gtally_row *row, int counter)
{
    return counter < 0 ? (gtally_value){.missing = GTALLY_MISSING_NOT_SAMPLED}
                       : row->values[counter];
}

static double since_origin(const loading *self, uint64_t time_ns)
{
    return (double)(int64_t)(time_ns - self->origin_ns);
}

/* Both durations end at the event's completion. */
static gtally_value start_of(const loading *self, const gtally_work *work, gtally_value duration)
{
    if (duration.missing || !work->end_ns)
        return (gtally_value){.missing =
                                  duration.missing ? duration.missing : GTALLY_MISSING_DRIVER};
    duration.number = since_origin(self, work->end_ns) - duration.number;
    return duration;
}

static gtally_status take_event(void *user_data, const gtally_row *row, gtally_error *error)
{
    loading *self = user_data;
    gtally_collection *collection = self->collection;
    gtally_arena *arena = &collection->arena;
    const gtally_work *work = &row->work;
    if (!self->origin_ns)
        self->origin_ns = work->start_ns;
    const char **label = &self->label_paths[work->label];
    if (!*label)
        *label = gtally_arena_text(arena, gtally_run_label_path(collection->run, work->label));
    const gtally_value top = duration_of(row, self->top_counter);
    const gtally_value end = duration_of(row, self->end_counter);
    const gtally_collected_event event = {
        .struct_size = sizeof event,
        .process = work->process,
        .device = work->device,
        .queue = work->queue,
        .submit = work->submit,
        .position = work->position,
        .frame = work->frame,
        .kind = work->kind,
        .command = work->command,
        .label = *label,
        .pipeline = gtally_run_pipeline_at(collection->run, work->pipeline)->name,
        .timing = {start_of(self, work, top), top, start_of(self, work, end), end},
        .values =
            gtally_arena_copy(arena, row->values, collection->counter_count, sizeof *row->values),
    };
    return GTALLY_APPEND(&collection->events, event) && !arena->failed ? GTALLY_OK
                                                                       : GTALLY_FAIL_MEMORY(error);
}

static gtally_status take_point(void *user_data, const gtally_series_point *point,
                                gtally_error *error)
{
    const loading *self = user_data;
    for (uint32_t i = 0; i < self->source->counter_count; i++) {
        const uint32_t counter = self->source->counters[i];
        series *own = &self->collection->series[counter];
        const gtally_collected_point each = {since_origin(self, point->start_ns),
                                             since_origin(self, point->end_ns),
                                             point->values[counter]};
        if (!GTALLY_APPEND(&own->points, each))
            return GTALLY_FAIL_MEMORY(error);
        own->shown = (gtally_collected_series){sizeof own->shown, self->source->pass, NULL,
                                               own->points.items, own->points.count};
    }
    return GTALLY_OK;
}

static gtally_status take_series(void *user_data, const gtally_run_series *source,
                                 gtally_error *error)
{
    loading *self = user_data;
    self->source = source;
    return gtally_run_series_points(self->collection->run, source, 0, take_point, self, error);
}

static gtally_status load_series(loading *self, const gtally_plan *plan, gtally_error *error)
{
    for (uint32_t i = 0; i < self->collection->counter_count; i++) {
        const char *problem = gtally_plan_counter(plan, i)->problem;
        self->collection->series[i].shown = (gtally_collected_series){
            .struct_size = sizeof(gtally_collected_series),
            .problem = problem
                           ? problem
                           : "no device-wide sampler gave it, so it has values only for events"};
    }
    return gtally_run_list_series(self->collection->run, 0, take_series, self, error);
}

static gtally_status load(const char *path, gtally_collection *collection, gtally_error *error)
{
    gtally_status status = gtally_run_open(path, &collection->run, error);
    if (status != GTALLY_OK)
        return status;
    const gtally_run_facts *facts = gtally_run_describe(collection->run);
    if (facts->plan_count != 1)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "the program's devices were measured with %u different plans; read the "
                           "run file with 'gputally report'",
                           facts->plan_count);
    const gtally_plan *plan = gtally_run_plan(collection->run, 0);
    loading self = {
        .collection = collection,
        .label_paths = GTALLY_ARENA_NEW(&collection->arena, const char *, facts->label_count),
        .end_counter = find_counter(plan, END_DURATION),
        .top_counter = find_counter(plan, TOP_DURATION),
    };
    collection->series =
        GTALLY_ARENA_NEW(&collection->arena, series, gtally_plan_counter_count(plan));
    if (collection->arena.failed)
        return GTALLY_FAIL_MEMORY(error);
    collection->counter_count = gtally_plan_counter_count(plan);
    status = gtally_run_rows(collection->run, &(gtally_query){.by = GTALLY_BY_EVENT}, take_event,
                             &self, error);
    return status == GTALLY_OK ? load_series(&self, plan, error) : status;
}

static gtally_status record(gtally_analysis *analysis, const gtally_collect_params *params,
                            const char *path, gtally_error *error)
{
    gtally_job job;
    gtally_status status = gtally_analysis_begin(analysis, "record", &job, error);
    gtally_job_add(&job, "--require-events");
    gtally_job_add_option(&job, "-c", params->counters);
    gtally_job_add_option(&job, "-s", params->sets);
    if ((params->flags & GTALLY_COLLECT_TIMING) || (!params->counters && !params->sets))
        gtally_job_add_option(&job, "-c", END_DURATION "," TOP_DURATION);
    for (const char *const *file = params->files; file && *file; file++) {
        gtally_job_add(&job, "-f");
        gtally_job_add_file(&job, GTALLY_WORD_INPUT, "", *file);
    }
    gtally_job_add_option(&job, "--frames", params->frames);
    if (params->interval_ns)
        gtally_job_add(
            &job, gtally_arena_format(&job.arena, "--interval=%" PRIu64 "ns", params->interval_ns));
    gtally_job_add_file(&job, GTALLY_WORD_OUTPUT, "--output=", path);
    gtally_analysis_add_workload(analysis, &job);
    if (status == GTALLY_OK)
        status = gtally_analysis_run(analysis, &job, error);
    gtally_job_release(&job);
    return status;
}

gtally_status gtally_analysis_collect(gtally_analysis *analysis, const gtally_collect_params *given,
                                      gtally_collection **result, gtally_error *error)
{
    if (!analysis || !result)
        return GTALLY_FAIL_NULL(error);
    gtally_collection *collection = calloc(1, sizeof *collection);
    if (!collection)
        return GTALLY_FAIL_MEMORY(error);
    gtally_collect_params params;
    gtally_scratch scratch = {0};
    gtally_status status = GTALLY_READ_PARAMS(&params, given, error);
    if (status == GTALLY_OK && !params.run_path)
        status = gtally_scratch_create(&scratch, error);
    char temporary[PATH_MAX + 16];
    snprintf(temporary, sizeof temporary, "%s/run.gtally", scratch.path);
    const char *path = params.run_path ? params.run_path : temporary;
    if (status == GTALLY_OK)
        status = record(analysis, &params, path, error);
    if (status == GTALLY_OK)
        status = load(path, collection, error);
    gtally_scratch_remove(&scratch);
    if (status == GTALLY_OK)
        *result = collection;
    else
        gtally_collection_destroy(collection);
    return status;
}

void gtally_collection_destroy(gtally_collection *collection)
{
    if (!collection)
        return;
    gtally_run_close(collection->run);
    for (uint32_t i = 0; i < collection->counter_count; i++)
        free(collection->series[i].points.items);
    gtally_arena_release(&collection->arena);
    free(collection->events.items);
    free(collection);
}

const gtally_collected_event *gtally_collection_event(const gtally_collection *collection,
                                                      uint64_t index)
{
    return collection && index < collection->events.count ? &collection->events.items[index] : NULL;
}

const gtally_counter *gtally_collection_counter(const gtally_collection *collection, uint32_t index)
{
    return collection ? gtally_plan_counter(gtally_run_plan(collection->run, 0), index) : NULL;
}

const gtally_collected_series *gtally_collection_series(const gtally_collection *collection,
                                                        uint32_t counter)
{
    return collection && counter < collection->counter_count ? &collection->series[counter].shown
                                                             : NULL;
}

const char *gtally_collection_note(const gtally_collection *collection, uint32_t index)
{
    const gtally_run_note *note = collection ? gtally_run_note_at(collection->run, index) : NULL;
    return note ? note->text : NULL;
}
