#include "run/series/import.h"

#include "core/context/binding.h"
#include "core/plan/plan_json.h"
#include "run/series/quality.h"
#include "run/series/shares.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <sys/param.h>

enum { NO_PLAN = -1, ROWS_PER_STAGE = 4096 };

typedef struct series_import {
    gtally_store *store;
    const gtally_spool *spool;
    const gtally_import_params *params;
    int64_t first_recording;
    int64_t plan;
    GTALLY_ARRAY(int64_t) rivals; /* plans of other work on the same GPU, as of another API */
    bool is_paused;               /* around its samples, which only the layer does */
    gtally_shares shares;
    sqlite3_stmt *update;
    double *raw; /* of one sample */
    size_t raw_bytes;
    uint64_t last_end_ns; /* of the sample before, and the position that follows it */
    int64_t next_position;
    uint64_t shared_samples;
    uint64_t shared_in_passes; /* of an isolated run; the others are `shared_samples` */
} series_import;

static sqlite3_stmt *prepare(gtally_store *store, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    gtally_store_check(store, sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL));
    return statement;
}

static bool next_row(gtally_store *store, sqlite3_stmt *statement)
{
    if (store->result != SQLITE_OK)
        return false;
    const int result = sqlite3_step(statement);
    if (result != SQLITE_ROW)
        gtally_store_check(store, result);
    return result == SQLITE_ROW;
}

/* Only Vulkan describes an adapter just as the command saw it. */
static bool is_alike(const gtally_plan *left, const gtally_plan *right)
{
    const gtally_adapter_info *a = gtally_plan_adapter(left), *b = gtally_plan_adapter(right);
    const char *api = gtally_plan_api(left), *other_api = gtally_plan_api(right);
    if (api || other_api)
        return api && other_api && strcmp(api, other_api) == 0 && gtally_same_hardware(a, b);
    return strcmp(gtally_adapter_key_of(a).text, gtally_adapter_key_of(b).text) == 0;
}

/* Leaves `plan` as NO_PLAN if the program made no device that has the spool's. */
static void find_plans(series_import *import)
{
    const gtally_plan *own = import->spool->plan;
    sqlite3_stmt *plans = prepare(import->store, "SELECT id, json FROM plans");
    while (next_row(import->store, plans)) {
        const int64_t id = sqlite3_column_int64(plans, 0);
        const char *json = (const char *)sqlite3_column_text(plans, 1);
        gtally_plan *plan = NULL;
        if (!json || gtally_plan_from_json(json, strlen(json), &plan, NULL) != GTALLY_OK)
            continue;
        if (import->plan == NO_PLAN && is_alike(plan, own))
            import->plan = id;
        else if (gtally_same_hardware(gtally_plan_adapter(plan), gtally_plan_adapter(own)) &&
                 !GTALLY_APPEND(&import->rivals, id))
            gtally_store_lack_memory(import->store);
        gtally_plan_destroy(plan);
    }
    sqlite3_finalize(plans);
}

enum {
    SAMPLE_ID,
    SAMPLE_START,
    SAMPLE_DURATION,
    SAMPLE_PASS,
    SUBMIT_FLAGS,
    SAMPLE_RAW,
    FOLLOWS_IN_SUBMIT,
    SAMPLE_POSITION,
    SAMPLE_EVENTS,
    MAY_BE_IN_PASS
};

static void visit_samples(series_import *import, int64_t plan,
                          void (*visit)(series_import *, sqlite3_stmt *, gtally_time_span))
{
    sqlite3_stmt *samples = prepare(
        import->store,
        "SELECT s.id, s.start_ns, s.duration_ns, s.pass, u.flags, s.raw, s.id > u.first_sample,"
        " s.position, s.event_count, coalesce(c.kind IN ('draw', 'load', 'store', 'generated') OR"
        " c.name = 'vkCmdClearAttachments', 1) FROM submits u"
        " CROSS JOIN queues q ON q.id = u.queue CROSS JOIN devices d ON d.id = q.device"
        " CROSS JOIN samples s ON s.id >= u.first_sample AND s.id < u.first_sample + u.sample_count"
        " LEFT JOIN commands c ON c.id = s.command WHERE u.recording >= ? AND d.plan = ?");
    sqlite3_bind_int64(samples, 1, import->first_recording);
    sqlite3_bind_int64(samples, 2, plan);
    for (uint64_t step = 0; next_row(import->store, samples); step++) {
        gtally_spool_release_pages(import->spool, step);
        const uint64_t start_ns = (uint64_t)sqlite3_column_int64(samples, SAMPLE_START);
        const uint64_t duration_ns = (uint64_t)sqlite3_column_int64(samples, SAMPLE_DURATION);
        if (start_ns)
            visit(import, samples, (gtally_time_span){start_ns, start_ns + duration_ns});
    }
    sqlite3_finalize(samples);
}

