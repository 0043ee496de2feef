#include "run/read/join.h"

#include "run/read/divergence.h"
#include "run/series/quality.h"

static const gtally_track_sample *sample_of(const gtally_pass_cursor *cursor)
{
    return cursor->track.has_sample ? &cursor->track.sample : NULL;
}

/* The cursor has nothing where the leader has `leading`. */
static gtally_status fall_behind(gtally_join *join, gtally_pass_cursor *cursor, uint64_t position,
                                 const gtally_track_sample *leading, gtally_error *error)
{
    cursor->absent = cursor->cut_short ? GTALLY_MISSING_UNFINISHED : GTALLY_MISSING_DIVERGED;
    if (cursor->cut_short)
        return GTALLY_OK;
    const gtally_divergence divergence = {join->cursors[0].track.submit.number, position, leading,
                                          NULL};
    return gtally_note_divergence(join, cursor, &divergence, error);
}

/* The cursor's present sample is where the leader has nothing. */
static gtally_status note_extra(gtally_join *join, gtally_pass_cursor *cursor, gtally_error *error)
{
    if (join->cursors[0].cut_short)
        return GTALLY_OK;
    const gtally_track *track = &cursor->track;
    const gtally_divergence divergence = {track->submit.number, track->sample.position, NULL,
                                          &track->sample};
    return gtally_note_divergence(join, cursor, &divergence, error);
}

/* If the two queues also end on different submits, one may have been put in or left out, and then
 * no later number can be trusted. */
static gtally_status differ(gtally_join *join, gtally_pass_cursor *cursor,
                            gtally_divergence divergence, gtally_error *error)
{
    const gtally_track *leader = &join->cursors[0].track;
    cursor->absent = GTALLY_MISSING_DIVERGED;
    int64_t leaders_last = 0;
    int64_t last = 0;
    gtally_status status = gtally_track_last_submit(leader, &leaders_last, error);
    if (status == GTALLY_OK)
        status = gtally_track_last_submit(&cursor->track, &last, error);
    cursor->diverged_for_good = last != leaders_last;
    divergence.submit = leader->submit.number;
    return status == GTALLY_OK ? gtally_note_divergence(join, cursor, &divergence, error) : status;
}

/* Brings a cursor to the leader's submit. Before their first common submit, a difference may only
 * mean that their windows opened at different times. */
static gtally_status align(gtally_join *join, gtally_pass_cursor *cursor, gtally_error *error)
{
    const gtally_pass_cursor *leader = &join->cursors[0];
    const uint64_t number = leader->track.submit.number;
    gtally_track *track = &cursor->track;
    gtally_status status = GTALLY_OK;
    while (status == GTALLY_OK && !cursor->diverged_for_good && track->has_submit &&
           track->submit.number < number) {
        cursor->diverged_for_good = cursor->has_joined && !leader->cut_short;
        status = note_extra(join, cursor, error);
        if (status == GTALLY_OK)
            status = gtally_track_next_submit(track, error);
    }
    cursor->absent = cursor->diverged_for_good ? GTALLY_MISSING_DIVERGED : GTALLY_PRESENT;
    if (status != GTALLY_OK || cursor->absent)
        return status;
    if (track->has_submit && track->submit.number == number) {
        cursor->has_joined = true;
        return GTALLY_OK;
    }
    cursor->diverged_for_good = !cursor->cut_short && (cursor->has_joined || !track->has_submit);
    return fall_behind(join, cursor, leader->track.sample.position, sample_of(leader), error);
}

/* A pass with no clock borrows the leader's. */
static gtally_sum weigh(const gtally_track_sample *sample, const gtally_track_sample *leading)
{
    const gtally_track_sample *timed = sample->start_ns || sample->duration_ns ? sample : leading;
    gtally_sum weighing = {.weight = (double)(sample->end_position - sample->position),
                           .quality = sample->quality,
                           .untimed = !timed->start_ns && !timed->duration_ns};
    if (timed->duration_ns)
        weighing.weight *=
            (double)timed->duration_ns / (double)(timed->end_position - timed->position);
    return weighing;
}

static void add_series_quality(gtally_sum *sums, const gtally_track_sample *sample)
{
    for (uint32_t i = 0; i < sample->columns->sampler_count; i++) {
        const gtally_pass_sampler *sampler = &sample->columns->samplers[i];
        for (uint32_t column = 0; column < sampler->column_count; column++)
            sums[sampler->first_column + column].quality |=
                gtally_unpack_quality(i, sample->series_quality);
    }
}

