#include "run/read/divergence.h"

#include <inttypes.h>
#include <stdio.h>

enum { MAX_LISTED_DIVERGENCES = 8 };

typedef struct phrase {
    char text[512];
} phrase;

bool gtally_same_work(const gtally_run *run, const gtally_track_sample *a,
                      const gtally_track_sample *b)
{
    if (run->facts.sampling != GTALLY_SAMPLE_SUBMITS && a->label != b->label)
        return false;
    /* In a run of events, 0 may stand for "several". */
    const bool single = a->end_position - a->position == 1 && b->end_position - b->position == 1;
    const gtally_run_command *commands = run->commands.items;
    const gtally_run_pipeline *pipelines = run->pipelines.items;
    if (a->position != b->position || a->end_position != b->end_position)
        return true;
    return (commands[a->command].kind == commands[b->command].kind ||
            !(a->command && b->command)) &&
           (pipelines[a->pipeline].hash == pipelines[b->pipeline].hash ||
            !(single || (a->pipeline && b->pipeline)));
}

static phrase describe(gtally_run *run, const gtally_track_sample *sample)
{
    if (!sample)
        return (phrase){"nothing"};
    const uint64_t events = sample->end_position - sample->position;
    const gtally_run_pipeline *pipeline = &run->pipelines.items[sample->pipeline];
    const char *kind = sample->command ? run->commands.items[sample->command].kind : "mixed";
    phrase made;
    char *end = made.text;
    end += sprintf(end, "%" PRIu64 " %.20s event%s", events, kind, events == 1 ? "" : "s");
    if (sample->pipeline)
        end += sprintf(end, " of '%.100s' (%.16s)", pipeline->name, pipeline->hash);
    if (sample->label)
        sprintf(end, " under '%.200s'", gtally_run_label_path(run, sample->label));
    return made;
}

static const char *consequence(const gtally_pass_cursor *cursor,
                               const gtally_divergence *divergence)
{
    if (cursor->diverged_for_good)
        return "Its counters are missing for the rest of the queue";
    return divergence->leading
               ? "Its counters are missing for the rest of the submit, and of any later "
                 "one that differs"
               : "Its extra work is left out";
}

gtally_status gtally_note_divergence(const gtally_join *join, gtally_pass_cursor *cursor,
                                     const gtally_divergence *divergence, gtally_error *error)
{
    gtally_run *run = join->run;
    if (cursor->has_diverged)
        return GTALLY_OK;
    cursor->has_diverged = true;
    if (run->listed_divergences == MAX_LISTED_DIVERGENCES)
        return gtally_run_add_note(run, error, GTALLY_NOTE_WARNING,
                                   "the passes diverged in more places than are listed");
    const gtally_work *work = &join->piece.work;
    const phrase leading = describe(run, divergence->leading);
    const phrase following = describe(run, divergence->following);
    const size_t notes_before = run->notes.count;
    const gtally_status status = gtally_run_add_note(
        run, error, GTALLY_NOTE_WARNING,
        "the passes diverged at process %u, device %u, queue %u, submit %" PRIu64
        ", position %" PRIu64 ": pass %u has %s, but pass %u has %s. %s. Make the program do the "
        "same work in each run, or choose counters that fit one pass",
        work->process, work->device, work->queue, divergence->submit, divergence->position,
        join->cursors[0].pass + 1, leading.text, cursor->pass + 1, following.text,
        consequence(cursor, divergence));
    if (!run->facts.first_divergence && run->notes.count > notes_before) {
        run->facts.first_divergence = run->notes.items[notes_before].text;
        run->first_diverged_pass = cursor->pass;
    }
    run->listed_divergences += run->notes.count > notes_before;
    return status;
}
