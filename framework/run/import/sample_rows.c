#include "run/import/sample_rows.h"

#include "run/import/pipelines.h"
#include "run/import/spans.h"

#include <gputally/abi/helpers.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    MOST_GRIDS = 64, /* of a pipeline; its others count as one */
    SHORTEST_COMPILE_NS = GTALLY_NS_PER_MS
};

typedef struct pipeline_use {
    uint32_t grid_count;
    int64_t first_sample;
    gtally_sample_row first;
    struct grid_use *first_grid;
    /* Of the later ones with the first's label and grid. */
    uint64_t later_events;
    double later_ns;
    uint64_t longest_later_ns;
} pipeline_use;

typedef struct grid_use {
    int64_t pipeline;
    gtally_grid grid;
    uint64_t events;
    uint64_t duration_ns;
} grid_use;

gtally_sample_row gtally_sample_row_of(const gtally_sample_record *record, int64_t label)
{
    const uint64_t duration_ns = gtally_sample_duration_ns(record);
    const bool is_timed =
        duration_ns || (record->start_ns == record->end_ns && record->end_ns <= INT64_MAX);
    return (gtally_sample_row){
        .position = record->position,
        .event_count = record->event_count,
        .label = label,
        .pipeline = record->pipeline,
        .command = record->command,
        .grid = record->grid,
        .is_primed = record->flags & GTALLY_SAMPLE_PRIMED,
        .pass = record->pass,
        .quality = record->quality,
        .start_ns = is_timed ? record->start_ns : 0,
        .duration_ns = duration_ns,
        .compile_ns = record->compile_ns,
        .values = record->values,
        .value_count = (uint32_t)((record->head.bytes - sizeof *record) / sizeof(double)),
    };
}

static int64_t intern_command(gtally_store *store, const char *name, const char *kind)
{
    gtally_key key = {.text = name};
    strncpy((char *)key.numbers, kind, sizeof key.numbers - 1);
    return gtally_store_intern(store, GTALLY_TABLE_COMMANDS, key,
                               &(gtally_columns){.texts = {name, kind}});
}

void gtally_sample_rows_define_command(gtally_sample_rows *rows,
                                       const gtally_command_record *record)
{
    char kind[sizeof record->kind + 1];
    snprintf(kind, sizeof kind, "%.*s", (int)sizeof record->kind, record->kind);
    int64_t *id =
        gtally_map_obtain(&rows->commands, (gtally_key){.numbers = {record->command}}, sizeof *id);
    if (id)
        *id = intern_command(rows->store, record->text, kind);
    else
        gtally_store_lack_memory(rows->store);
}

/* A pass stands among the pipelines, known by its size and the first pipeline that it runs. */
static int64_t intern_pass(gtally_sample_rows *rows, const gtally_sample_row *row)
{
    const gtally_gathered_pipeline *first = gtally_gathered(rows->pipelines, row->pipeline);
    const char *given_name = first ? gtally_given_name(first) : NULL;
    const char *target = NULL;
    for (const char *fact = NULL; first && (fact = gtally_next_fact(first, fact));) {
        if (gtally_pipeline_fact_named(fact) == GTALLY_FACT_TARGET)
            target = gtally_fact_value(fact);
    }
    char name[GTALLY_MAX_NAME_BYTES];
    snprintf(name, sizeof name, "pass %ux%u%s%s%s%s", row->grid.x, row->grid.y, target ? " " : "",
             target ? target : "", given_name ? " from " : "", given_name ? given_name : "");
    const uint64_t number =
        XXH3_64bits_withSeed(&row->grid, sizeof row->grid, first ? first->hash : 0);
    char hash[2 * sizeof number + 1];
    snprintf(hash, sizeof hash, "%016" PRIx64, number);
    return gtally_store_intern(rows->store, GTALLY_TABLE_PIPELINES, (gtally_key){{number}, name},
                               &(gtally_columns){.numbers = {0, true}, .texts = {name, hash}});
}

static gtally_key grid_key(int64_t pipeline, gtally_grid grid)
{
    return (gtally_key){.numbers = {pipeline, (uint64_t)grid.x << 32 | grid.y, grid.z}};
}

static grid_use *count_grid(gtally_sample_rows *rows, pipeline_use *use, int64_t pipeline,
                            const gtally_sample_row *row)
{
    grid_use *sum = gtally_map_find(&rows->grids, grid_key(pipeline, row->grid));
    if (!sum) {
        const gtally_grid grid = use->grid_count++ < MOST_GRIDS ? row->grid : (gtally_grid){0};
        if (!(sum = gtally_map_obtain(&rows->grids, grid_key(pipeline, grid), sizeof *sum)))
            return NULL;
        sum->pipeline = pipeline;
        sum->grid = grid;
    }
    sum->events++;
    sum->duration_ns += row->duration_ns;
    return sum;
}

