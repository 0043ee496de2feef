#include "compare/summary.h"

#include "print/printer.h"
#include "print/text.h"
#include "util/array.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Leaves room for a heading, the longest escape and an ellipsis. */
enum { LAST_NAME_COLUMN = 100 - 9 - 6 - 3 };

/* The busy share during the work is told when it is this far from the share overall. */
static const double notable_difference = 0.1;

static const char *const figure_keys[GTALLY_FIGURE_COUNT] = {
    [GTALLY_FIGURE_WALL_NS] = "wall_ns",
    [GTALLY_FIGURE_ACTIVE_NS] = "active_ns",
    [GTALLY_FIGURE_BUSY_NS] = "busy_ns",
    [GTALLY_FIGURE_BUSY_SHARE] = "busy_share",
    [GTALLY_FIGURE_IDLE_SHARE] = "idle_share",
    [GTALLY_FIGURE_WORKING_SHARE] = "working_share",
    [GTALLY_FIGURE_SUBMITS_NS] = "submits_ns",
    [GTALLY_FIGURE_WAITS_NS] = "waits_ns",
    [GTALLY_FIGURE_PRESENTS_NS] = "presents_ns",
    [GTALLY_FIGURE_CREATION_NS] = "creation_ns",
    [GTALLY_FIGURE_FRAMES] = "frames",
    [GTALLY_FIGURE_MEDIAN_FRAME_NS] = "median_frame_ns",
    [GTALLY_FIGURE_P99_FRAME_NS] = "p99_frame_ns",
    [GTALLY_FIGURE_MEDIAN_FRAME_BUSY_NS] = "median_frame_busy_ns",
    [GTALLY_FIGURE_ADDED_NS] = "added_ns",
    [GTALLY_FIGURE_ADDED_SHARE] = "added_share",
    [GTALLY_FIGURE_LAYER_NS] = "layer_ns",
};

static const struct {
    const char *key;
    const char *as_limit;
    const char *in_frame;        /* after "2 ms more"; a pipeline's name may follow */
    const char *as_lesser_limit; /* after "idle for 30% of the time" */
} causes[GTALLY_CAUSE_COUNT] = {
    [GTALLY_CAUSE_CPU] =
        {"cpu",
         "The CPU holds the program back: the GPU runs out of work while the program computes.",
         "of the program's own work on the CPU", "while the program computes"},
    [GTALLY_CAUSE_BLOCKED] =
        {"blocked",
         "The GPU waits for the program, which sleeps, or waits for a file, a thread or a core.",
         "asleep, or waiting for a file, a thread or a core", "while the program sleeps or waits"},
    [GTALLY_CAUSE_PROGRAM] =
        {"program",
         "The CPU's side holds the program back: the GPU runs out of work between submits.", NULL,
         "between submits"},
    [GTALLY_CAUSE_PRESENTING] =
        {"presenting",
         "Presenting holds the program back: the GPU is idle while it waits for the display.",
         "in presenting", "while it waits for the display"},
    [GTALLY_CAUSE_CREATION] =
        {"creation",
         "The CPU holds the program back: the GPU runs out of work while pipelines are created.",
         "in creating pipelines", "while pipelines are created"},
    [GTALLY_CAUSE_SUBMITS] = {"submits", NULL, "in submits", NULL},
    [GTALLY_CAUSE_WAITS] = {"waits", NULL, "in waits", NULL},
    [GTALLY_CAUSE_GPU] = {"gpu", NULL, "of GPU time", NULL},
    [GTALLY_CAUSE_COMPILING] = {"compiling", NULL, "of compiling", NULL},
};

static json_t *figure_json(gtally_figure figure, double number)
{
    const bool is_share = strstr(figure_keys[figure], "_share");
    if (!isfinite(number))
        return json_null();
    return !is_share && gtally_is_whole(round(number)) ? json_integer(llround(number))
                                                       : json_real(number);
}

static json_t *worst_frame_json(const gtally_run *run, const gtally_worst_frame *worst)
{
    if (!worst->duration_ns)
        return json_null();
    return json_pack("{sI sI ss? so so}", "frame", (json_int_t)worst->number, "duration_ns",
                     (json_int_t)worst->duration_ns, "cause", causes[worst->cause].key, "excess_ns",
                     worst->cause ? json_integer((json_int_t)worst->excess_ns) : json_null(),
                     "pipeline",
                     gtally_json_optional(gtally_run_pipeline_at(run, worst->pipeline)->name));
}

