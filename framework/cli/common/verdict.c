#include "cli/common/verdict.h"

#include "cli/common/arguments.h"
#include "cli/common/files.h"
#include "cli/common/listing.h"
#include "cli/common/messages.h"
#include "cli/common/remote.h"
#include "cli/common/run_pair.h"
#include "report/check/print.h"
#include "report/check/trackers.h"
#include "report/html/comparison.h"
#include "util/destination.h"
#include "util/error.h"

#include <errno.h>
#include <stdlib.h>

/* After the main output, one for each format from "junit" on, with an option of its name. */
enum { FIRST_OWN_FORMAT = 3 };
static const char *const formats[] = {
    "table",   "csv",        "json", "junit", "markdown", "html", "github-benchmark",
    "bencher", "bencher-v0", NULL};
_Static_assert(GTALLY_COUNT_OF(formats) == FIRST_OWN_FORMAT + GTALLY_VERDICT_OUTPUTS, "");

enum {
    KEY_LIMITS = GTALLY_FIRST_LONG_KEY,
    KEY_STRICT,
    KEY_ALLOW_INCONCLUSIVE,
    KEY_ALLOW_LESS_WORK,
    KEY_ALL,
    KEY_FIRST_OUTPUT
};

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    gtally_verdict_request *request = state->input;
    const int output = key - KEY_FIRST_OUTPUT;
    if (output >= 0 && output < GTALLY_VERDICT_OUTPUTS - 1) {
        const char *path = strcmp(value, "-") == 0 ? NULL : value;
        request->outputs[output + 1] =
            (gtally_output){.format = formats[FIRST_OWN_FORMAT + output], .path = path};
        if (path)
            gtally_remote_writes(path);
        return 0;
    }
    switch (key) {
    case ARGP_KEY_INIT:
        request->outputs[0].formats = formats;
        state->child_inputs[0] = &request->outputs[0];
        return 0;
    case KEY_LIMITS:
        return GTALLY_APPEND(&request->shipped, value) ? 0 : ENOMEM;
    case KEY_STRICT:
        request->strict = true;
        return 0;
    case KEY_ALLOW_INCONCLUSIVE:
        request->allows_inconclusive = true;
        return 0;
    case KEY_ALLOW_LESS_WORK:
        request->params.flags |= GTALLY_CHECK_ALLOW_LESS_WORK;
        return 0;
    case KEY_ALL:
        request->all = true;
        return 0;
    case ARGP_KEY_END:
        if (request->strict && request->allows_inconclusive)
            gtally_refuse_usage(state, "give --strict or --allow-inconclusive, not both");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp gtally_verdict_argp = {
    .options =
        (const struct argp_option[]){
            {"limits", KEY_LIMITS, "NAME", 0,
             "Shipped limits in place of the default: 'counts', 'shaders' or 'none' (repeatable)",
             0},
            {"strict", KEY_STRICT, NULL, 0, "Exit with 1, not 3, if it cannot be decided", 0},
            {"allow-inconclusive", KEY_ALLOW_INCONCLUSIVE, NULL, 0,
             "Exit with 0, not 3, if it cannot be decided", 0},
            {"allow-less-work", KEY_ALLOW_LESS_WORK, NULL, 0,
             "The new build is meant to do far less work, or other work", 0},
            {"all", KEY_ALL, NULL, 0, "In a table, show what passed too", 0},
            {"junit", KEY_FIRST_OUTPUT, "FILE", 0, "Also write JUnit XML", 0},
            {"markdown", KEY_FIRST_OUTPUT + 1, "FILE", 0, "Also write a summary for a pull request",
             0},
            {"html", KEY_FIRST_OUTPUT + 2, "FILE", 0, "Also write the page", 0},
            {"github-benchmark", KEY_FIRST_OUTPUT + 3, "FILE", 0,
             "Also write the JSON of github-action-benchmark", 0},
            {"bencher", KEY_FIRST_OUTPUT + 4, "FILE", 0, "Also write Bencher's JSON", 0},
            {"bencher-v0", KEY_FIRST_OUTPUT + 5, "FILE", 0, "The same, in its format's version 0",
             0},
            {0},
        },
    .parser = parse_option,
    .children = (const struct argp_child[]){{.argp = &gtally_output_argp}, {0}},
};

int gtally_verdict_check_outputs(const gtally_verdict_request *request,
                                 const gtally_selection *selection,
                                 const char *const inputs[GTALLY_SIDES])
{
    int exit_status = GTALLY_EXIT_OK;
    for (int i = 0; !exit_status && i < GTALLY_VERDICT_OUTPUTS; i++) {
        const char *path = request->outputs[i].path;
        exit_status = gtally_selection_check_output(selection, path);
        for (int side = 0; !exit_status && side < GTALLY_SIDES; side++)
            exit_status = gtally_check_distinct(path, inputs[side]);
        for (int earlier = 0; path && earlier < i; earlier++) {
            const char *other = request->outputs[earlier].path;
            if (other && gtally_outputs_collide(other, path))
                return gtally_refuse("%s is named for two outputs", path);
        }
    }
    return exit_status;
}

gtally_status gtally_verdict_load_limits(gtally_verdict_request *request,
                                         const gtally_selection *selection, const char *fallback,
                                         gtally_error *error)
{
    GTALLY_ARRAY(const char *) files = {0};
    bool ok = (request->shipped.count || GTALLY_APPEND(&request->shipped, fallback)) &&
              GTALLY_APPEND(&request->shipped, NULL);
    for (size_t i = 0; ok && i <= selection->files.count; i++)
        ok = GTALLY_APPEND(&files, i < selection->files.count ? selection->files.items[i] : NULL);
    gtally_check_params params = request->params;
    params.struct_size = sizeof params;
    params.limits = request->shipped.items;
    params.files = files.items;
    const gtally_status status =
        ok ? gtally_check_create(&params, &request->check, error) : GTALLY_FAIL_MEMORY(error);
    free(files.items);
    return status;
}

static gtally_status print_format(const gtally_verdict_request *request, gtally_output *output,
                                  gtally_error *error)
{
    const gtally_judgement *judgement = &request->check->judgement;
    gtally_tracker tracker;
    if (gtally_is_tracker_format(output->format, &tracker))
        return gtally_print_for_tracker(judgement, tracker, output->file, error);
    if (strcmp(output->format, "html") == 0)
        return gtally_report_judgement_html(judgement, output->file, error);
    if (strcmp(output->format, "junit") == 0)
        gtally_print_junit(judgement, !request->allows_inconclusive, output->file);
    else if (strcmp(output->format, "markdown") == 0)
        gtally_print_markdown(judgement, output->file);
    else
        return gtally_print_judgement(judgement, gtally_output_format(output), request->all,
                                      output->file, error);
    return GTALLY_OK;
}

static int print(const gtally_verdict_request *request, gtally_output *output)
{
    const int exit_status = gtally_output_open(output);
    if (exit_status != GTALLY_EXIT_OK)
        return exit_status;
    gtally_error error;
    const gtally_status status = print_format(request, output, &error);
    if (strcmp(output->format, "csv") == 0)
        gtally_say_cautions(&request->check->comparison);
    return gtally_output_close(output, gtally_exit_for(status, &error));
}

int gtally_verdict_deliver(gtally_verdict_request *request)
{
    for (int i = 0; i < GTALLY_VERDICT_OUTPUTS; i++) {
        const int exit_status =
            request->outputs[i].format ? print(request, &request->outputs[i]) : GTALLY_EXIT_OK;
        if (exit_status != GTALLY_EXIT_OK)
            return exit_status;
    }
    const gtally_ruling ruling = request->check->judgement.ruling;
    if (ruling == GTALLY_FAILED || (ruling == GTALLY_INCONCLUSIVE && request->strict))
        return GTALLY_EXIT_REGRESSION;
    return ruling == GTALLY_INCONCLUSIVE && !request->allows_inconclusive ? GTALLY_EXIT_INCONCLUSIVE
                                                                          : GTALLY_EXIT_OK;
}

void gtally_verdict_release(gtally_verdict_request *request)
{
    gtally_check_destroy(request->check);
    free(request->shipped.items);
}
