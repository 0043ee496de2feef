#include "run/made_run.h"

#include "records/calls.h"
#include "records/writer.h"
#include "records/zones.h"
#include "run/store/map.h"
#include "run/writer.h"
#include "util/array.h"

#include <glob.h>
#include <gputally/profiler.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

#define FOLDER "made-records"
#define TEXT_RECORD(run, type, shape, words) \
    ((shape *)room(gtally_record_writer_add_text((run)->records, (type), offsetof(shape, text), \
                                                 (words), GTALLY_MAX_RECORD_BYTES)))
#define RECORD(run, type, shape, more_bytes) \
    ((shape *)room(gtally_record_writer_add((run)->records, (type), sizeof(shape) + (more_bytes))))

enum { QUEUES = 2, FRAME_NS = 10000000, ORIGIN_NS = 1000000000 };

const char *const made_hostile_names[MADE_HOSTILE_NAMES] = {
    "</script><script>alert(1)</script>",
    "<!--<script>",
    "<img src=x onerror=alert(2)>",
    "\"'&amp; \\ ${alert(3)}",
    "=1+2",
    "__proto__",
    "bell\a \x1b[2J\nline",
    "bad \xff\xfe bytes",
    (const char[]){"\xe2\x80\xae" /* NOLINT(misc-misleading-bidirectional) */
                   "esrever \xe2\x80\xa8"},
    "Größe 日本語 🎮",
};

static const char *const commands[][2] = {
    {"draw", "vkCmdDraw"}, {"dispatch", "vkCmdDispatch"}, {"copy", "vkCmdCopyBuffer"}};

static const char plan_format[] =
    "{'plan_format':1,'adapter':{'name':'%s','driver_name':'made','driver_info':'%s'},"
    "'providers':[{'name':'made','version':'1','kind':1,'table':{"
    "'samplers':[{'name':'clock','flags':2},{'name':'statistics','flags':%d}],'blocks':["
    "{'name':'clock','instance_count':1,'slots':1,'events':[{'name':'elapsed','unit':'ns'}]},"
    "{'name':'statistics','sampler':1,'instance_count':1,'slots':1,"
    "'events':[{'name':'fragments','unit':'count','flags':1}]}],'counters':["
    "{'name':'gpu.time','formula':'clock.elapsed','unit':'ns'},"
    "{'name':'fragment.invocations','formula':'statistics.fragments','unit':'count'}]}}],"
    "'counters':[{'name':'gpu.time'},{'name':'fragment.invocations'}],'pass_count':%d,'runs':["
    "{'plugin':'made','block':'clock','event_name':'elapsed','count':1},"
    "{'pass':%d,'plugin':'made','block':'statistics','event_name':'fragments','count':1}]}";

struct made_run {
    made_options options;
    gtally_run_writer *writer;
    /* The rest is of the present launch. */
    gtally_record_writer *records;
    gtally_record_writer *zones;
    gtally_map pipelines;
    uint32_t pipeline_count;
    uint32_t repeat;
    uint32_t pass;
    int64_t events;
    uint64_t submits[QUEUES];
    uint64_t clocks_ns[QUEUES];
    uint32_t queue;
    uint32_t position;
};

static gtally_error error;

static void require(gtally_status status)
{
    if (status == GTALLY_OK)
        return;
    fprintf(stderr, "cannot make a run: %s\n", error.message);
    exit(EXIT_FAILURE);
}

static void *room(void *block)
{
    if (!block) {
        perror("cannot make a run");
        exit(EXIT_FAILURE);
    }
    return block;
}

made_run *made_run_begin(const char *path, const made_options *options)
{
    made_run *run = room(calloc(1, sizeof *run));
    if (options)
        run->options = *options;
    run->options.two_passes |= run->options.rotating;
    require(gtally_run_writer_create(path, run->options.command ? run->options.command : "game",
                                     &run->writer, &error));
    if (run->options.shard)
        require(gtally_run_writer_set_shard(run->writer, run->options.shard,
                                            run->options.shard_count, &error));
    if (run->options.power_state)
        require(gtally_run_writer_set_power_state(run->writer, run->options.power_state, &error));
    return run;
}

