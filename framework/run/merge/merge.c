#include "run/merge/merge.h"

#include "run/merge/compatibility.h"
#include "run/merge/copy.h"
#include "run/shard.h"
#include "util/error.h"

#include <stdlib.h>
#include <sys/param.h>

#define REFUSE(error, ...) GTALLY_FAIL((error), GTALLY_ERROR_INPUT, __VA_ARGS__)

/* Only two runs are open at a time, however many there are. */
typedef struct merger {
    const char *const *paths; /* shards are put in order */
    size_t count;
    uint32_t shard_count; /* 1 for whole runs */
    const char *shards[GTALLY_MAX_SHARDS];
    bool allow_diverged;
    const char *present_path;
    gtally_map launches; /* the file that has each, by process id and start */
} merger;

static gtally_status place_run(merger *merge, const gtally_run_facts *facts, size_t index,
                               gtally_error *error)
{
    const uint32_t shard_count = MAX(facts->shard_count, 1);
    if (index == 0)
        merge->shard_count = shard_count;
    if (shard_count != merge->shard_count) {
        if (MIN(shard_count, merge->shard_count) == 1)
            return REFUSE(error, "%s is a whole run and %s a shard: merge the shards first",
                          merge->paths[shard_count == 1 ? index : 0],
                          merge->paths[shard_count == 1 ? 0 : index]);
        return REFUSE(error, "%s is one of %u shards, but %s is one of %u", facts->name,
                      shard_count, merge->paths[0], merge->shard_count);
    }
    if (shard_count == 1)
        return GTALLY_OK;
    const char **place = &merge->shards[facts->shard - 1];
    if (*place)
        return REFUSE(error, "%s and %s are both shard %u/%u", *place, facts->name, facts->shard,
                      shard_count);
    *place = merge->paths[index];
    return GTALLY_OK;
}

static gtally_status place_runs(merger *merge, gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; status == GTALLY_OK && i < merge->count; i++) {
        gtally_run *run = NULL;
        status = gtally_run_open(merge->paths[i], &run, error);
        if (status == GTALLY_OK)
            status = gtally_run_verify(run, error);
        if (status == GTALLY_OK)
            status = place_run(merge, &run->facts, i, error);
        gtally_run_close(run);
    }
    if (status != GTALLY_OK || merge->shard_count == 1)
        return status;
    merge->paths = merge->shards;
    gtally_error missing = {""};
    for (uint32_t i = 0; i < merge->shard_count; i++) {
        if (!merge->shards[i])
            gtally_error_format(&missing, "%s%s%u/%u", missing.message,
                                *missing.message ? ", " : "", i + 1, merge->shard_count);
    }
    const bool one = merge->shard_count - merge->count == 1;
    return *missing.message ? REFUSE(error, "shard%s %s %s missing: name every shard of the run",
                                     one ? "" : "s", missing.message, one ? "is" : "are")
                            : GTALLY_OK;
}

/* A run that counted twice would make the noise look smaller than it is. */
static gtally_status claim_launch(void *user_data, sqlite3_stmt *row, gtally_error *error)
{
    merger *merge = user_data;
    const char **owner = gtally_map_obtain(
        &merge->launches,
        (gtally_key){.numbers = {sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1)}},
        sizeof *owner);
    if (!owner)
        return GTALLY_FAIL_MEMORY(error);
    if (*owner)
        return REFUSE(error, "%s holds a measurement that %s has too: name each run once",
                      merge->present_path, *owner);
    *owner = merge->present_path;
    return GTALLY_OK;
}

static gtally_status add_run(merger *merge, gtally_copier *copier, const gtally_run *first,
                             const gtally_run *run, uint32_t *repeats, gtally_error *error)
{
    const uint32_t first_repeat = merge->shard_count == 1 ? *repeats : 0;
    *repeats = first_repeat + run->facts.repeat_count;
    if (*repeats > GTALLY_MAX_REPEATS)
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT, "a run holds at most %d repeats",
                           GTALLY_MAX_REPEATS);
    gtally_status status = gtally_check_compatibility(first, run, error);
    if (status == GTALLY_OK && merge->shard_count == 1 && !merge->allow_diverged)
        status = gtally_check_same_frames(first, run, error);
    if (status == GTALLY_OK && merge->shard_count == 1)
        status = gtally_run_select(
            run,
            "SELECT pid, start_ns FROM recordings UNION SELECT pid, min(begin_ns)"
            " FROM zone_frames f JOIN zone_sources s ON s.id = f.source GROUP BY s.id",
            NULL, claim_launch, merge, error);
    return status == GTALLY_OK ? gtally_copy_run(copier, first, run, first_repeat, error) : status;
}

static gtally_status add_runs(merger *merge, gtally_store *store, gtally_error *error)
{
    gtally_copier copier = {.store = store};
    gtally_run *first = NULL;
    uint32_t repeats = 0;
    bool is_edited = false;
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; status == GTALLY_OK && i < merge->count; i++) {
        gtally_run *run = NULL;
        merge->present_path = merge->paths[i];
        status = gtally_run_open(merge->present_path, &run, error);
        first = first ? first : run;
        if (status == GTALLY_OK)
            status = add_run(merge, &copier, first, run, &repeats, error);
        is_edited |= run && run->facts.is_edited;
        if (run != first)
            gtally_run_close(run);
    }
    /* The merged run gets a checksum of its own, which must not vouch for the edit. */
    static const char note_edit[] =
        "INSERT INTO notes (severity, text) VALUES (0, '" GTALLY_EDITED_NOTE "')";
    if (is_edited)
        gtally_store_check(store, sqlite3_exec(store->database, note_edit, NULL, NULL, NULL));
    gtally_run_close(first);
    gtally_copier_release(&copier);
    gtally_map_clear(&merge->launches);
    return status;
}

/* One command line may still be two builds. */
static gtally_status check_work(const merger *merge, const char *store_path, gtally_error *error)
{
    gtally_run *run = NULL;
    gtally_status status = gtally_run_open(store_path, &run, error);
    if (status == GTALLY_OK)
        status = gtally_run_compare_passes(run, error);
    if (status == GTALLY_OK && run->facts.first_divergence) {
        const uint32_t shard = gtally_shard_of_pass(run->first_diverged_pass, merge->shard_count);
        status = REFUSE(error,
                        "%s did other work than the first pass of %s (--allow-diverged joins them "
                        "anyway): %s",
                        merge->shards[shard - 1], merge->shards[0], run->facts.first_divergence);
    }
    gtally_run_close(run);
    return status;
}

gtally_status gtally_merge_runs(gtally_run_writer *writer, const char *const *paths, size_t count,
                                bool allow_diverged, gtally_error *error)
{
    gtally_store *store;
    const char *store_path;
    gtally_status status = gtally_run_writer_lend(writer, &store, &store_path, error);
    if (status != GTALLY_OK)
        return status;
    merger merge = {
        .paths = paths, .count = count, .shard_count = 1, .allow_diverged = allow_diverged};
    status = place_runs(&merge, error);
    if (status == GTALLY_OK)
        status = add_runs(&merge, store, error);
    gtally_store_commit(store);
    if (store->result != SQLITE_OK)
        return gtally_run_writer_status(writer, error);
    if (status != GTALLY_OK || merge.shard_count == 1 || allow_diverged)
        return status;
    return check_work(&merge, store_path, error);
}
