#include "run/store/store.h"

#include "run/privacy/tables.h"
#include "run/store/schema.h"
#include "util/utf8.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NO_ID = -1 };

static const struct {
    const char *sql;
    int first_id; /* 1 where other tables use 0 for "none" */
    int number_count;
} inserts[GTALLY_TABLE_COUNT] = {
    [GTALLY_TABLE_FACTS] = {"INSERT OR IGNORE INTO facts VALUES (?,?)", NO_ID, 0},
    [GTALLY_TABLE_NOTES] = {"INSERT INTO notes VALUES (?,?,?)", 0, 1},
    [GTALLY_TABLE_PLANS] = {"INSERT INTO plans VALUES (?,?)", 0, 0},
    [GTALLY_TABLE_PROCESSES] = {"INSERT INTO processes VALUES (?,?,?)", 0, 1},
    [GTALLY_TABLE_DEVICES] = {"INSERT INTO devices VALUES (?,?,?,?)", 0, 3},
    [GTALLY_TABLE_QUEUES] = {"INSERT INTO queues VALUES (?,?,?,?,?,?)", 0, 5},
    [GTALLY_TABLE_COMMANDS] = {"INSERT INTO commands VALUES (?,?,?)", 1, 0},
    [GTALLY_TABLE_LABELS] = {"INSERT INTO labels VALUES (?,?,?)", 1, 1},
    [GTALLY_TABLE_PIPELINES] = {"INSERT INTO pipelines VALUES (?,?,?,?,?)", 1, 2},
    [GTALLY_TABLE_RECORDINGS] = {"INSERT INTO recordings VALUES (?,?,?,?,?,?,?,0,0,?)", 0, 7},
    [GTALLY_TABLE_SUBMITS] = {"REPLACE INTO submits VALUES (?,?,?,?,?,?,?,?,?)", NO_ID, 9},
    [GTALLY_TABLE_SAMPLES] = {"INSERT INTO samples VALUES (?,?,?,?,?,?,?,?,?,?,?,?14,0,?12,?13)", 0,
                              12},
    [GTALLY_TABLE_FRAMES] = {"REPLACE INTO frames VALUES (?,?,?,?)", NO_ID, 4},
    [GTALLY_TABLE_CALLS] = {"INSERT INTO calls VALUES (?,?,?,?,?,?,?,?)", NO_ID, 8},
    [GTALLY_TABLE_OVERHEADS] = {"INSERT INTO overheads VALUES (?,?,?,?,?,?)", NO_ID, 6},
    [GTALLY_TABLE_GRIDS] = {"INSERT INTO grids VALUES (?,?,?,?,?,?,?)", NO_ID, 7},
    [GTALLY_TABLE_PIPELINE_FACTS] = {"INSERT INTO pipeline_facts VALUES (?,?,?,?)", 0, 1},
    [GTALLY_TABLE_SHADER_MODULES] = {"INSERT INTO shader_modules VALUES (?,?,?)", 0, 1},
    [GTALLY_TABLE_SHADER_PIPELINES] = {"INSERT INTO shader_pipelines VALUES (?,?,?,?)", 0, 1},
    [GTALLY_TABLE_SERIES] = {"INSERT INTO series VALUES (?,?,?,?,?,?,?,?)", 0, 5},
    [GTALLY_TABLE_INTERVALS] = {"INSERT INTO intervals VALUES (?,?,?,?,?,?)", NO_ID, 5},
    [GTALLY_TABLE_ZONE_SOURCES] = {"INSERT INTO zone_sources VALUES (?,?,?,?,?)", 0, 2},
    [GTALLY_TABLE_ZONE_FRAMES] = {"INSERT INTO zone_frames VALUES (?,?,?,?,?,?,?)", 0, 6},
    [GTALLY_TABLE_ZONE_LANES] = {"INSERT INTO zone_lanes VALUES (?,?,?)", 0, 1},
    [GTALLY_TABLE_ZONE_PATHS] = {"INSERT INTO zone_paths VALUES (?,?,?)", 1, 1},
    [GTALLY_TABLE_ZONES] = {"INSERT INTO zones VALUES (?,?,?,?,?,?,?,?,?,?,?)", 0, 9},
};

/* The file is private until it is whole, so only a rollback needs a journal. */
static const char settings[] = "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF;"
                               "PRAGMA locking_mode = EXCLUSIVE; PRAGMA secure_delete = ON; BEGIN";
static const char keep_room[] = "INSERT INTO facts VALUES ('room', zeroblob(16384))";
static const char free_room[] = "DELETE FROM facts WHERE name = 'room'";

void gtally_store_check(gtally_store *store, int result)
{
    if (store->result == SQLITE_OK && result != SQLITE_OK && result != SQLITE_DONE) {
        store->result = result;
        store->system_errno = errno;
    }
}

static void execute(gtally_store *store, const char *sql)
{
    if (store->result == SQLITE_OK)
        gtally_store_check(store, sqlite3_exec(store->database, sql, NULL, NULL, NULL));
}

void gtally_store_lack_memory(gtally_store *store)
{
    gtally_store_check(store, SQLITE_NOMEM);
}

const char *gtally_store_problem(const gtally_store *store)
{
    if (store->result == SQLITE_FULL)
        return strerror(ENOSPC);
    return store->result == SQLITE_IOERR && store->system_errno ? strerror(store->system_errno)
                                                                : sqlite3_errstr(store->result);
}

