#include "cli/commands.h"
#include "cli/common/messages.h"
#include "cli/common/workload_options.h"
#include "cli/compare_sides.h"

/* The program's own status could be taken for a verdict. */
static int explain_failure(const gtally_compare_options *options)
{
    const gtally_outcome *outcome = &options->test.outcome;
    const bool is_hidden = outcome->ending == GTALLY_ENDED_PROGRAM_FAILED &&
                           !options->shows_output &&
                           !options->test.sides[options->test.last_side].workload->capture;
    gtally_run *run;
    if (outcome->ending == GTALLY_ENDED_MEASURING_FAILED &&
        gtally_run_writer_peek(options->test.sides[options->test.last_side].writer, "", &run,
                               NULL) == GTALLY_OK) {
        gtally_say_notes(run);
        gtally_run_close(run);
    }
    return gtally_complain(
        gtally_outcome_status(outcome),
        outcome->ending == GTALLY_ENDED_INTERRUPTED ? gtally_exit_for_outcome(outcome)
                                                    : GTALLY_EXIT_MEASURING,
        "%s%s", outcome->reason.message, is_hidden ? "; --show-output shows what it printed" : "");
}

static int run_test(gtally_compare_options *options)
{
    gtally_error error;
    int exit_status = gtally_exit_for(gtally_sequential_test_run(&options->test, &error), &error);
    const bool ended_well = options->test.outcome.ending == GTALLY_ENDED_WELL;
    if (exit_status == GTALLY_EXIT_OK)
        exit_status =
            ended_well ? gtally_verdict_deliver(&options->verdict) : explain_failure(options);
    gtally_sequential_test_close(&options->test);
    for (int side = 0; options->kept_folder && ended_well && side < GTALLY_SIDES; side++) {
        const char *saved;
        const gtally_status status =
            gtally_run_writer_save(options->test.sides[side].writer, false, &saved, &error);
        if (status != GTALLY_OK)
            exit_status = gtally_complain(status, GTALLY_EXIT_MEASURING, "%s", error.message);
    }
    return exit_status;
}

int gtally_command_compare(int argc, char **argv)
{
    gtally_compare_options options;
    gtally_compare_sides sides = {0};
    gtally_parse_compare_options(argc, argv, &options);

    int exit_status = gtally_verdict_check_outputs(
        &options.verdict, &options.measuring.layer.selection, options.commands);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = gtally_compare_sides_prepare(&sides, &options);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = run_test(&options);
    gtally_verdict_release(&options.verdict);
    gtally_compare_sides_release(&sides);
    gtally_measuring_finish(&options.measuring);
    return exit_status;
}