/* What the commands say is exact, however the sample's time was got. */
static void clear_counts_quality(gtally_sum *sums, const gtally_pass *columns)
{
    for (uint32_t i = 0; i < columns->sampler_count; i++) {
        const gtally_pass_sampler *sampler = &columns->samplers[i];
        for (uint32_t column = 0;
             sampler->delivery == GTALLY_DELIVERY_COMMANDS && column < sampler->column_count;
             column++)
            sums[sampler->first_column + column].quality = 0;
    }
}

/* Adds the cursor's present sample to the piece, and moves past it. */
static gtally_status take(gtally_join *join, gtally_pass_cursor *cursor,
                          const gtally_track_sample *leading, gtally_error *error)
{
    const gtally_track_sample *sample = &cursor->track.sample;
    if (sample->columns)
        gtally_sums_add_raw(join->calculator, join->sums, sample->columns, sample->raw,
                            weigh(sample, leading));
    if (sample->columns && sample->quality)
        clear_counts_quality(join->sums, sample->columns);
    if (sample->columns && sample->series_quality)
        add_series_quality(join->sums, sample);
    if (sample->start_ns || sample->duration_ns) {
        cursor->start_ns = cursor->end_ns ? cursor->start_ns : sample->start_ns;
        cursor->end_ns = sample->start_ns + sample->duration_ns;
        cursor->time_ns += sample->duration_ns;
        cursor->margin_ns += sample->margin_ns;
        cursor->compile_ns += sample->compile_ns;
    }
    cursor->end_position = sample->end_position;
    return gtally_track_next_sample(&cursor->track, error);
}

/* Takes the cursor's samples until they reach the end of `leading`. */
static gtally_status follow(gtally_join *join, gtally_pass_cursor *cursor,
                            const gtally_track_sample *leading, gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    while (status == GTALLY_OK && !cursor->absent && cursor->end_position < leading->end_position) {
        const gtally_track_sample *sample = sample_of(cursor);
        if (!sample || sample->position > cursor->end_position)
            return fall_behind(join, cursor, cursor->end_position, leading, error);
        if (sample->position < cursor->end_position) {
            status = note_extra(join, cursor, error);
            if (status == GTALLY_OK)
                status = gtally_track_next_sample(&cursor->track, error);
        } else if (gtally_same_work(join->run, leading, sample)) {
            status = take(join, cursor, leading, error);
        } else {
            return differ(join, cursor, (gtally_divergence){0, sample->position, leading, sample},
                          error);
        }
    }
    return status;
}

static void begin_piece(gtally_join *join, const gtally_track_sample *leading)
{
    const gtally_run_command *command = &join->run->commands.items[leading->command];
    gtally_work *work = &join->piece.work;
    work->position = (uint32_t)leading->position;
    work->label = leading->label;
    work->pipeline = leading->pipeline;
    work->kind = command->kind;
    work->command = command->name;
    work->first_use = leading->first_use;
    join->piece.pass = leading->pass;
    memset(join->sums, 0, join->calculator->column_count * sizeof *join->sums);
    for (uint32_t i = 0; i < join->cursor_count; i++) {
        gtally_pass_cursor *cursor = &join->cursors[i];
        cursor->end_position = leading->position;
        cursor->start_ns = cursor->end_ns = cursor->time_ns = 0;
        cursor->margin_ns = cursor->compile_ns = 0;
    }
}

static bool is_ahead(const gtally_join *join, const gtally_pass_cursor *cursor)
{
    return !cursor->absent && cursor->end_position > join->cursors[0].end_position;
}

/* Whether the leader's next sample can join the piece. If so, the piece becomes what they share. */
static bool widen_piece(gtally_join *join)
{
    const gtally_track_sample *next = sample_of(&join->cursors[0]);
    gtally_work *work = &join->piece.work;
    if (!next || next->position != join->cursors[0].end_position ||
        (next->label != work->label && join->run->facts.sampling != GTALLY_SAMPLE_SUBMITS))
        return false;
    const gtally_run_command *commands = join->run->commands.items;
    if (next->pipeline != work->pipeline)
        work->pipeline = 0;
    if (commands[next->command].name != work->command)
        work->kind = work->command = commands[0].name;
    return true;
}