static bool is_kept_apart(const series_import *import, sqlite3_stmt *sample)
{
    return import->is_paused && !sqlite3_column_int(sample, MAY_BE_IN_PASS);
}

/* A pause lasts as long as it was meant to, or up to the next event if that is listed. */
static void note_pauses(series_import *import, sqlite3_stmt *sample, gtally_time_span work)
{
    const uint64_t pause_ns = MIN(import->spool->pause_ns, work.start_ns);
    const bool follows = sqlite3_column_int(sample, FOLLOWS_IN_SUBMIT) &&
                         sqlite3_column_int64(sample, SAMPLE_POSITION) == import->next_position &&
                         import->last_end_ns < work.start_ns;
    gtally_shares_note_pause(&import->shares, (gtally_time_span){follows ? import->last_end_ns
                                                                         : work.start_ns - pause_ns,
                                                                 work.start_ns});
    gtally_shares_note_pause(&import->shares,
                             (gtally_time_span){work.end_ns, work.end_ns + pause_ns});
}

static void claim(series_import *import, sqlite3_stmt *sample, gtally_time_span work)
{
    gtally_shares_claim(&import->shares, work);
    if (is_kept_apart(import, sample))
        note_pauses(import, sample, work);
    import->last_end_ns = work.end_ns;
    import->next_position =
        sqlite3_column_int64(sample, SAMPLE_POSITION) + sqlite3_column_int64(sample, SAMPLE_EVENTS);
}

static void claim_for_rival(series_import *import, sqlite3_stmt *sample, gtally_time_span work)
{
    (void)sample;
    gtally_shares_claim(&import->shares, work);
}

static void fill_in(series_import *import, sqlite3_stmt *sample, gtally_time_span work)
{
    const gtally_spool *spool = import->spool;
    if (sqlite3_column_int64(sample, SAMPLE_PASS) != spool->pass ||
        (size_t)sqlite3_column_bytes(sample, SAMPLE_RAW) != import->raw_bytes)
        return;
    memcpy(import->raw, sqlite3_column_blob(sample, SAMPLE_RAW), import->raw_bytes);
    const uint32_t first_column =
        spool->sampler.first_column - gtally_plan_pass(spool->plan, spool->pass)->first_column;
    const bool is_apart = is_kept_apart(import, sample);
    const bool is_among_unlisted =
        spool->has_unlisted_work && !(is_apart && spool->pause_ns > spool->interval_ns);
    const gtally_share share =
        (is_among_unlisted ? gtally_shares_take_among_unlisted
                           : gtally_shares_take)(&import->shares, work, import->raw + first_column);
    const bool is_exact = is_apart && !share.is_shared && !share.is_short && !share.is_incomplete &&
                          !(sqlite3_column_int(sample, SUBMIT_FLAGS) & GTALLY_SUBMIT_UNALIGNED);
    if (is_apart || !import->is_paused)
        import->shared_samples += share.is_shared;
    else
        import->shared_in_passes += share.is_shared;

    const gtally_quality quality = share.quality | (is_exact ? 0 : GTALLY_ESTIMATED);
    sqlite3_stmt *update = import->update;
    sqlite3_bind_blob64(update, 1, import->raw, import->raw_bytes, SQLITE_STATIC);
    sqlite3_bind_int64(update, 2, (int64_t)gtally_pack_quality(spool->sampler_index, quality));
    sqlite3_bind_int64(update, 3, sqlite3_column_int64(sample, SAMPLE_ID));
    gtally_store_check(import->store, sqlite3_step(update));
    sqlite3_reset(update);
}

