#include "launch/trigger_files.h"

#include "records/environment.h"
#include "util/error.h"

#include <inttypes.h>

static gtally_trigger arm(const char *text, bool existed, const char *variable,
                          gtally_environment *environment)
{
    gtally_trigger trigger = {0};
    if (text && !existed && gtally_parse_trigger(text, &trigger, NULL) == GTALLY_OK)
        trigger.stale_stamp = gtally_trigger_file_stamp(&trigger);
    if (trigger.stale_stamp)
        gtally_environment_set(environment, variable, "%" PRIu64, trigger.stale_stamp);
    return trigger;
}

void gtally_trigger_files_arm(const gtally_layer_options *options, gtally_trigger_files *files,
                              gtally_environment *environment)
{
    files->start =
        arm(options->start, options->start_file_existed, GTALLY_ENV_STALE_START, environment);
    files->stop =
        arm(options->stop, options->stop_file_existed, GTALLY_ENV_STALE_STOP, environment);
}

static gtally_status check(const gtally_trigger *trigger, const char *option, gtally_error *error)
{
    if (!trigger->stale_stamp || gtally_trigger_file_stamp(trigger) != trigger->stale_stamp)
        return GTALLY_OK;
    return GTALLY_FAIL(error, GTALLY_ERROR_STATE,
                       "the trigger file of %s is left from the program's earlier run, and this "
                       "one never touched it: touch it in every run, or remove it as each begins",
                       option);
}

gtally_status gtally_trigger_files_check(const gtally_trigger_files *files, gtally_error *error)
{
    const gtally_status status = check(&files->start, "--start", error);
    return status == GTALLY_OK ? check(&files->stop, "--stop", error) : status;
}
