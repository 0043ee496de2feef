#include "experiment/choice.h"

#include "records/settings.h"
#include "util/error.h"
#include "util/patterns.h"

#include <string.h>

gtally_status gtally_parse_choice(const char *text, gtally_event_choice *choice,
                                  gtally_error *error)
{
    static const gtally_grouping kinds[] = {GTALLY_BY_LABEL, GTALLY_BY_PIPELINE, GTALLY_BY_EVENT};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        const char *kind = gtally_grouping_name(kinds[i]);
        const size_t length = strlen(kind);
        if (strncmp(text, kind, length) != 0 || text[length] != ':' || !text[length + 1])
            continue;
        *choice = (gtally_event_choice){.text = text, .by = kinds[i], .pattern = text + length + 1};
        if (choice->by != GTALLY_BY_EVENT ||
            gtally_parse_frames(choice->pattern, &choice->first, &choice->last, NULL) == GTALLY_OK)
            return GTALLY_OK;
    }
    return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                       "'%s' chooses no events: write label:PATTERN, pipeline:PATTERN, event:5 or "
                       "event:5-9",
                       text);
}

/* A name such as "pass [0]" is no pattern for itself. */
static bool matches(const gtally_event_choice *choice, const char *name)
{
    return gtally_text_matches(choice->pattern, name, 0);
}

static bool is_in_label(const gtally_event_choice *choice, gtally_run *run, uint32_t label)
{
    for (; label; label = gtally_run_label_at(run, label)->parent) {
        if (matches(choice, gtally_run_label_at(run, label)->name) ||
            matches(choice, gtally_run_label_path(run, label)))
            return true;
    }
    return false;
}

bool gtally_event_choice_has(const gtally_event_choice *choice, gtally_run *run,
                             const gtally_work *work)
{
    const gtally_run_pipeline *pipeline = gtally_run_pipeline_at(run, work->pipeline);
    switch (choice->by) {
    case GTALLY_BY_LABEL:
        return is_in_label(choice, run, work->label);
    case GTALLY_BY_PIPELINE:
        return work->pipeline &&
               (matches(choice, pipeline->name) || matches(choice, pipeline->stored_name) ||
                matches(choice, pipeline->hash));
    case GTALLY_BY_EVENT:
        return work->event >= choice->first && work->event <= choice->last;
    default:
        return true;
    }
}