static void add_rows(const series_import *import)
{
    const gtally_spool *spool = import->spool;
    const gtally_pass_sampler *sampler = &spool->sampler;
    const int64_t series = gtally_store_add(
        import->store, GTALLY_TABLE_SERIES,
        &(gtally_columns){.numbers = {import->params->repeat, import->plan, spool->pass,
                                      spool->sampler_index, (int64_t)spool->interval_ns},
                          .texts = {sampler->plugin, sampler->sampler}});
    for (uint64_t i = 0; i < spool->row_count && import->store->result == SQLITE_OK; i++) {
        const gtally_spooled_row *row = import->shares.rows[i].row;
        gtally_store_add(import->store, GTALLY_TABLE_INTERVALS,
                         &(gtally_columns){.numbers = {series, i, row->start_ns,
                                                       row->end_ns - row->start_ns, row->quality},
                                           .blob = row->raw,
                                           .blob_bytes = sampler->column_count * sizeof(double)});
        gtally_spool_release_pages(spool, i);
        if (i % ROWS_PER_STAGE == 0)
            gtally_store_commit(import->store);
    }
}

static void advise_with(const series_import *import, const char *work, const char *remedy)
{
    const gtally_spool *spool = import->spool;
    char withheld[96] = "";
    if (spool->sampler.flags & GTALLY_SAMPLER_COUNTS_WORK)
        snprintf(withheld, sizeof withheld,
                 ", and work of under about %.2g ms at a stretch has none",
                 GTALLY_FEWEST_INTERVALS * (double)spool->interval_ns / GTALLY_NS_PER_MS);
    gtally_store_note(import->store, GTALLY_NOTE_WARNING,
                      "some %s shared a sample of %s/%s, so their values are estimates%s; %s", work,
                      spool->sampler.plugin, spool->sampler.sampler, withheld, remedy);
}

static void advise(const series_import *import)
{
    const uint64_t interval_ns = import->spool->interval_ns;
    if (!interval_ns || interval_ns > GTALLY_LONGEST_ISOLATED_INTERVAL_NS)
        return;
    if (import->shared_samples && gtally_plan_api(import->spool->plan))
        advise_with(import, "events",
                    import->spool->yields_to_isolation && !import->params->isolated
                        ? "--isolate counts each alone, but slowly, so narrow it with --pipeline "
                          "or --submits"
                        : "a shorter --interval tells more of them apart");
    else if (import->shared_samples)
        advise_with(import, "events",
                    import->params->isolated
                        ? "unless they ran on several queues at once, give --isolate a longer time"
                        : "--isolate keeps them apart, but pauses after each, so narrow it with "
                          "--pipeline or --submits");
    if (import->shared_in_passes)
        advise_with(import, "draws",
                    "a render pass is kept apart only as a whole, so use --by label, or a shorter "
                    "--interval in place of --isolate");
}

void gtally_import_series(gtally_store *store, const gtally_spool *spool, int64_t first_recording,
                          const gtally_import_params *params)
{
    series_import import = {
        .store = store,
        .spool = spool,
        .params = params,
        .first_recording = first_recording,
        .plan = NO_PLAN,
        .is_paused = params->isolated && !gtally_plan_api(spool->plan),
        .raw_bytes = gtally_plan_pass(spool->plan, spool->pass)->column_count * sizeof(double),
    };
    find_plans(&import);
    if (import.plan == NO_PLAN) {
        free(import.rivals.items);
        return;
    }
    if (spool->write_errno)
        gtally_store_note(store, GTALLY_NOTE_FAILURE,
                          "the samples of %s/%s could not all be kept: %s; set TMPDIR to a folder "
                          "with room, or give --interval a longer time",
                          spool->sampler.plugin, spool->sampler.sampler,
                          strerror(spool->write_errno));
    import.raw = malloc(import.raw_bytes);
    import.update = prepare(
        store, "UPDATE samples SET raw = ?, series_quality = series_quality | ? WHERE id = ?");
    if (gtally_shares_init(&import.shares, spool) && import.raw) {
        visit_samples(&import, import.plan, claim);
        for (size_t i = 0; i < import.rivals.count; i++)
            visit_samples(&import, import.rivals.items[i], claim_for_rival);
        gtally_shares_find_background(&import.shares);
        visit_samples(&import, import.plan, fill_in);
        advise(&import);
        if (spool->row_count)
            add_rows(&import);
    } else {
        gtally_store_lack_memory(store);
    }
    gtally_shares_release(&import.shares);
    sqlite3_finalize(import.update);
    free(import.rivals.items);
    free(import.raw);
}
