#include "plugin_check/plugin_check.h"

#include "plugin_check/supervisor.h"
#include "util/scratch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct finding_listener {
    gtally_finding_callback report;
    void *user_data;
} finding_listener;

static void report_ended(void *user_data, gtally_check_message *message)
{
    const finding_listener *self = user_data;
    if (message->kind == GTALLY_CHECK_ENDED)
        self->report(self->user_data, &message->finding);
}

static gtally_status run_child(const gtally_supervisor *supervisor, const char *path,
                               char *const *program, const char *folder, uint32_t timeout_s,
                               gtally_error *error)
{
    char link[PATH_MAX + 16];
    snprintf(link, sizeof link, "%s/plugin.so", folder);
    if (symlink(path, link) != 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot prepare the check: %s", strerror(errno));
    char timeout[16];
    snprintf(timeout, sizeof timeout, "%u", timeout_s);
    const char *const options[] = {NULL,        "plugin-check", "--child", folder,
                                   "--timeout", timeout,        "--",      path};
    const char **words = gtally_join_words(options, GTALLY_COUNT_OF(options), program);
    if (!words)
        return GTALLY_FAIL_MEMORY(error);
    gtally_environment environment = {0};
    gtally_environment_copy(&environment, gtally_launcher_environment(supervisor->launcher));
    gtally_environment_unset(&environment, "GPUTALLY_PLUGIN_PATH");
    gtally_environment_set(&environment, "TMPDIR", "%s", folder);
    const gtally_status status =
        gtally_supervise(supervisor, "bin/gputally", words, &environment, error);
    gtally_environment_release(&environment);
    free(words);
    return status;
}

gtally_status gtally_plugin_check(gtally_launcher *launcher, const char *path, char *const *program,
                                  uint32_t timeout_s, gtally_finding_callback report,
                                  void *user_data, gtally_error *error)
{
    char real_path[PATH_MAX];
    if (!realpath(path, real_path))
        return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND, "cannot open %s: %s", path,
                           strerror(errno));
    /* A check that runs programs keeps the limit itself, and says which of them hung. */
    const gtally_supervisor supervisor = {launcher,
                                          (timeout_s + 2) * GTALLY_NS_PER_S,
                                          report_ended,
                                          &(finding_listener){report, user_data},
                                          {.subject = "plugin", .check = "loading"}};
    gtally_scratch scratch = {""};
    gtally_status status = gtally_scratch_create(&scratch, error);
    if (status == GTALLY_OK)
        status = run_child(&supervisor, real_path, program, scratch.path, timeout_s, error);
    gtally_scratch_remove(&scratch);
    return status;
}
