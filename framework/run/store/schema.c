#include "run/store/schema.h"

#define QUOTED(text) #text
#define DIGITS(number) QUOTED(number)

// clang-format off
const char gtally_run_schema[] =
    "PRAGMA application_id = " DIGITS(GTALLY_RUN_APPLICATION_ID) ";"
    "PRAGMA user_version = " DIGITS(GTALLY_RUN_VERSION) ";"
    "CREATE TABLE facts (name TEXT PRIMARY KEY, value) WITHOUT ROWID;"
    "CREATE TABLE notes (id INTEGER PRIMARY KEY, severity INTEGER, text TEXT);"
    "CREATE TABLE plans (id INTEGER PRIMARY KEY, json TEXT);"
    "CREATE TABLE processes (id INTEGER PRIMARY KEY, occurrence INTEGER, command TEXT);"
    "CREATE TABLE devices (id INTEGER PRIMARY KEY, process INTEGER, number INTEGER, plan INTEGER);"
    "CREATE TABLE queues (id INTEGER PRIMARY KEY, device INTEGER, number INTEGER, family INTEGER,"
    " family_index INTEGER, capabilities INTEGER, UNIQUE (device, number));"
    "CREATE TABLE commands (id INTEGER PRIMARY KEY, name TEXT, kind TEXT);"
    "CREATE TABLE labels (id INTEGER PRIMARY KEY, parent INTEGER, name TEXT);"
    "CREATE TABLE pipelines (id INTEGER PRIMARY KEY, stages INTEGER, named INTEGER, name TEXT,"
    " hash TEXT);"
    "CREATE TABLE recordings (id INTEGER PRIMARY KEY, repeat INTEGER, pass INTEGER,"
    " process INTEGER, pid INTEGER, start_ns INTEGER, submitted_events INTEGER,"
    " sampled_events INTEGER, finished INTEGER, UNIQUE (repeat, process, pass));"
    "CREATE TABLE submits (recording INTEGER, queue INTEGER, number INTEGER, frame INTEGER,"
    " submit_ns INTEGER, thread INTEGER, flags INTEGER, first_sample INTEGER,"
    " sample_count INTEGER, PRIMARY KEY (recording, queue, number)) WITHOUT ROWID;"
    "CREATE TABLE samples (id INTEGER PRIMARY KEY, position INTEGER, event_count INTEGER,"
    " label INTEGER, pipeline INTEGER, command INTEGER, pass INTEGER, quality INTEGER,"
    " first_use INTEGER, start_ns INTEGER, duration_ns INTEGER, raw BLOB);"
    "CREATE TABLE frames (recording INTEGER, device INTEGER, number INTEGER, end_ns INTEGER,"
    " PRIMARY KEY (recording, device, number)) WITHOUT ROWID;";
// clang-format on
