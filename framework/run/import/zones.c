#include "run/import/zones.h"

#include "records/reader.h"
#include "records/zones.h"
#include "util/names.h"
#include "util/utf8.h"

#include <gputally/profiler.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

/* A full disk loses at most this much of what would have fitted. */
enum { STAGE_BYTES = 128 << 10 };

typedef struct zone_importer {
    gtally_store *store;
    gtally_record_file file;
    uint32_t repeat;
    char *command;
    char *plan;
    int64_t source; /* all three -1 until there is one */
    int64_t frame;
    int64_t lane;
    bool gpu;
    bool has_source;
    bool awaits_stop;
    uint64_t dropped_zones;
    uint32_t depth;
    int64_t paths[GTALLY_MAX_LABEL_DEPTH + 1]; /* by depth, from the root */
} zone_importer;

/* Each handler returns what is wrong with its record, or NULL. */
static const char too_small[] = "a record has an impossible size";

static const char *keep_text(zone_importer *import, char **kept, const gtally_record *record)
{
    free(*kept);
    *kept = strdup((const char *)(record + 1));
    if (!*kept)
        gtally_store_lack_memory(import->store);
    return NULL;
}

static const char *add_frame(zone_importer *import, const gtally_zone_frame_record *record)
{
    gtally_store *store = import->store;
    if (record->head.bytes < sizeof *record)
        return too_small;
    if (import->source < 0)
        import->source = gtally_store_add(
            store, GTALLY_TABLE_ZONE_SOURCES,
            &(gtally_columns){.numbers = {import->repeat, import->file.header.pid}, .texts = {
                                  import->command ? import->command : "",
                                  import->plan ? import->plan : ""
                              }});
    import->has_source = true;
    import->gpu = record->side == GTALLY_SIDE_GPU;
    import->lane = -1;
    import->dropped_zones += record->dropped_zones;
    import->frame = gtally_store_add(store, GTALLY_TABLE_ZONE_FRAMES, &(gtally_columns){.numbers = {
                                         import->source,
                                         import->gpu,
                                         record->frame,
                                         record->begin_ns,
                                         record->end_ns,
                                         record->dropped_zones
                                     }});
    return NULL;
}

static const char *add_lane(zone_importer *import, const gtally_zone_lane_record *record)
{
    if (record->head.bytes < sizeof *record)
        return too_small;
    import->depth = 0;
    import->lane = gtally_store_intern(import->store, GTALLY_TABLE_ZONE_LANES,
                                       (gtally_key){{record->lane}, record->text},
                                       &(gtally_columns){.numbers = {record->lane}, .texts = {
                                                             record->text
                                                         }});
    return NULL;
}

static const char *add_zone(zone_importer *import, const gtally_zone_record *record)
{
    if (record->head.bytes < sizeof *record ||
        record->value_count > (record->head.bytes - sizeof *record) / sizeof(double))
        return too_small;
    const uint32_t depth = MIN(record->depth, GTALLY_MAX_LABEL_DEPTH - 1);
    if (import->frame < 0 || import->lane < 0 || depth > import->depth)
        return "a zone has no frame, lane or parent";
    /* Names that differ only in their invalid bytes are one path. */
    char *name = gtally_utf8_repair((const char *)(record->values + record->value_count));
    if (!name) {
        gtally_store_lack_memory(import->store);
        return NULL;
    }
    const int64_t parent = import->paths[depth];
    import->depth = depth + 1;
    import->paths[depth + 1] =
        gtally_store_intern(import->store, GTALLY_TABLE_ZONE_PATHS, (gtally_key){{parent}, name},
                            &(gtally_columns){.numbers = {parent}, .texts = {
                                                  name
                                              }});
    free(name);
    gtally_store_add(
        import->store, GTALLY_TABLE_ZONES,
        &(gtally_columns){.numbers = {import->frame, import->lane, import->paths[depth + 1], depth,
                                      record->flags, record->missing, record->quality,
                                      record->start_ns, record->time_ns},
                          .blob = record->values,
                          .blob_bytes = record->value_count * sizeof(double)});
    return NULL;
}

static const char *add_record(zone_importer *import, const void *record)
{
    switch (((const gtally_record *)record)->type) {
    case GTALLY_RECORD_PROCESS:
        return keep_text(import, &import->command, record);
    case GTALLY_RECORD_ZONE_PLAN:
        if (!gtally_same_text(import->plan, (const char *)((const gtally_record *)record + 1)))
            import->source = import->frame = -1;
        return keep_text(import, &import->plan, record);
    case GTALLY_RECORD_ZONE_FRAME:
        return add_frame(import, record);
    case GTALLY_RECORD_ZONE_LANE:
        return add_lane(import, record);
    case GTALLY_RECORD_ZONE:
        return add_zone(import, record);
    case GTALLY_RECORD_PROFILER_START:
        import->awaits_stop = true;
        return NULL;
    case GTALLY_RECORD_PROFILER_STOP:
        import->awaits_stop = false;
        return NULL;
    default:
        return NULL;
    }
}

/* True if measuring failed. */
static bool note_losses(const zone_importer *import, const char *name)
{
    const gtally_record_file *file = &import->file;
    const char *command = import->command ? import->command : name;
    if (import->dropped_zones)
        gtally_store_note(import->store, GTALLY_NOTE_WARNING,
                          "the profiler of '%.80s' dropped %" PRIu64 " zones past its limits: "
                          "raise its max_cpu_zones or max_gpu_zones",
                          command, import->dropped_zones);
    if (file->problem)
        gtally_store_note(import->store, GTALLY_NOTE_FAILURE,
                          "%s was read only up to byte %" PRIu64 ": %s", name, file->offset,
                          file->problem);
    if (file->header.totals.write_errno)
        gtally_store_note(import->store, GTALLY_NOTE_FAILURE,
                          "'%.80s' could not write all its zones: %s", command,
                          strerror((int)file->header.totals.write_errno));
    const bool is_damaged = file->problem || file->header.totals.write_errno;
    if (import->awaits_stop && !is_damaged)
        gtally_store_note(import->store, GTALLY_NOTE_FAILURE,
                          "'%.80s' lacks its last frames: it died, still runs, or never calls "
                          "gtally_profiler_stop",
                          command);
    return is_damaged || import->awaits_stop;
}

static void import_file(gtally_store *store, const char *folder, const char *name, uint32_t repeat,
                        gtally_import_summary *summary)
{
    zone_importer import = {
        .store = store, .repeat = repeat, .source = -1, .frame = -1, .lane = -1};
    gtally_record_file *file = &import.file;
    gtally_record_file_open(file, folder, name);
    uint64_t stage_start = 0;
    for (const gtally_record *record;
         store->result == SQLITE_OK && (record = gtally_record_file_next(file));) {
        file->problem = add_record(&import, record);
        if (file->offset - stage_start >= STAGE_BYTES) {
            gtally_store_commit(store);
            stage_start = file->offset;
        }
    }
    if (import.command)
        gtally_store_set_fact(store, "command", import.command);
    summary->zone_sources += import.has_source;
    summary->failed |= note_losses(&import, name);
    gtally_store_commit(store);
    gtally_record_file_close(file);
    free(import.command);
    free(import.plan);
}

void gtally_import_zones(gtally_store *store, const char *folder, uint32_t repeat,
                         gtally_import_summary *summary)
{
    struct dirent **names = NULL;
    const int count = gtally_list_zone_files(folder, &names);
    for (int i = 0; i < count; i++) {
        import_file(store, folder, names[i]->d_name, repeat, summary);
        free(names[i]);
    }
    free(names);
}
