#include "cli/common/selection.h"

#include "cli/common/arguments.h"
#include "cli/common/files.h"
#include "cli/common/remote.h"
#include "records/timing.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { KEY_ALLOW_INFLATED = GTALLY_FIRST_LONG_KEY, KEY_PASS_SIZE };

static error_t append_names(const struct argp_state *state, int key, char **list, const char *names)
{
    if (names[strspn(names, ", \t")] == '\0')
        gtally_refuse_usage(state, "-%c names nothing: leave it out for the default", key);
    char *joined;
    if (asprintf(&joined, "%s%s%s", *list ? *list : "", *list ? "," : "", names) < 0)
        return ENOMEM;
    free(*list);
    *list = joined;
    return 0;
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    gtally_selection *selection = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        if (state->child_inputs)
            state->child_inputs[0] = selection;
        return 0;
    case 'c':
        return append_names(state, key, &selection->counters, value);
    case 's':
        return append_names(state, key, &selection->sets, value);
    case 'f':
        gtally_remote_reads(value);
        return GTALLY_APPEND(&selection->files, value) ? 0 : ENOMEM;
    case KEY_ALLOW_INFLATED:
        selection->plan_flags |= GTALLY_PLAN_ALLOW_INFLATED;
        return 0;
    case KEY_PASS_SIZE:
        selection->pass_size = gtally_require_count(state, "--pass-size", value, 1, UINT32_MAX);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp gtally_files_argp = {
    .options =
        (const struct argp_option[]){
            {"file", 'f', "FILE.ini", 0, "Load more sets and counters (repeatable)", 0},
            {0},
        },
    .parser = parse_option,
};

const struct argp gtally_selection_argp = {
    .options =
        (const struct argp_option[]){
            {"counters", 'c', "NAME,...", 0, "Counters, patterns or 'all' (repeatable)", 0},
            {"set", 's', "SET,...", 0, "Sets of counters (repeatable)", 0},
            {0},
        },
    .parser = parse_option,
    .children = (const struct argp_child[]){{.argp = &gtally_files_argp}, {0}},
};

static error_t parse_planning_option(int key, char *value, struct argp_state *state)
{
    gtally_selection *selection = state->input;
    if (key == ARGP_KEY_END)
        selection->is_default = !selection->counters && !selection->sets;
    if (key == ARGP_KEY_END && selection->is_default)
        return append_names(state, 's', &selection->sets,
                            selection->default_set ? selection->default_set
                                                   : GTALLY_LAYER_DEFAULT_SET);
    return parse_option(key, value, state);
}

const struct argp gtally_planning_argp = {
    .options =
        (const struct argp_option[]){
            {"allow-inflated", KEY_ALLOW_INFLATED, NULL, 0,
             "Save a pass by timing beside costly counters; the times are marked", 0},
            {"pass-size", KEY_PASS_SIZE, "N", 0, "Read at most N raw counters in a pass", 0},
            {0},
        },
    .parser = parse_planning_option,
    .children = (const struct argp_child[]){{.argp = &gtally_selection_argp}, {0}},
};

gtally_status gtally_selection_load(const gtally_selection *selection,
                                    gtally_definitions **definitions, gtally_error *error)
{
    *definitions = NULL;
    gtally_status status = gtally_definitions_create(definitions, error);
    for (size_t i = 0; status == GTALLY_OK && i < selection->files.count; i++)
        status = gtally_definitions_load(*definitions, selection->files.items[i], error);
    if (status != GTALLY_OK) {
        gtally_definitions_destroy(*definitions);
        *definitions = NULL;
    }
    return status;
}

int gtally_selection_check_output(const gtally_selection *selection, const char *path)
{
    int exit_status = gtally_check_writable(path);
    for (size_t i = 0; !exit_status && i < selection->files.count; i++)
        exit_status = gtally_check_distinct(path, selection->files.items[i]);
    return exit_status;
}

gtally_plan_params gtally_selection_params(const gtally_selection *selection)
{
    return (gtally_plan_params){
        .struct_size = sizeof(gtally_plan_params),
        .flags = selection->plan_flags,
        .counters = selection->counters,
        .sets = selection->sets,
        .max_raw_per_pass = selection->pass_size,
    };
}

gtally_status gtally_selection_apply(const gtally_selection *selection, gtally_run *run,
                                     gtally_error *error)
{
    gtally_definitions *definitions = NULL;
    const bool chosen = selection->counters || selection->sets;
    gtally_status status = GTALLY_OK;
    if (chosen || selection->files.count)
        status = gtally_selection_load(selection, &definitions, error);
    const gtally_plan_params params = gtally_selection_params(selection);
    if (status == GTALLY_OK && chosen)
        status = gtally_run_reselect(run, definitions, &params, error);
    gtally_definitions_destroy(definitions);
    return status;
}

void gtally_selection_release(gtally_selection *selection)
{
    free(selection->counters);
    free(selection->sets);
    free(selection->files.items);
    *selection = (gtally_selection){0};
}