/* A pass has diverged if its last sample runs on past the piece's end. */
static gtally_status drop_overruns(gtally_join *join, gtally_error *error)
{
    const gtally_pass_cursor *leader = &join->cursors[0];
    const uint64_t position = join->piece.work.position;
    const gtally_track_sample leading = {.position = position,
                                         .end_position = leader->end_position,
                                         .label = join->piece.work.label};
    gtally_status status = GTALLY_OK;
    for (uint32_t i = 1; status == GTALLY_OK && i < join->cursor_count; i++) {
        gtally_pass_cursor *cursor = &join->cursors[i];
        if (!is_ahead(join, cursor))
            continue;
        gtally_track_sample following = leading;
        following.end_position = cursor->end_position;
        if (leader->cut_short && !sample_of(leader))
            cursor->absent = GTALLY_MISSING_UNFINISHED;
        else
            status =
                differ(join, cursor, (gtally_divergence){0, position, &leading, &following}, error);
    }
    return status;
}

static gtally_status fill_piece(gtally_join *join, gtally_error *error)
{
    gtally_pass_cursor *leader = &join->cursors[0];
    for (;;) {
        const gtally_track_sample leading = leader->track.sample;
        gtally_status status = take(join, leader, &leading, error);
        bool any_ahead = false;
        for (uint32_t i = 1; status == GTALLY_OK && i < join->cursor_count; i++) {
            status = follow(join, &join->cursors[i], &leading, error);
            any_ahead |= is_ahead(join, &join->cursors[i]);
        }
        if (status != GTALLY_OK || !any_ahead)
            return status;
        if (!widen_piece(join))
            return drop_overruns(join, error);
    }
}

/* Gives the columns of every pass that did not follow the whole piece their reason. */
static void mark_absences(gtally_join *join)
{
    uint32_t next = 1;
    for (uint32_t pass = 0; pass < join->calculator->pass_count; pass++) {
        gtally_missing reason = GTALLY_MISSING_NOT_SAMPLED;
        if (next < join->cursor_count && join->cursors[next].pass == pass)
            reason = join->cursors[next++].absent;
        if (pass == join->piece.pass || reason == GTALLY_PRESENT)
            continue;
        const gtally_pass *columns = gtally_plan_pass(join->calculator->plan, pass);
        memset(&join->sums[columns->first_column], 0, columns->column_count * sizeof *join->sums);
        gtally_sums_lack(join->sums, columns, reason);
    }
}

static void end_piece(gtally_join *join, uint64_t *next_event)
{
    gtally_piece *piece = &join->piece;
    const gtally_pass_cursor *clock = &join->cursors[0];
    for (uint32_t i = 1; !clock->end_ns && i < join->cursor_count; i++) {
        if (!join->cursors[i].absent)
            clock = &join->cursors[i];
    }
    piece->work.start_ns = clock->start_ns;
    piece->work.end_ns = clock->end_ns;
    piece->time_ns = clock->time_ns;
    piece->margin_ns = clock->margin_ns;
    piece->compile_ns = clock->compile_ns;
    piece->work.events = join->cursors[0].end_position - piece->work.position;
    piece->work.event = *next_event;
    *next_event += piece->work.events;
    mark_absences(join);
}

static gtally_status leave_submit(gtally_join *join, gtally_pass_cursor *cursor,
                                  gtally_error *error)
{
    gtally_track *track = &cursor->track;
    if (!track->has_submit || track->submit.number != join->piece.work.submit)
        return GTALLY_OK;
    gtally_status status = GTALLY_OK;
    if (track->has_sample && !cursor->absent)
        status = note_extra(join, cursor, error);
    return status == GTALLY_OK ? gtally_track_next_submit(track, error) : status;
}

gtally_status gtally_join_submit(gtally_join *join, uint64_t *next_event,
                                 gtally_piece_visitor visit, void *user_data, gtally_error *error)
{
    const gtally_track *leader = &join->cursors[0].track;
    join->piece.work.submit = leader->submit.number;
    join->piece.work.frame = leader->submit.frame;
    join->piece.submit_ns = leader->submit.submit_ns;
    join->piece.submit_flags = leader->submit.flags;

    gtally_status status = GTALLY_OK;
    for (uint32_t i = 1; status == GTALLY_OK && i < join->cursor_count; i++)
        status = align(join, &join->cursors[i], error);
    while (status == GTALLY_OK && leader->has_sample) {
        begin_piece(join, &leader->sample);
        status = fill_piece(join, error);
        if (status != GTALLY_OK)
            return status;
        end_piece(join, next_event);
        status = visit(user_data, &join->piece, error);
    }
    for (uint32_t i = 0; status == GTALLY_OK && i < join->cursor_count; i++)
        status = leave_submit(join, &join->cursors[i], error);
    return status;
}

gtally_status gtally_join_finish(gtally_join *join, gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    for (uint32_t i = 1; status == GTALLY_OK && i < join->cursor_count; i++) {
        if (join->cursors[i].track.has_submit)
            status = note_extra(join, &join->cursors[i], error);
    }
    return status;
}