json_t *gtally_summary_json(const gtally_run *run, const gtally_run_summary *summary)
{
    const gtally_run_facts *facts = gtally_run_describe(run);
    json_t *object =
        json_pack("{ss? so so sb sb sb}", "limit", causes[summary->limit].key, "worst_frame",
                  worst_frame_json(run, &summary->worst_frame), "chosen_pipelines",
                  gtally_json_optional(facts->chosen_pipelines), "isolated", facts->is_isolated,
                  "added_is_bound", summary->added_is_bound, "added_is_taken_out",
                  summary->added_is_taken_out);
    for (unsigned i = 0; i < GTALLY_FIGURE_COUNT; i++)
        object = gtally_json_with(object, figure_keys[i], figure_json(i, summary->figures[i]));
    return object;
}

typedef struct wording {
    const gtally_run *run;
    const gtally_run_summary *summary;
    FILE *out;
} wording;

static bool knows(const wording *line, gtally_figure figure)
{
    return isfinite(line->summary->figures[figure]);
}

static void put_time(const wording *line, const char *before, gtally_figure figure,
                     const char *after)
{
    fputs(before, line->out);
    gtally_put_quantity(line->out, round(line->summary->figures[figure]), "ns");
    fputs(after, line->out);
}

static void put_share(const wording *line, const char *before, gtally_figure figure,
                      const char *after)
{
    fputs(before, line->out);
    gtally_put_quantity(line->out, 100 * line->summary->figures[figure], "%");
    fputs(after, line->out);
}

static void word_wall(const wording *line)
{
    if (knows(line, GTALLY_FIGURE_WALL_NS))
        put_time(line, "", GTALLY_FIGURE_WALL_NS,
                 gtally_run_describe(line->run)->is_isolated ? ", with the pauses of --isolate"
                                                             : "");
}

static void word_gpu(const wording *line)
{
    if (!knows(line, GTALLY_FIGURE_BUSY_SHARE))
        return;
    if (gtally_run_describe(line->run)->chosen_pipelines) {
        put_share(line, "the chosen pipelines take ", GTALLY_FIGURE_BUSY_SHARE, "");
        put_time(line, " of the ", GTALLY_FIGURE_ACTIVE_NS,
                 " that they span; the rest was not measured");
        return;
    }
    if (knows(line, GTALLY_FIGURE_IDLE_SHARE)) {
        put_share(line, "", GTALLY_FIGURE_BUSY_SHARE, " busy and ");
        put_share(line, "", GTALLY_FIGURE_IDLE_SHARE, " idle");
    } else {
        put_share(line, "at least ", GTALLY_FIGURE_BUSY_SHARE, " busy");
    }
    put_time(line, " in the ", GTALLY_FIGURE_ACTIVE_NS, " from the first submit to the last work");
    if (gtally_run_describe(line->run)->plan_count > 1)
        fputs(" (any GPU)", line->out);
}

static void word_working(const wording *line)
{
    const double *figures = line->summary->figures;
    if (figures[GTALLY_FIGURE_WORKING_SHARE] - figures[GTALLY_FIGURE_BUSY_SHARE] >
        notable_difference)
        put_share(line, "", GTALLY_FIGURE_WORKING_SHARE,
                  " busy during most of its work: the rest of the idle time is in a few stretches");
}

static void word_cpu(const wording *line)
{
    if (!knows(line, GTALLY_FIGURE_SUBMITS_NS))
        return;
    put_time(line, "", GTALLY_FIGURE_SUBMITS_NS, " in submits");
    put_time(line, ", ", GTALLY_FIGURE_WAITS_NS, " in waits");
    if (line->summary->figures[GTALLY_FIGURE_PRESENTS_NS] > 0)
        put_time(line, ", ", GTALLY_FIGURE_PRESENTS_NS, " in presents");
    if (line->summary->figures[GTALLY_FIGURE_CREATION_NS] > 0)
        put_time(line, ", ", GTALLY_FIGURE_CREATION_NS, " creating pipelines");
}

