#include "cli/commands.h"
#include "cli/common/arguments.h"
#include "cli/common/files.h"
#include "cli/common/listing.h"
#include "cli/common/messages.h"
#include "cli/common/row_options.h"
#include "cli/common/selection.h"
#include "trend/page.h"
#include "trend/print.h"
#include "trend/wording.h"
#include "util/quantity.h"

#include <errno.h>
#include <stdlib.h>

enum { KEY_BY = GTALLY_FIRST_LONG_KEY, KEY_ALL, KEY_ORDER, KEY_MIN_CHANGE };

static const char *const formats[] = {"table", "csv", "json", "markdown", "html", NULL};

typedef struct trend_options {
    GTALLY_ARRAY(const char *) paths;
    gtally_selection selection;
    gtally_output output;
    gtally_trend_params params;
    gtally_run_order order;
    double least_change;
} trend_options;

static bool has_format(const trend_options *options, const char *format)
{
    return strcmp(options->output.format, format) == 0;
}

static gtally_run_order parse_order(const struct argp_state *state, const char *text)
{
    static const char *const names[] = {
        [GTALLY_ORDER_GIVEN] = "given", [GTALLY_ORDER_DATE] = "date", [GTALLY_ORDER_NAME] = "name"};
    for (size_t i = 0; i < GTALLY_COUNT_OF(names); i++) {
        if (strcasecmp(text, names[i]) == 0)
            return (gtally_run_order)i;
    }
    gtally_refuse_usage(state, "--order: use given, date or name, not '%s'", text);
}

static double parse_share(const struct argp_state *state, const char *text)
{
    const char *rest = text;
    gtally_quantity quantity;
    if (gtally_read_quantity(&rest, &quantity) || *rest || quantity.number < 0 ||
        (strcmp(quantity.unit, "%") != 0 && (quantity.number != 0 || *quantity.unit)))
        gtally_refuse_usage(state, "--min-change: '%s' is no share: write it like 2%%", text);
    return quantity.number / 100;
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    trend_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->selection;
        state->child_inputs[1] = &options->output;
        return 0;
    case KEY_BY:
        options->params.level = gtally_require_level(state, value);
        return 0;
    case KEY_ALL:
        options->params.all = true;
        return 0;
    case KEY_ORDER:
        options->order = parse_order(state, value);
        return 0;
    case KEY_MIN_CHANGE:
        options->least_change = parse_share(state, value);
        return 0;
    case ARGP_KEY_ARG:
        return GTALLY_APPEND(&options->paths, value) ? 0 : ENOMEM;
    case ARGP_KEY_END:
        if (!options->paths.count)
            gtally_refuse_usage(state, "name the runs, oldest first, or their folder");
        if (options->params.level && has_format(options, "html"))
            gtally_refuse_usage(state, "--format html holds every level: leave out --by");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"order", KEY_ORDER, "ORDER", 0,
             "Take the runs as 'given', by 'date' of recording, or by 'name'", 0},
            {"min-change", KEY_MIN_CHANGE, "SHARE", 0,
             "Leave out smaller changes of a noisy figure (default: 1%)", 0},
            {"by", KEY_BY, "LEVEL", 0, "Only the total, or each label, pipeline or zone", 0},
            {"all", KEY_ALL, NULL, 0, "In a table or Markdown, show every change", 0},
            {0},
        },
    .parser = parse_option,
    .args_doc = "RUN...",
    .doc = "Find where each figure stepped or crept in a history of runs.\vName the runs oldest "
           "first. A folder stands for its *.gtally files: by name if those differ only in their "
           "numbers, and otherwise by date. The exit status is 0 whatever changed: 'gputally "
           "check' judges.",
    .children = (const struct argp_child[]){{.argp = &gtally_selection_argp},
                                            {.argp = &gtally_output_argp},
                                            {0}},
};

static gtally_status open_run(void *selection, const char *path, gtally_run **run,
                              gtally_error *error)
{
    const gtally_status status = gtally_run_open(path, run, error);
    if (status != GTALLY_OK)
        return status;
    gtally_error cause;
    const gtally_status chosen = gtally_selection_apply(selection, *run, &cause);
    return chosen == GTALLY_OK ? GTALLY_OK
                               : GTALLY_FAIL(error, chosen, "%s: %s", path, cause.message);
}

static int say_notes(const gtally_history_changes *changes)
{
    json_t *notes = gtally_history_notes(changes);
    if (!notes)
        return gtally_complain(GTALLY_ERROR_MEMORY, GTALLY_EXIT_USAGE, "out of memory");
    for (size_t i = 0; i < json_array_size(notes); i++)
        gtally_say("note: %s", json_string_value(json_array_get(notes, i)));
    json_decref(notes);
    return GTALLY_EXIT_OK;
}

static int print(trend_options *options, const gtally_history_changes *changes)
{
    gtally_output *output = &options->output;
    int exit_status = has_format(options, "csv") ? say_notes(changes) : GTALLY_EXIT_OK;
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = gtally_output_open(output);
    if (exit_status != GTALLY_EXIT_OK)
        return exit_status;
    gtally_error error;
    gtally_status status;
    if (has_format(options, "html"))
        status = gtally_report_changes_html(changes, output->file, &error);
    else if (has_format(options, "markdown"))
        status = gtally_print_changes_markdown(changes, &options->params, output->file, &error);
    else
        status = gtally_print_changes(changes, &options->params, gtally_output_format(output),
                                      output->file, &error);
    return gtally_output_close(output, gtally_exit_for(status, &error));
}

static int search(trend_options *options, const gtally_run_list *list)
{
    gtally_selection *selection = &options->selection;
    int exit_status = gtally_selection_check_output(selection, options->output.path);
    for (size_t i = 0; !exit_status && i < list->runs.count; i++)
        exit_status = gtally_check_distinct(options->output.path, list->runs.items[i].path);
    if (exit_status != GTALLY_EXIT_OK)
        return exit_status;

    const gtally_history_params params = {open_run, selection,
                                          .all_counters = selection->counters || selection->sets};
    gtally_run_history history = {0};
    gtally_history_changes changes = {0};
    gtally_error error;
    gtally_status status = gtally_run_history_read(list, &params, &history, &error);
    if (status == GTALLY_OK)
        status = gtally_find_changes(&history, options->least_change, &changes, &error);
    exit_status = status == GTALLY_OK ? print(options, &changes) : gtally_exit_for(status, &error);
    gtally_history_changes_release(&changes);
    gtally_run_history_release(&history);
    return exit_status;
}

int gtally_command_trend(int argc, char **argv)
{
    trend_options options = {.output.formats = formats, .least_change = GTALLY_LEAST_CHANGE};
    gtally_parse_arguments(&parser, argc, argv, &options);

    gtally_run_list list = {0};
    gtally_error error;
    const gtally_status status =
        gtally_list_runs(options.paths.items, options.paths.count, options.order, &list, &error);
    const int exit_status =
        status == GTALLY_OK ? search(&options, &list) : gtally_exit_for(status, &error);
    gtally_run_list_release(&list);
    gtally_selection_release(&options.selection);
    free(options.paths.items);
    return exit_status;
}