void gtally_store_create(gtally_store *store, const char *path)
{
    *store = (gtally_store){0};
    gtally_store_check(store,
                       sqlite3_open_v2(path, &store->database,
                                       SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, "unix-none"));
    execute(store, settings);
    execute(store, gtally_run_schema);
    execute(store, keep_room);
    for (int table = 0; table < GTALLY_TABLE_COUNT && store->result == SQLITE_OK; table++)
        gtally_store_check(store, sqlite3_prepare_v2(store->database, inserts[table].sql, -1,
                                                     &store->inserts[table], NULL));
}

sqlite3 *gtally_store_close(gtally_store *store)
{
    sqlite3 *database = store->database;
    for (int table = 0; table < GTALLY_TABLE_COUNT; table++) {
        sqlite3_finalize(store->inserts[table]);
        gtally_map_clear(&store->ids[table]);
    }
    *store = (gtally_store){.result = SQLITE_MISUSE};
    return database;
}

int64_t gtally_store_add(gtally_store *store, gtally_table table, const gtally_columns *row)
{
    if (store->result != SQLITE_OK)
        return 0;
    sqlite3_stmt *insert = store->inserts[table];
    const int64_t id = inserts[table].first_id + store->row_counts[table]++;
    int place = 1;
    if (inserts[table].first_id != NO_ID)
        sqlite3_bind_int64(insert, place++, id);
    for (int i = 0; i < inserts[table].number_count; i++)
        sqlite3_bind_int64(insert, place++, row->numbers[i]);
    for (size_t i = 0; i < GTALLY_COUNT_OF(row->texts) && row->texts[i]; i++) {
        char *text = gtally_utf8_repair(row->texts[i]);
        gtally_store_check(store, text ? sqlite3_bind_text(insert, place++, text, -1, free)
                                       : SQLITE_NOMEM);
    }
    if (row->blob)
        gtally_store_check(
            store, sqlite3_bind_blob64(insert, place, row->blob, row->blob_bytes, SQLITE_STATIC));
    if (store->result == SQLITE_OK)
        gtally_store_check(store, sqlite3_step(insert));
    sqlite3_reset(insert);
    return id;
}

int64_t gtally_store_intern(gtally_store *store, gtally_table table, gtally_key key,
                            const gtally_columns *row)
{
    int64_t *id_plus_one = gtally_map_obtain(&store->ids[table], key, sizeof *id_plus_one);
    if (!id_plus_one) {
        gtally_store_lack_memory(store);
        return 0;
    }
    if (!*id_plus_one)
        *id_plus_one = gtally_store_add(store, table, row) + 1;
    return *id_plus_one - 1;
}

void gtally_store_add_key(gtally_store *store, gtally_table table, gtally_key key, int64_t id)
{
    int64_t *id_plus_one = gtally_map_obtain(&store->ids[table], key, sizeof *id_plus_one);
    if (!id_plus_one)
        gtally_store_lack_memory(store);
    else if (!*id_plus_one)
        *id_plus_one = id + 1;
}

void gtally_store_set_fact(gtally_store *store, const char *name, const char *value)
{
    gtally_store_add(store, GTALLY_TABLE_FACTS, &(gtally_columns){.texts = {name, value}});
}

void gtally_store_set_progress(gtally_store *store, int64_t recording, uint64_t sampled_events,
                               bool finished)
{
    char sql[160];
    sqlite3_snprintf(sizeof sql, sql,
                     "UPDATE recordings SET sampled_events = %llu, finished = %d WHERE id = %lld",
                     (sqlite3_uint64)sampled_events, finished, (sqlite3_int64)recording);
    execute(store, sql);
}

void gtally_store_end_frames_with_work(gtally_store *store, int64_t recording, int64_t first_sample)
{
    char sql[1024];
    sqlite3_snprintf(
        sizeof sql, sql,
        "WITH own AS (SELECT * FROM frames WHERE recording = %lld), ends AS ("
        " SELECT device, number, end_ns FROM own UNION ALL"
        " SELECT device, frame, max(start_ns + duration_ns) FROM (SELECT 1 FROM own LIMIT 1)"
        " CROSS JOIN submits JOIN queues ON queue = queues.id CROSS JOIN samples"
        " ON samples.id BETWEEN first_sample AND first_sample + sample_count - 1"
        " WHERE recording = %lld AND first_sample >= %lld GROUP BY device, frame)"
        " UPDATE frames SET end_ns = latest FROM (SELECT device AS owner, number AS frame,"
        " max(end_ns) OVER (PARTITION BY device ORDER BY number) AS latest FROM ends)"
        " WHERE recording = %lld AND device = owner AND number = frame",
        (sqlite3_int64)recording, (sqlite3_int64)recording, (sqlite3_int64)first_sample,
        (sqlite3_int64)recording);
    execute(store, sql);
}

void gtally_store_note(gtally_store *store, uint32_t severity, const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) {
        gtally_store_lack_memory(store);
        return;
    }
    gtally_store_intern(store, GTALLY_TABLE_NOTES, (gtally_key){{severity}, text},
                        &(gtally_columns){.numbers = {severity}, .texts = {text}});
    free(text);
}

void gtally_store_commit(gtally_store *store)
{
    execute(store, "COMMIT; BEGIN");
}

void gtally_store_recover(gtally_store *store)
{
    store->result = SQLITE_OK;
    if (!sqlite3_get_autocommit(store->database))
        execute(store, "ROLLBACK");
    execute(store, "BEGIN");
    execute(store, free_room);
    gtally_map_clear(&store->ids[GTALLY_TABLE_NOTES]);
}

void gtally_store_finish(gtally_store *store)
{
    execute(store, free_room);
    if (store->keeps_private)
        gtally_store_set_fact(store, GTALLY_PRIVATE_FACT, "kept");
    else if (store->result == SQLITE_OK)
        gtally_store_check(store, gtally_withhold_private(store->database));
    execute(store, "COMMIT");
}