static bool follow_use(gtally_sample_rows *rows, const gtally_sample_row *row, int64_t pipeline,
                       int64_t sample)
{
    pipeline_use *use = gtally_map_obtain(
        &rows->uses, (gtally_key){.numbers = {row->pipeline, row->is_whole_pass ? pipeline : 0}},
        sizeof *use);
    grid_use *grid = use ? count_grid(rows, use, pipeline, row) : NULL;
    if (!grid)
        return false;
    if (!use->first_grid) {
        use->first_grid = grid;
        use->first_sample = sample;
        use->first = *row;
        use->first.duration_ns *= rows->compiles_at_first_use && !row->is_reported;
    } else if (grid == use->first_grid && row->label == use->first.label && row->duration_ns) {
        use->later_events++;
        use->later_ns += (double)row->duration_ns;
        use->longest_later_ns = MAX(use->longest_later_ns, row->duration_ns);
    }
    return true;
}

const char *gtally_sample_rows_add(gtally_sample_rows *rows, const gtally_sample_row *row)
{
    const int64_t *known =
        gtally_map_find(&rows->commands, (gtally_key){.numbers = {row->command}});
    int64_t command = known ? *known : 0;
    int64_t pipeline = 0;
    bool first_use = false;
    if ((row->command && !known) ||
        (row->pipeline && !row->is_whole_pass &&
         !gtally_use_pipeline(rows->store, rows->pipelines, row->pipeline, &pipeline, &first_use)))
        return "a record refers to something that none defines";
    if (row->is_whole_pass) {
        command = intern_command(rows->store, "render pass", GTALLY_WHOLE_PASS_KIND);
        pipeline = intern_pass(rows, row);
    }
    const int64_t id = gtally_store_add(
        rows->store, GTALLY_TABLE_SAMPLES,
        &(gtally_columns){.numbers = {row->position, row->event_count, row->label, pipeline,
                                      command, row->pass, row->quality,
                                      first_use && !row->is_reported, row->start_ns,
                                      row->duration_ns, row->margin_ns},
                          .blob = row->values,
                          .blob_bytes = row->value_count * sizeof(double)});
    rows->events += row->event_count;
    if (pipeline && (row->event_count == 1 || row->is_whole_pass) &&
        !follow_use(rows, row, pipeline, id))
        gtally_store_lack_memory(rows->store);
    return NULL;
}

/* Where it was not measured, it shows in a first use that is clearly longer than all like it. */
static uint64_t compile_time_ns(const pipeline_use *use)
{
    const gtally_sample_row *first = &use->first;
    uint64_t compile_ns = first->compile_ns;
    if (!first->is_primed && use->later_events) {
        const uint64_t usual_ns = (uint64_t)(use->later_ns / (double)use->later_events);
        compile_ns = first->duration_ns > use->longest_later_ns + usual_ns / 4
                         ? first->duration_ns - usual_ns
                         : 0;
    }
    compile_ns = MIN(compile_ns, first->duration_ns);
    return compile_ns >= SHORTEST_COMPILE_NS ? compile_ns : 0;
}

static void write_compile_times(gtally_sample_rows *rows)
{
    gtally_store *store = rows->store;
    sqlite3_stmt *update = NULL;
    gtally_store_check(store, sqlite3_prepare_v2(store->database,
                                                 "UPDATE samples SET compile_ns = ? WHERE id = ?",
                                                 -1, &update, NULL));
    for (const pipeline_use *use = NULL;
         store->result == SQLITE_OK && (use = gtally_map_next(&rows->uses, use));) {
        const uint64_t compile_ns = compile_time_ns(use);
        if (!compile_ns)
            continue;
        use->first_grid->duration_ns -= compile_ns;
        sqlite3_bind_int64(update, 1, (int64_t)compile_ns);
        sqlite3_bind_int64(update, 2, use->first_sample);
        gtally_store_check(store, sqlite3_step(update));
        sqlite3_reset(update);
    }
    sqlite3_finalize(update);
}

void gtally_sample_rows_finish(gtally_sample_rows *rows)
{
    write_compile_times(rows);
    for (const grid_use *sum = NULL; (sum = gtally_map_next(&rows->grids, sum));)
        gtally_store_add(
            rows->store, GTALLY_TABLE_GRIDS,
            &(gtally_columns){.numbers = {rows->recording, sum->pipeline, sum->grid.x, sum->grid.y,
                                          sum->grid.z, sum->events, sum->duration_ns}});
    gtally_map_clear(&rows->commands);
    gtally_map_clear(&rows->uses);
    gtally_map_clear(&rows->grids);
}