static void end_launch(made_run *run)
{
    if (!run->records)
        return;
    gtally_record_writer_count_events(run->records, run->events);
    gtally_record_writer_close(run->records);
    gtally_record_writer_close(run->zones);
    gtally_import_summary summary;
    require(gtally_run_writer_import(
        run->writer, FOLDER, &(gtally_import_params){.repeat = run->repeat}, &summary, &error));
    glob_t files;
    glob(FOLDER "/*", 0, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc; i++)
        unlink(files.gl_pathv[i]);
    globfree(&files);
    rmdir(FOLDER);
    gtally_map_clear(&run->pipelines);
}

static void define_device(made_run *run)
{
    const made_options *options = &run->options;
    char plan[sizeof plan_format + 512];
    snprintf(plan, sizeof plan, plan_format, options->adapter ? options->adapter : "Made GPU",
             options->driver ? options->driver : "1.0", options->inflated, 1 + options->two_passes,
             options->two_passes);
    for (char *quote = plan; (quote = strchr(quote, '\''));)
        *quote = '"';
    (void)TEXT_RECORD(run, GTALLY_RECORD_DEVICE, gtally_device_record, plan);
    for (uint32_t queue = 0; queue < QUEUES; queue++)
        RECORD(run, GTALLY_RECORD_QUEUE, gtally_queue_record, 0)->queue = queue;
}

void made_launch(made_run *run, uint32_t repeat, uint32_t pass)
{
    end_launch(run);
    *run = (made_run){run->options, run->writer, .repeat = repeat, .pass = pass};
    const gtally_records_header header = {
        .sampling = run->options.sampling, .pass = pass, .rotating = run->options.rotating};
    require(gtally_record_writer_open(FOLDER, &header, &run->records, &error));
    for (uint32_t i = 0; i < GTALLY_COUNT_OF(commands); i++) {
        gtally_command_record *record =
            TEXT_RECORD(run, GTALLY_RECORD_COMMAND, gtally_command_record, commands[i][1]);
        record->command = i + 1;
        snprintf(record->kind, sizeof record->kind, "%s", commands[i][0]);
    }
    define_device(run);
}

void made_submit(made_run *run, uint32_t queue, uint64_t frame, uint64_t offset_ns, uint32_t flags)
{
    run->queue = queue;
    run->position = 0;
    run->clocks_ns[queue] = MAX(run->clocks_ns[queue], ORIGIN_NS + frame * FRAME_NS + offset_ns);
    if (run->options.rotating)
        run->pass = frame % 2;
    gtally_submit_record *record = RECORD(run, GTALLY_RECORD_SUBMIT, gtally_submit_record, 0);
    *record = (gtally_submit_record){record->head,   .queue = queue,
                                     .frame = frame, .submit = run->submits[queue]++,
                                     .flags = flags, .submit_ns = run->clocks_ns[queue]};
}

static uint16_t command_of(const made_event *event)
{
    uint16_t index = 0;
    while (event->kind && strcmp(commands[index][0], event->kind) != 0)
        index++;
    return index + 1;
}

static uint32_t pipeline_of(made_run *run, const made_event *event)
{
    if (!event->pipeline)
        return 0;
    uint32_t *id = room(gtally_map_obtain(
        &run->pipelines, (gtally_key){{event->hash}, event->pipeline}, sizeof *id));
    if (*id)
        return *id;
    *id = ++run->pipeline_count;
    gtally_pipeline_record *record = RECORD(run, GTALLY_RECORD_PIPELINE, gtally_pipeline_record, 0);
    record->pipeline = *id;
    record->stages = event->kind ? VK_SHADER_STAGE_COMPUTE_BIT : VK_SHADER_STAGE_ALL_GRAPHICS;
    record->hash = event->hash;
    for (const char *letter = event->pipeline; !event->hash && *letter; letter++)
        record->hash = record->hash * 31 + (uint8_t)*letter;
    TEXT_RECORD(run, GTALLY_RECORD_PIPELINE_NAME, gtally_pipeline_name_record, event->pipeline)
        ->pipeline = *id;
    return *id;
}

static void open_labels(made_run *run, const char *path)
{
    if (!path)
        (void)TEXT_RECORD(run, GTALLY_RECORD_LABEL, gtally_label_record, "");
    char *copy = path ? room(strdup(path)) : NULL;
    char *rest = copy;
    for (uint32_t depth = 0; rest; depth++) {
        gtally_label_record *record =
            TEXT_RECORD(run, GTALLY_RECORD_LABEL, gtally_label_record, strsep(&rest, "|"));
        record->keep = depth;
        record->opens = true;
    }
    free(copy);
}

