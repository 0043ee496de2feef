#include "run/saved_records.h"

#include "run/series/quality.h"
#include "run/store/store.h"
#include "run/writer.h"
#include "util/error.h"
#include "util/scratch.h"

static gtally_status refuse_partial(gtally_run_writer *writer, const char *path,
                                    gtally_error *error)
{
    gtally_run *run = NULL;
    const gtally_status status = gtally_run_writer_read(writer, &run, error);
    if (status != GTALLY_OK)
        return status;
    const gtally_run_note *note = gtally_run_note_at(run, 0);
    gtally_error_format(error, "cannot write %s: %s", path,
                        note ? note->text : "records were lost");
    gtally_run_close(run);
    return GTALLY_ERROR_IO;
}

static void mark_streamed_values(gtally_store *store, const gtally_plan *plan)
{
    const gtally_pass *pass;
    for (uint32_t number = 0; plan && (pass = gtally_plan_pass(plan, number)); number++) {
        uint64_t quality = 0;
        for (uint32_t i = 0; i < pass->sampler_count; i++) {
            if (pass->samplers[i].delivery == GTALLY_DELIVERY_STREAM)
                quality |= gtally_pack_quality(i, GTALLY_ESTIMATED);
        }
        char sql[96];
        sqlite3_snprintf(sizeof sql, sql,
                         "UPDATE samples SET series_quality = %lld WHERE pass = %u",
                         (sqlite3_int64)quality, number);
        if (quality)
            gtally_store_check(store, sqlite3_exec(store->database, sql, NULL, NULL, NULL));
    }
}

gtally_status gtally_save_records(const char *path, const gtally_plan *plan, uint32_t repeat_count,
                                  gtally_repeat_writer write_repeat, void *user_data,
                                  gtally_error *error)
{
    gtally_run_writer *writer = NULL;
    gtally_status status = gtally_run_writer_create(path, NULL, &writer, error);
    gtally_store *store = NULL;
    const char *draft;
    if (status == GTALLY_OK)
        status = gtally_run_writer_lend(writer, &store, &draft, error);
    for (uint32_t repeat = 0; status == GTALLY_OK && repeat < repeat_count; repeat++) {
        gtally_scratch folder = {0};
        gtally_import_summary summary;
        status = gtally_scratch_create(&folder, error);
        if (status == GTALLY_OK)
            status = write_repeat(user_data, repeat, folder.path, error);
        if (status == GTALLY_OK)
            status = gtally_run_writer_import(
                writer, folder.path, &(gtally_import_params){.repeat = repeat}, &summary, error);
        if (status == GTALLY_OK && (summary.failed || summary.lost_events))
            status = refuse_partial(writer, path, error);
        gtally_scratch_remove(&folder);
    }
    const char *saved;
    if (status == GTALLY_OK) {
        mark_streamed_values(store, plan);
        status = gtally_run_writer_save(writer, false, &saved, error);
    }
    gtally_run_writer_destroy(writer);
    return status;
}
