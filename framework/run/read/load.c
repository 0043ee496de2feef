/* Reads a run's small tables, trusting nothing in them. */
#include "core/plan/plan_json.h"
#include "records/settings.h"
#include "run/privacy/command_line.h"
#include "run/privacy/tables.h"
#include "run/read/contents.h"
#include "run/read/naming.h"
#include "run/read/zone_sources.h"
#include "run/shard.h"
#include "run/store/schema.h"
#include "util/error.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

static const char *text_at(gtally_run *run, sqlite3_stmt *row, int column)
{
    return gtally_run_keep_text(run, (const char *)sqlite3_column_text(row, column));
}

static gtally_status kept(bool had_memory, gtally_error *error)
{
    return had_memory ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

static gtally_status load_fact(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    gtally_run *run = user_data;
    gtally_run_facts *facts = &run->facts;
    const char *name = text_at(run, row, 0);
    const char *value = text_at(run, row, 1);
    if (!name || !value)
        return GTALLY_FAIL_MEMORY(error);
    if (strcmp(name, "command") == 0)
        facts->stored_command = value;
    else if (strcmp(name, GTALLY_PRIVATE_FACT) == 0)
        facts->keeps_private = strcmp(value, "kept") == 0;
    else if (strcmp(name, "version") == 0)
        facts->version = value;
    else if (strcmp(name, "date") == 0)
        facts->date = value;
    else if (strcmp(name, "power_state") == 0)
        facts->power_state = value;
    else if (strcmp(name, "pipeline") == 0)
        facts->chosen_pipelines = value;
    else if (strcmp(name, "window") == 0)
        facts->window = value;
    else if (strcmp(name, "isolated") == 0)
        facts->is_isolated = strcmp(value, "yes") == 0;
    else if (strcmp(name, "rotating") == 0)
        facts->rotating = strcmp(value, "yes") == 0;
    else if (strcmp(name, "shard") == 0 &&
             gtally_parse_shard(value, &facts->shard, &facts->shard_count, NULL))
        return gtally_run_damaged(run, "its shard is unknown", error);
    else if (strcmp(name, "sampling") == 0 && gtally_parse_sampling(value, &facts->sampling, NULL))
        return gtally_run_damaged(run, "its sampling is unknown", error);
    return GTALLY_OK;
}

static gtally_status load_note(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    gtally_run *run = user_data;
    const uint32_t severity =
        sqlite3_column_int(row, 0) ? GTALLY_NOTE_FAILURE : GTALLY_NOTE_WARNING;
    const char *text = text_at(run, row, 1);
    run->facts.complete &= severity == GTALLY_NOTE_WARNING;
    char *shown = !text                      ? NULL
                  : run->facts.keeps_private ? strdup(text)
                                             : gtally_public_note(run->database, text);
    const gtally_status status =
        shown ? gtally_run_add_note(run, error, severity, "%s", shown) : GTALLY_FAIL_MEMORY(error);
    free(shown);
    return status;
}

/* Other tables refer to these rows by their place. */
static bool is_next(sqlite3_stmt *row, size_t count)
{
    return sqlite3_column_int64(row, 0) == (int64_t)count;
}

static gtally_status load_plan(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    gtally_run *run = user_data;
    const char *json = (const char *)sqlite3_column_text(row, 1);
    if (!json || !is_next(row, run->plans.count))
        return gtally_run_damaged(run, "a plan is missing", error);
    if (!GTALLY_RESERVE(&run->plans, 1))
        return GTALLY_FAIL_MEMORY(error);
    gtally_plan *plan = NULL;
    gtally_error cause;
    if (gtally_plan_from_json(json, strlen(json), &plan, &cause))
        return gtally_run_damaged(run, cause.message, error);
    return gtally_calculator_init(&run->plans.items[run->plans.count++], plan, error);
}

static gtally_status load_command(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    gtally_run *run = user_data;
    if (!is_next(row, run->commands.count))
        return gtally_run_damaged(run, "a command is missing", error);
    const gtally_run_command command = {text_at(run, row, 1), text_at(run, row, 2)};
    return kept(command.name && command.kind && GTALLY_APPEND(&run->commands, command), error);
}

static gtally_status load_label(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    gtally_run *run = user_data;
    const uint64_t parent = (uint64_t)sqlite3_column_int64(row, 1);
    if (!is_next(row, run->labels.count) || parent >= run->labels.count ||
        run->labels.items[parent].depth >= GTALLY_MAX_LABEL_DEPTH)
        return gtally_run_damaged(run, "its labels do not form a tree", error);
    const gtally_run_label label = {text_at(run, row, 2), (uint32_t)parent,
                                    run->labels.items[parent].depth + 1};
    if (!label.name || !GTALLY_APPEND(&run->labels, label))
        return GTALLY_FAIL_MEMORY(error);
    size_t path_bytes = 1;
    for (size_t i = run->labels.count - 1; i; i = run->labels.items[i].parent)
        path_bytes += strlen(run->labels.items[i].name) + 1;
    return kept(GTALLY_RESERVE(&run->label_path, path_bytes), error);
}

static gtally_status load_pipeline(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    gtally_run *run = user_data;
    if (!is_next(row, run->pipelines.count))
        return gtally_run_damaged(run, "a pipeline is missing", error);
    const char *name = text_at(run, row, 1);
    const gtally_run_pipeline pipeline = {name,
                                          text_at(run, row, 2),
                                          (uint32_t)sqlite3_column_int64(row, 3),
                                          sqlite3_column_int(row, 4) != 0,
                                          name,
                                          NULL};
    return kept(pipeline.name && pipeline.hash && GTALLY_APPEND(&run->pipelines, pipeline), error);
}

static gtally_status load_extent(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    (void)error;
    gtally_run_facts *facts = &((gtally_run *)user_data)->facts;
    facts->process_count = (uint32_t)sqlite3_column_int64(row, 0);
    facts->most_devices = (uint32_t)sqlite3_column_int64(row, 1);
    facts->most_queues = (uint32_t)sqlite3_column_int64(row, 2);
    return GTALLY_OK;
}

static gtally_status load_launch(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    gtally_run *run = user_data;
    const uint64_t repeat = (uint64_t)sqlite3_column_int64(row, 0);
    if (repeat >= GTALLY_MAX_REPEATS)
        return gtally_run_damaged(run, "a repeat's number is out of range", error);
    const gtally_launch launch = {(uint32_t)repeat, (uint32_t)sqlite3_column_int64(row, 1),
                                  (uint64_t)sqlite3_column_int64(row, 2),
                                  sqlite3_column_int(row, 3) != 0};
    run->facts.repeat_count = MAX(run->facts.repeat_count, launch.repeat + 1);
    run->facts.lost_events += launch.lost_events;
    return kept(GTALLY_APPEND(&run->launches, launch), error);
}

static gtally_status notice_zone(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    (void)row, (void)error;
    ((gtally_run *)user_data)->facts.has_zones = true;
    return GTALLY_OK;
}

static gtally_status refuse_computed(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    enum { HIDDEN = 6 };
    return sqlite3_column_int(row, HIDDEN)
               ? gtally_run_damaged(user_data, "a column is a formula, which is never run", error)
               : GTALLY_OK;
}

/* Views and triggers are switched off, which SQLite cannot do for generated columns. */
static gtally_status inspect_table(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    char *sql = sqlite3_mprintf("PRAGMA table_xinfo(%Q)", sqlite3_column_text(row, 0));
    const gtally_status status =
        sql ? gtally_run_select(user_data, sql, NULL, refuse_computed, user_data, error)
            : GTALLY_FAIL_MEMORY(error);
    sqlite3_free(sql);
    return status;
}

static const struct {
    const char *sql;
    gtally_sql_visitor load;
} tables[] = {
    {"SELECT name FROM sqlite_schema WHERE lower(type) = 'table'", inspect_table},
    {"SELECT name, value FROM facts", load_fact},
    {"SELECT severity, text FROM notes ORDER BY id", load_note},
    {"SELECT id, json FROM plans ORDER BY id", load_plan},
    {"SELECT id, name, kind FROM commands ORDER BY id", load_command},
    {"SELECT id, parent, name FROM labels ORDER BY id", load_label},
    {"SELECT id, name, hash, stages, named FROM pipelines ORDER BY id", load_pipeline},
    {"SELECT count(DISTINCT process), max(number) + 1, (SELECT max(number) + 1 FROM queues)"
     " FROM devices",
     load_extent},
    {"SELECT CAST(repeat AS INTEGER), pass, total(max(submitted_events - sampled_events, 0)),"
     " min(finished) FROM recordings GROUP BY 1, 2 ORDER BY 1, 2",
     load_launch},
    {"SELECT id FROM zones LIMIT 1", notice_zone},
};

static bool shorten_command(gtally_run *run)
{
    gtally_run_facts *facts = &run->facts;
    char *text = gtally_short_command(facts->stored_command);
    facts->short_command = text ? gtally_run_keep_text(run, text) : NULL;
    facts->command = facts->keeps_private ? facts->stored_command : facts->short_command;
    free(text);
    return facts->short_command;
}

static bool index_repeats(gtally_run *run)
{
    run->repeats = calloc(run->facts.repeat_count, sizeof *run->repeats);
    if (!run->repeats)
        return false;
    uint32_t most_launches = 0;
    for (uint32_t i = 0; i < run->launches.count; i++) {
        const gtally_launch *launch = &run->launches.items[i];
        gtally_repeat *repeat = &run->repeats[launch->repeat];
        if (repeat->launch_count++ == 0)
            *repeat = (gtally_repeat){i, 1, true};
        repeat->whole &= launch->finished && !launch->lost_events;
        most_launches = MAX(most_launches, repeat->launch_count);
    }
    for (uint32_t i = 0; i < run->facts.repeat_count; i++) {
        /* A profiler's own run has no launches, and its notes tell of what it lost. */
        run->repeats[i].whole |= !most_launches && run->zone_sources.count;
        run->repeats[i].whole &= run->repeats[i].launch_count == most_launches;
        run->facts.complete &= run->repeats[i].whole;
        run->has_whole_repeat |= run->repeats[i].whole;
    }
    return true;
}

/* Its plugin does not say how many events a submit has until they come. */
static bool has_other_api(const gtally_run *run)
{
    bool found = false;
    for (size_t i = 0; i < run->plans.count; i++)
        found |= gtally_plan_api(run->plans.items[i].plan) != NULL;
    return found;
}

static gtally_status note_gaps(gtally_run *run, gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    char lost[64] = "some submitted events were";
    if (!has_other_api(run))
        snprintf(lost, sizeof lost, "%" PRIu64 " submitted event%s", run->facts.lost_events,
                 run->facts.lost_events == 1 ? " was" : "s were");
    if (run->facts.lost_events)
        status = gtally_run_add_note(run, error, GTALLY_NOTE_FAILURE,
                                     "%s lost before being recorded: totals are partial, and any "
                                     "other row may lack some of its work",
                                     lost);

    uint32_t planned = 0;
    uint32_t recorded = 0;
    for (size_t i = 0; i < run->plans.count; i++)
        planned = MAX(planned, run->plans.items[i].pass_count);
    for (uint32_t i = 0; i < run->facts.repeat_count; i++)
        recorded = MAX(recorded, run->repeats[i].launch_count);
    const bool is_share = run->facts.shard_count > 1;
    if (status != GTALLY_OK || (!is_share && (run->facts.rotating || recorded >= planned)))
        return status;
    run->facts.complete = false;
    if (is_share)
        return gtally_run_add_note(run, error, GTALLY_NOTE_WARNING,
                                   "this is shard %u of %u: 'gputally merge' makes the whole run",
                                   run->facts.shard, run->facts.shard_count);
    return gtally_run_add_note(run, error, GTALLY_NOTE_WARNING,
                               "the counters need %u passes and the run has %u: those from the "
                               "others are missing. Run the program once for each pass",
                               planned, recorded);
}

static bool start(gtally_run *run, const char *name)
{
    const char *none = gtally_run_keep_text(run, "");
    run->name = gtally_run_keep_text(run, name);
    run->facts = (gtally_run_facts){.name = run->name,
                                    .stored_command = none,
                                    .version = none,
                                    .date = none,
                                    .complete = true,
                                    .repeat_count = 1};
    return none && run->name && GTALLY_RESERVE(&run->label_path, 1) &&
           GTALLY_APPEND(&run->commands, (gtally_run_command){none, none}) &&
           GTALLY_APPEND(&run->labels, (gtally_run_label){.name = none}) &&
           GTALLY_APPEND(&run->pipelines,
                         (gtally_run_pipeline){
                             .name = none, .hash = none, .stored_name = none, .cached_hash = none});
}

gtally_status gtally_run_load(sqlite3 *database, const char *name, gtally_run **run,
                              gtally_error *error)
{
    gtally_run *made = calloc(1, sizeof *made);
    if (!made) {
        sqlite3_close(database);
        return GTALLY_FAIL_MEMORY(error);
    }
    made->database = database;
    gtally_status status = kept(start(made, name), error);
    for (size_t i = 0; status == GTALLY_OK && i < GTALLY_COUNT_OF(tables); i++)
        status = gtally_run_select(made, tables[i].sql, NULL, tables[i].load, made, error);
    if (status == GTALLY_OK)
        status = gtally_run_load_zone_sources(made, error);
    if (status == GTALLY_OK)
        status = kept(shorten_command(made), error);
    if (status == GTALLY_OK)
        status = gtally_run_name_pipelines(made, error);
    if (status == GTALLY_OK)
        status = index_repeats(made) ? note_gaps(made, error) : GTALLY_FAIL_MEMORY(error);
    if (status != GTALLY_OK) {
        gtally_run_close(made);
        return status;
    }
    made->facts.plan_count = (uint32_t)made->plans.count;
    made->facts.label_count = (uint32_t)made->labels.count;
    made->facts.pipeline_count = (uint32_t)made->pipelines.count;
    made->facts.is_of_shaders =
        made->commands.count == 2 && strcmp(made->commands.items[1].kind, "shader") == 0;
    *run = made;
    return GTALLY_OK;
}
