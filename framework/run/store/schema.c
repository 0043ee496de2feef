#include "run/store/schema.h"

#define QUOTED(text) #text
#define DIGITS(number) QUOTED(number)

/* Merging reads its rules from here: a column that holds another row's id says REFERENCES, and its
 * table comes after the one that it refers to. */
// clang-format off
const char gtally_run_schema[] =
    "PRAGMA application_id = " DIGITS(GTALLY_RUN_APPLICATION_ID) ";"
    "PRAGMA user_version = " DIGITS(GTALLY_RUN_VERSION) ";"
    "CREATE TABLE facts (name TEXT PRIMARY KEY, value) WITHOUT ROWID;"
    "CREATE TABLE notes (id INTEGER PRIMARY KEY, severity INTEGER, text TEXT);"
    "CREATE TABLE plans (id INTEGER PRIMARY KEY, json TEXT);"
    "CREATE TABLE processes (id INTEGER PRIMARY KEY, occurrence INTEGER, command TEXT);"
    "CREATE TABLE devices (id INTEGER PRIMARY KEY, process INTEGER REFERENCES processes,"
    " number INTEGER, plan INTEGER REFERENCES plans);"
    "CREATE TABLE queues (id INTEGER PRIMARY KEY, device INTEGER REFERENCES devices,"
    " number INTEGER, family INTEGER, family_index INTEGER, capabilities INTEGER,"
    " UNIQUE (device, number));"
    "CREATE TABLE commands (id INTEGER PRIMARY KEY, name TEXT, kind TEXT);"
    "CREATE TABLE labels (id INTEGER PRIMARY KEY, parent INTEGER REFERENCES labels, name TEXT);"
    "CREATE TABLE pipelines (id INTEGER PRIMARY KEY, stages INTEGER, named INTEGER, name TEXT,"
    " hash TEXT);"
    "CREATE TABLE recordings (id INTEGER PRIMARY KEY, repeat INTEGER, pass INTEGER,"
    " process INTEGER REFERENCES processes, pid INTEGER, start_ns INTEGER,"
    " submitted_events INTEGER, sampled_events INTEGER, finished INTEGER,"
    " UNIQUE (repeat, process, pass));"
    "CREATE TABLE samples (id INTEGER PRIMARY KEY, position INTEGER, event_count INTEGER,"
    " label INTEGER REFERENCES labels, pipeline INTEGER REFERENCES pipelines,"
    " command INTEGER REFERENCES commands, pass INTEGER, quality INTEGER, first_use INTEGER,"
    " start_ns INTEGER, duration_ns INTEGER, raw BLOB);"
    "CREATE TABLE submits (recording INTEGER REFERENCES recordings,"
    " queue INTEGER REFERENCES queues, number INTEGER, frame INTEGER, submit_ns INTEGER,"
    " thread INTEGER, flags INTEGER, first_sample INTEGER REFERENCES samples,"
    " sample_count INTEGER, PRIMARY KEY (recording, queue, number)) WITHOUT ROWID;"
    "CREATE TABLE frames (recording INTEGER REFERENCES recordings,"
    " device INTEGER REFERENCES devices, number INTEGER, end_ns INTEGER,"
    " PRIMARY KEY (recording, device, number)) WITHOUT ROWID;"
    "CREATE TABLE shader_modules (id INTEGER PRIMARY KEY, hash INTEGER, spirv BLOB);"
    "CREATE TABLE shader_pipelines (id INTEGER PRIMARY KEY, hash INTEGER, name TEXT,"
    " description TEXT);"
    "CREATE TABLE zone_sources (id INTEGER PRIMARY KEY, repeat INTEGER, pid INTEGER,"
    " command TEXT, plan TEXT);"
    "CREATE TABLE zone_frames (id INTEGER PRIMARY KEY, source INTEGER REFERENCES zone_sources,"
    " gpu INTEGER, number INTEGER, begin_ns INTEGER, end_ns INTEGER, dropped_zones INTEGER);"
    "CREATE TABLE zone_lanes (id INTEGER PRIMARY KEY, number INTEGER, name TEXT);"
    "CREATE TABLE zone_paths (id INTEGER PRIMARY KEY, parent INTEGER REFERENCES zone_paths,"
    " name TEXT);"
    "CREATE TABLE zones (id INTEGER PRIMARY KEY, frame INTEGER REFERENCES zone_frames,"
    " lane INTEGER REFERENCES zone_lanes, path INTEGER REFERENCES zone_paths, depth INTEGER,"
    " flags INTEGER, missing INTEGER, quality INTEGER, start_ns INTEGER, time_ns INTEGER,"
    " raw BLOB);";
// clang-format on
