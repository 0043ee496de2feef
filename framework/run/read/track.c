#include "run/read/track.h"

#define SELECT_SAMPLES(later_columns) \
    "SELECT id, position, event_count, label, pipeline, command, pass, quality, first_use," \
    " start_ns, duration_ns, raw, series_quality, " later_columns \
    " FROM samples WHERE id >= ? ORDER BY id"

gtally_status gtally_track_open(gtally_track *track, gtally_error *error)
{
    track->next_sample = -1;
    gtally_status status = gtally_run_prepare(
        track->run,
        "SELECT number, frame, submit_ns, flags, first_sample, sample_count FROM submits"
        " WHERE recording = ? AND queue = ? ORDER BY number",
        &track->submits, error);
    if (status == GTALLY_OK)
        status = gtally_run_prepare(track->run,
                                    gtally_run_has(track->run, "samples", "margin_ns")
                                        ? SELECT_SAMPLES("margin_ns, compile_ns")
                                        : SELECT_SAMPLES("0, 0"),
                                    &track->samples, error);
    if (status != GTALLY_OK)
        return status;
    sqlite3_bind_int64(track->submits, 1, track->recording);
    sqlite3_bind_int64(track->submits, 2, track->queue);
    return gtally_track_next_submit(track, error);
}

void gtally_track_close(gtally_track *track)
{
    sqlite3_finalize(track->submits);
    sqlite3_finalize(track->samples);
}

static uint64_t number_at(sqlite3_stmt *row, int column)
{
    return (uint64_t)sqlite3_column_int64(row, column);
}

gtally_status gtally_track_next_submit(gtally_track *track, gtally_error *error)
{
    sqlite3_stmt *row = track->submits;
    track->has_sample = false;
    const gtally_status status = gtally_run_step(track->run, row, &track->has_submit, error);
    if (!track->has_submit)
        return status;
    track->submit = (gtally_track_submit){number_at(row, 0), number_at(row, 1), number_at(row, 2),
                                          (uint32_t)number_at(row, 3)};
    const int64_t first_sample = sqlite3_column_int64(row, 4);
    track->samples_left = sqlite3_column_int64(row, 5);
    if (first_sample < 0 || track->samples_left <= 0 ||
        track->samples_left > INT64_MAX - first_sample)
        return gtally_run_damaged(track->run, "a submit has no samples", error);
    if (first_sample != track->next_sample) {
        sqlite3_reset(track->samples);
        sqlite3_bind_int64(track->samples, 1, first_sample);
        track->next_sample = first_sample;
    }
    track->sample.end_position = 0;
    return gtally_track_next_sample(track, error);
}

static bool read_sample(gtally_track *track, sqlite3_stmt *row)
{
    const gtally_run *run = track->run;
    const uint64_t previous_end = track->sample.end_position;
    const uint64_t position = (uint32_t)number_at(row, 1);
    gtally_track_sample *sample = &track->sample;
    *sample = (gtally_track_sample){
        .position = position,
        .end_position = position + (uint32_t)number_at(row, 2),
        .label = (uint32_t)number_at(row, 3),
        .pipeline = (uint32_t)number_at(row, 4),
        .command = (uint32_t)number_at(row, 5),
        .pass = (uint32_t)number_at(row, 6),
        .quality = (uint16_t)number_at(row, 7),
        .first_use = number_at(row, 8) != 0,
        .start_ns = number_at(row, 9),
        .duration_ns = number_at(row, 10),
        .raw = sqlite3_column_blob(row, 11),
        .series_quality = number_at(row, 12),
        .margin_ns = number_at(row, 13),
        .compile_ns = number_at(row, 14),
    };
    sample->columns = gtally_plan_pass(track->plan, sample->pass);
    const size_t raw_bytes = (sample->columns ? sample->columns->column_count : 0) * sizeof(double);
    return position >= previous_end && sample->end_position > position &&
           sample->label < run->labels.count && sample->pipeline < run->pipelines.count &&
           sample->command < run->commands.count && (sample->raw || raw_bytes == 0) &&
           (size_t)sqlite3_column_bytes(row, 11) == raw_bytes;
}

gtally_status gtally_track_next_sample(gtally_track *track, gtally_error *error)
{
    track->has_sample = false;
    if (track->samples_left == 0)
        return GTALLY_OK;
    track->samples_left--;
    bool has_row = false;
    const gtally_status status = gtally_run_step(track->run, track->samples, &has_row, error);
    if (status != GTALLY_OK)
        return status;
    if (!has_row || sqlite3_column_int64(track->samples, 0) != track->next_sample++)
        return gtally_run_damaged(track->run, "samples are missing", error);
    track->has_sample = read_sample(track, track->samples);
    return track->has_sample ? GTALLY_OK
                             : gtally_run_damaged(track->run, "a sample makes no sense", error);
}

static gtally_status take_number(void *number, sqlite3_stmt *row, gtally_error *error)
{
    (void)error;
    *(int64_t *)number = sqlite3_column_int64(row, 0);
    return GTALLY_OK;
}

gtally_status gtally_track_last_submit(const gtally_track *track, int64_t *number,
                                       gtally_error *error)
{
    *number = -1;
    return gtally_run_select(track->run,
                             "SELECT number FROM submits WHERE recording = ? AND queue = ?"
                             " ORDER BY number DESC LIMIT 1",
                             (const int64_t[]){track->recording, track->queue}, take_number, number,
                             error);
}
