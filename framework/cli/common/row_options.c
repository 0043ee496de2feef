#include "cli/common/row_options.h"

#include "cli/common/arguments.h"
#include "cli/common/listing.h"
#include "util/error.h"

enum { KEY_BY = GTALLY_FIRST_LONG_KEY, KEY_TOP, KEY_NO_FOLD, KEY_DETAILS };

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    gtally_report_params *rows = state->input;
    gtally_error error;
    switch (key) {
    case KEY_BY:
        gtally_require_option(state, "--by", gtally_parse_grouping(value, &rows->query.by, &error),
                              &error);
        return 0;
    case KEY_TOP:
        rows->query.top = strcmp(value, "all") == 0
                              ? GTALLY_TOP_ALL
                              : gtally_require_count(state, "--top", value, 1, UINT32_MAX);
        return 0;
    case KEY_NO_FOLD:
        rows->unfolded = true;
        return 0;
    case KEY_DETAILS:
        rows->with_details = true;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp gtally_row_options_argp = {
    .options =
        (const struct argp_option[]){
            {"by", KEY_BY, "ROW", 0,
             "A row for each total, frame, label, pipeline (the default), submit or event", 0},
            {"top", KEY_TOP, "N", 0,
             "Only the N costliest pipelines or labels, or 'all'. A table's default is 20", 0},
            {"no-fold", KEY_NO_FOLD, NULL, 0,
             "Keep apart the labels that differ only by a number, or nest in themselves", 0},
            {"details", KEY_DETAILS, NULL, 0,
             "Add each pipeline's grids, workgroup size, constants, registers and target", 0},
            {0},
        },
    .parser = parse_option,
};

gtally_grouping gtally_require_level(const struct argp_state *state, const char *text)
{
    const gtally_grouping level = gtally_level_named(text);
    if (!level)
        gtally_refuse_usage(state, "--by: runs are matched by " GTALLY_LEVEL_NAMES ", not '%s'",
                            text);
    return level;
}

gtally_status gtally_row_options_check(const gtally_report_params *rows,
                                       const gtally_output *output, gtally_error *error)
{
    const gtally_grouping by = rows->query.by;
    const char *name = gtally_grouping_name(by);
    const bool is_cut = rows->query.top && rows->query.top != GTALLY_TOP_ALL;
    if (is_cut && by != GTALLY_BY_LABEL && by != GTALLY_BY_PIPELINE)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "--top ranks pipelines or labels, and these rows are by %s: leave it "
                           "out, or use --by pipeline or --by label",
                           name);
    if (rows->with_details && by != GTALLY_BY_PIPELINE)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "--details describes pipelines, and these rows are by %s: leave it out, "
                           "or use --by pipeline",
                           name);
    if (rows->with_details && gtally_output_format(output) == GTALLY_FORMAT_CSV)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "--details has no place in CSV: use --format table or json");
    return GTALLY_OK;
}