static void word_frames(const wording *line)
{
    if (!knows(line, GTALLY_FIGURE_FRAMES))
        return;
    fprintf(line->out, "%.0f timed", line->summary->figures[GTALLY_FIGURE_FRAMES]);
    put_time(line, ", median ", GTALLY_FIGURE_MEDIAN_FRAME_NS, "");
    if (knows(line, GTALLY_FIGURE_MEDIAN_FRAME_BUSY_NS))
        put_time(line, " (GPU ", GTALLY_FIGURE_MEDIAN_FRAME_BUSY_NS, ")");
    put_time(line, ", 99th percentile ", GTALLY_FIGURE_P99_FRAME_NS, "");
}

static void put_short_name(FILE *out, const char *name)
{
    while (*name && ftell(out) <= LAST_NAME_COLUMN)
        gtally_put_character(out, &name);
    fputs(*name ? "..." : "", out);
}

static void word_worst(const wording *line)
{
    const gtally_worst_frame *worst = &line->summary->worst_frame;
    if (!(line->summary->figures[GTALLY_FIGURE_FRAMES] > 1))
        return;
    gtally_put_quantity(line->out, (double)worst->duration_ns, "ns");
    fprintf(line->out, ", frame %" PRIu64, worst->number);
    if (!worst->cause)
        return;
    fputs(": ", line->out);
    gtally_put_quantity(line->out, (double)worst->excess_ns, "ns");
    fprintf(line->out, " more %s", causes[worst->cause].in_frame);
    if (worst->pipeline) {
        fputs(" in ", line->out);
        put_short_name(line->out, gtally_run_pipeline_at(line->run, worst->pipeline)->name);
    }
}

static void word_added(const wording *line)
{
    const gtally_run_summary *summary = line->summary;
    if (knows(line, GTALLY_FIGURE_ADDED_SHARE)) {
        const bool is_tiny = summary->figures[GTALLY_FIGURE_ADDED_SHARE] < 0.001;
        if (is_tiny)
            fputs("under 0.1%", line->out);
        else
            put_share(line, summary->added_is_bound ? "at most " : "", GTALLY_FIGURE_ADDED_SHARE,
                      "");
        fputs(" of GPU time", line->out);
        fputs(summary->added_is_taken_out && !is_tiny ? " (not in the rows)" : "", line->out);
    } else if (knows(line, GTALLY_FIGURE_LAYER_NS)) {
        fputs("an unknown share of GPU time", line->out);
    } else {
        return;
    }
    if (knows(line, GTALLY_FIGURE_LAYER_NS))
        put_time(line, " and ", GTALLY_FIGURE_LAYER_NS, " in submits");
    fputs(", by measuring", line->out);
}

static void word_limit(const wording *line)
{
    const gtally_run_summary *summary = line->summary;
    const double idle_share = 1 - summary->figures[GTALLY_FIGURE_WORKING_SHARE];
    if (summary->limit && idle_share < 0.5)
        fprintf(line->out, "Mostly the GPU, but that is idle for %.0f%% of the time, %s.",
                100 * idle_share, causes[summary->limit].as_lesser_limit);
    else if (summary->limit)
        fputs(causes[summary->limit].as_limit, line->out);
}

static const struct {
    const char *heading;
    void (*word)(const wording *line);
} lines[] = {
    {"wall", word_wall},
    {"GPU", word_gpu},
    {"at work", word_working},
    {"CPU", word_cpu},
    {"frames", word_frames},
    {"worst", word_worst},
    {GTALLY_SUMMARY_ADDED, word_added},
    {"limit", word_limit},
};

json_t *gtally_summary_lines(const gtally_run *run, const gtally_run_summary *summary)
{
    json_t *object = json_object();
    for (size_t i = 0; object && i < GTALLY_COUNT_OF(lines); i++) {
        char *text = NULL;
        size_t length = 0;
        const wording line = {run, summary, open_memstream(&text, &length)};
        if (line.out)
            lines[i].word(&line);
        const bool is_written = line.out && !(ferror(line.out) | fclose(line.out)) && text;
        if (!is_written || length)
            object = gtally_json_with(object, lines[i].heading,
                                      is_written ? gtally_json_text(text) : NULL);
        free(text);
    }
    return object;
}