void made_add(made_run *run, made_event event)
{
    open_labels(run, event.label);
    const uint32_t pipeline = pipeline_of(run, &event);
    const double values[] = {event.time_ns, event.fragments};
    const size_t value_bytes = run->options.two_passes ? sizeof *values : sizeof values;
    gtally_sample_record *record =
        RECORD(run, GTALLY_RECORD_SAMPLE, gtally_sample_record, value_bytes);
    *record = (gtally_sample_record){record->head,     run->position,      MAX(event.events, 1),
                                     pipeline,         command_of(&event), (uint16_t)event.quality,
                                     .pass = run->pass};
    memcpy(record->values, &values[run->pass], value_bytes);
    if (run->pass == 0 && isfinite(event.time_ns)) {
        record->start_ns = run->clocks_ns[run->queue];
        record->end_ns = run->clocks_ns[run->queue] += (uint64_t)event.time_ns;
    }
    run->position += record->event_count;
    run->events += record->event_count;
}

void made_end_frame(made_run *run, uint64_t frame, uint64_t end_ns)
{
    gtally_frame_record *record = RECORD(run, GTALLY_RECORD_FRAME, gtally_frame_record, 0);
    record->frame = frame;
    record->end_ns = ORIGIN_NS + end_ns;
}

void made_create_pipeline(made_run *run, uint64_t time_ns)
{
    gtally_call_record *record = RECORD(run, GTALLY_RECORD_CALL, gtally_call_record, 0);
    *record = (gtally_call_record){record->head,        GTALLY_CALL_COMPUTE_PIPELINES,
                                   .thread = 1,         .start_ns = ORIGIN_NS - time_ns,
                                   .end_ns = ORIGIN_NS, .count = 1};
}

void made_zone(made_run *run, uint64_t frame, uint32_t depth, const char *name, uint64_t offset_ns,
               uint64_t time_ns)
{
    if (!run->zones)
        require(gtally_record_writer_open_as(FOLDER, GTALLY_ZONES_SUFFIX,
                                             &(gtally_records_header){0}, &run->zones, &error));
    if (depth == 0) {
        gtally_zone_frame_record *opened = room(gtally_record_writer_add(
            run->zones, (gtally_record_type)GTALLY_RECORD_ZONE_FRAME, sizeof *opened));
        opened->side = GTALLY_SIDE_CPU;
        opened->frame = frame;
        room(gtally_record_writer_add_text(run->zones, (gtally_record_type)GTALLY_RECORD_ZONE_LANE,
                                           sizeof(gtally_zone_lane_record), "Main",
                                           GTALLY_MAX_NAME_BYTES));
    }
    gtally_zone_record *zone =
        room(gtally_record_writer_add_text(run->zones, (gtally_record_type)GTALLY_RECORD_ZONE,
                                           sizeof *zone, name, GTALLY_MAX_NAME_BYTES));
    zone->depth = depth;
    zone->start_ns = ORIGIN_NS + frame * FRAME_NS + offset_ns;
    zone->time_ns = time_ns;
}

void made_lose(made_run *run, uint32_t events)
{
    run->events += events;
}

void made_run_save(made_run *run)
{
    const char *path;
    end_launch(run);
    require(gtally_run_writer_save(run->writer, false, &path, &error));
    gtally_run_writer_destroy(run->writer);
    free(run);
}

void made_repeats(const char *path, made_options options, uint32_t repeats, double noise,
                  const made_event *events)
{
    static const double pattern[] = {0, 1, -1, 0.5, -0.5};
    made_run *run = made_run_begin(path, &options);
    for (uint32_t repeat = 0; repeat < repeats; repeat++) {
        for (uint32_t pass = options.shard ? options.shard - 1 : 0; pass < 1U + options.two_passes;
             pass += MAX(options.shard_count, 1)) {
            made_launch(run, repeat, pass);
            made_submit(run, 0, 0, 0, 0);
            for (const made_event *each = events; each->time_ns != 0; each++) {
                made_event event = *each;
                event.time_ns += event.time_ns * noise * pattern[repeat % GTALLY_COUNT_OF(pattern)];
                made_add(run, event);
            }
        }
    }
    made_run_save(run);
}
