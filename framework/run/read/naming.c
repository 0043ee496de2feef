#include "run/read/naming.h"

#include "records/pipeline_names.h"
#include "run/read/contents.h"
#include "util/error.h"

#include <stdlib.h>
#include <string.h>

typedef struct run_naming {
    gtally_run *run;
    gtally_arena arena;
    gtally_pipeline_traits *pipelines; /* by id, from 1 */
    size_t count;
} run_naming;

static gtally_status load_pipeline_fact(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    run_naming *naming = user_data;
    const uint64_t place = (uint64_t)sqlite3_column_int64(row, 0) - 1;
    const char *name = (const char *)sqlite3_column_text(row, 1);
    const char *value = (const char *)sqlite3_column_text(row, 2);
    if (place < naming->count && name && value && strcmp(name, GTALLY_CACHED_FACT) == 0) {
        const char *kept = gtally_run_keep_text(naming->run, value);
        naming->run->pipelines.items[place + 1].cached_hash = kept;
        return kept ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
    }
    return place >= naming->count || !name || !value ||
                   gtally_traits_add(&naming->pipelines[place], name, value, &naming->arena)
               ? GTALLY_OK
               : GTALLY_FAIL_MEMORY(error);
}

static gtally_status name_all(gtally_run *run, run_naming *naming, gtally_error *error)
{
    gtally_run_pipeline *stored = run->pipelines.items + 1;
    for (size_t i = 0; i < naming->count; i++) {
        gtally_pipeline_traits *traits = &naming->pipelines[i];
        traits->hash = strtoull(stored[i].hash, NULL, 16);
        traits->stages = stored[i].stages;
        stored[i].cached_hash = stored[i].hash;
        if (strcmp(stored[i].stored_name, gtally_hash_name_of(traits).text) != 0)
            traits->given_name = stored[i].stored_name;
    }
    const gtally_status status =
        gtally_run_has(run, "pipeline_facts", NULL)
            ? gtally_run_select(run, "SELECT pipeline, name, value FROM pipeline_facts", NULL,
                                load_pipeline_fact, naming, error)
            : GTALLY_OK;
    if (status != GTALLY_OK)
        return status;
    bool has_memory = gtally_name_pipelines(naming->pipelines, naming->count,
                                            run->facts.chosen_pipelines, &naming->arena);
    for (size_t i = 0; has_memory && i < naming->count; i++) {
        stored[i].name = gtally_run_keep_text(run, naming->pipelines[i].name);
        has_memory = stored[i].name;
    }
    return has_memory ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

gtally_status gtally_run_name_pipelines(gtally_run *run, gtally_error *error)
{
    run_naming naming = {.run = run, .count = run->pipelines.count - 1};
    naming.pipelines = GTALLY_ARENA_NEW(&naming.arena, gtally_pipeline_traits, naming.count);
    const gtally_status status =
        naming.pipelines ? name_all(run, &naming, error) : GTALLY_FAIL_MEMORY(error);
    gtally_arena_release(&naming.arena);
    if (status != GTALLY_OK || naming.count || !run->facts.chosen_pipelines)
        return status;
    return gtally_run_add_note(
        run, error, GTALLY_NOTE_WARNING,
        "no pipeline matched '%s': measure without --pipeline to see their names",
        run->facts.chosen_pipelines);
}
