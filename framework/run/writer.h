/* Making a run file out of the layer's record files. docs/run-format.md has the schema.
 *
 *     create, (import | note)..., save | read, destroy
 *
 * A writer is for one thread at a time. */
#ifndef GTALLY_RUN_WRITER_H
#define GTALLY_RUN_WRITER_H

#include "run/run.h"
#include "run/series/spool.h"

struct gtally_store;
typedef struct gtally_run_writer gtally_run_writer;

/* Starts a draft, as util/output_file.h does, so a path that cannot be written fails here. With a
 * NULL `path` the run can only be read, and leaves no file. `command` is the measured program's
 * command line; NULL means that of the first process. */
gtally_status gtally_run_writer_create(const char *path, const char *command,
                                       gtally_run_writer **writer, gtally_error *error);

/* Keeps arguments, folders and shaders' source, which are otherwise taken out when the run is
 * finished. Call it before any import. */
void gtally_run_writer_keep_private(gtally_run_writer *writer);

/* Removes whatever was not saved. Accepts NULL. */
void gtally_run_writer_destroy(gtally_run_writer *writer);

typedef struct gtally_import_params {
    uint32_t repeat;  /* from 0 */
    bool interrupted; /* the program failed or was stopped, so this repeat may lack work */
    /* Mapped: what device-wide samplers gave while the folder was being written. */
    const gtally_spool *spools;
    size_t spool_count;
    uint64_t wall_ns; /* from the start of the program to its end; 0 if unknown */
    bool isolated;    /* the layer kept its samples apart */
    /* Optional: called with each plan as it first joins the run. */
    void (*see_plan)(void *user_data, const gtally_plan *plan);
    void *user_data;
} gtally_import_params;

typedef struct gtally_import_summary {
    uint32_t processes;    /* record files; 0 when no process used Vulkan */
    uint32_t devices;      /* that were measured */
    uint32_t passes;       /* the most that any of those devices' plans has */
    uint32_t zone_sources; /* frame profilers that left zones */
    uint64_t events;
    uint64_t lost_events; /* submitted, but in no record */
    bool failed; /* measuring failed, records are damaged, or the run file's disk is full */
} gtally_import_summary;

/* Adds every record file in `folder`. Each file says which pass it is. Damaged records and a full
 * disk are no error: what is good is kept, a note says what was lost, and `failed` is set. After
 * an error the writer can still save what it had. `params` may be NULL. */
gtally_status gtally_run_writer_import(gtally_run_writer *writer, const char *folder,
                                       const gtally_import_params *params,
                                       gtally_import_summary *summary, gtally_error *error);

/* The same for a folder that a user named. It is an error if no device was measured in it; the
 * writer is then finished. */
gtally_status gtally_run_writer_import_measured(gtally_run_writer *writer, const char *folder,
                                                gtally_import_summary *summary,
                                                gtally_error *error);

/* For whoever fills a new writer's tables directly: its store and the path of its file, which live
 * as long as the writer. Such a caller then asks whether a write has failed. */
gtally_status gtally_run_writer_lend(gtally_run_writer *writer, struct gtally_store **store,
                                     const char **path, gtally_error *error);
gtally_status gtally_run_writer_status(const gtally_run_writer *writer, gtally_error *error);

/* Says that the run has only this share of the passes. */
gtally_status gtally_run_writer_set_shard(gtally_run_writer *writer, uint32_t shard,
                                          uint32_t shard_count, gtally_error *error);

/* Says that the GPU was held in this power state. */
gtally_status gtally_run_writer_set_power_state(gtally_run_writer *writer, const char *state,
                                                gtally_error *error);

/* Keeps something that every reader of the run must be told. `severity` is GTALLY_NOTE_... */
gtally_status gtally_run_writer_note(gtally_run_writer *writer, uint32_t severity, const char *text,
                                     gtally_error *error);

/* Moves the run to its path. If `failed` is set or the disk filled, a file that is already there
 * stays, and the run gets a new name beside it. `*saved_path` is `path` as it was given, or that
 * name, and lives as long as the writer. */
gtally_status gtally_run_writer_save(gtally_run_writer *writer, bool failed,
                                     const char **saved_path, gtally_error *error);

/* The run as it stands between two imports, for a writer with a path. Close it before the writer is
 * used again. `name` is for messages. */
gtally_status gtally_run_writer_peek(gtally_run_writer *writer, const char *name, gtally_run **run,
                                     gtally_error *error);

/* Ends the writing and hands over the run, saved or not. It may outlive the writer. */
gtally_status gtally_run_writer_read(gtally_run_writer *writer, gtally_run **run,
                                     gtally_error *error);

#endif
