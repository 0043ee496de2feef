#include "launch/layer_setup.h"

#include "records/environment.h"
#include "records/settings.h"
#include "util/error.h"
#include "util/paths.h"

#include <errno.h>
#include <gputally/abi/events.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_DATA_FOLDERS "/usr/local/share:/usr/share"

const char *const gtally_layer_variables[] = {
    GTALLY_ENV_ENABLE,
    GTALLY_ENV_DISABLE,
    GTALLY_ENV_WATCHED,
    GTALLY_ENV_OUTPUT,
    GTALLY_ENV_PLANS,
    GTALLY_ENV_COUNTERS,
    GTALLY_ENV_SETS,
    GTALLY_ENV_FILES,
    GTALLY_ENV_ALLOW_INFLATED,
    GTALLY_ENV_PASS,
    GTALLY_ENV_PASS_SIZE,
    GTALLY_ENV_SAMPLE,
    GTALLY_ENV_ISOLATE,
    GTALLY_ENV_ADAPTER,
    GTALLY_ENV_FRAMES,
    GTALLY_ENV_DURATION,
    GTALLY_ENV_START,
    GTALLY_ENV_STOP,
    GTALLY_ENV_STALE_START,
    GTALLY_ENV_STALE_STOP,
    GTALLY_ENV_REPLAY,
    GTALLY_ENV_SHADERS,
    GTALLY_ENV_DETAILS,
    GTALLY_ENV_PIPELINE,
    GTALLY_ENV_FRAME_EVERY,
    GTALLY_ENV_FRAME_LABEL,
    GTALLY_ENV_SUBMITS,
    GTALLY_EVENT_SINK_VARIABLE,
    NULL,
};

const char *const gtally_loader_variables[] = {GTALLY_DATA_FOLDERS, GTALLY_ADDED_IMPLICIT_FOLDERS,
                                               GTALLY_IMPLICIT_FOLDERS, GTALLY_FORCED_LAYERS, NULL};

static gtally_status check_memory(const gtally_environment *environment, gtally_error *error)
{
    return environment->out_of_memory ? GTALLY_FAIL_MEMORY(error) : GTALLY_OK;
}

static void set_if_given(gtally_environment *environment, const char *name, const char *value)
{
    if (value)
        gtally_environment_set(environment, name, "%s", value);
}

/* Sets `name` to `prefix` and then `path`, made absolute: the program may change its folder. */
static gtally_status set_path(gtally_environment *environment, const char *name, const char *prefix,
                              const char *separator, const char *path, gtally_error *error)
{
    char here[PATH_MAX] = "";
    if (path[0] != '/' && !getcwd(here, sizeof here))
        return GTALLY_FAIL(error, GTALLY_ERROR_IO,
                           "cannot find the current folder (%s): give %s as an absolute path",
                           strerror(errno), path);
    gtally_environment_set(environment, name, "%s%s%s%s%s", prefix, separator, here,
                           here[0] ? "/" : "", path);
    return GTALLY_OK;
}

static gtally_status set_trigger(gtally_environment *environment, const char *name,
                                 const char *text, gtally_error *error)
{
    gtally_trigger trigger = {0};
    const gtally_status status = text ? gtally_parse_trigger(text, &trigger, error) : GTALLY_OK;
    if (status == GTALLY_OK && trigger.type == GTALLY_TRIGGER_FILE)
        return set_path(environment, name, "file", ":", trigger.text, error);
    set_if_given(environment, name, text);
    return status;
}

static gtally_status set_selection(const gtally_layer_options *options,
                                   gtally_environment *environment, gtally_error *error)
{
    const gtally_plan_params *selection = &options->selection;
    set_if_given(environment, GTALLY_ENV_COUNTERS, selection->counters);
    set_if_given(environment, GTALLY_ENV_SETS, selection->sets);
    if (selection->flags & GTALLY_PLAN_ALLOW_INFLATED)
        set_if_given(environment, GTALLY_ENV_ALLOW_INFLATED, "1");
    if (selection->max_raw_per_pass)
        gtally_environment_set(environment, GTALLY_ENV_PASS_SIZE, "%u",
                               selection->max_raw_per_pass);

    gtally_status status = GTALLY_OK;
    for (size_t i = 0; status == GTALLY_OK && i < options->file_count; i++) {
        const char *earlier = gtally_environment_get(environment, GTALLY_ENV_FILES);
        status = set_path(environment, GTALLY_ENV_FILES, earlier ? earlier : "", earlier ? ":" : "",
                          options->files[i], error);
    }
    return status;
}

static gtally_status check_manifests(const char *manifests, gtally_error *error)
{
    if (access(manifests, R_OK) != 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO,
                           "cannot read the layer's manifest in %s: %s; install gputally again",
                           manifests, strerror(errno));
    if (strchr(manifests, ':'))
        return GTALLY_FAIL(
            error, GTALLY_ERROR_UNSUPPORTED,
            "the Vulkan loader cannot search %s: move gputally to a path with no ':'", manifests);
    return GTALLY_OK;
}

gtally_status gtally_layers_show(gtally_environment *environment, gtally_layer_kind kind,
                                 gtally_error *error)
{
    static const struct {
        const char *folder, *only, *added;
    } kinds[] = {
        [GTALLY_IMPLICIT_LAYERS] = {"implicit_layer.d", GTALLY_IMPLICIT_FOLDERS,
                                    GTALLY_ADDED_IMPLICIT_FOLDERS},
        [GTALLY_EXPLICIT_LAYERS] = {"explicit_layer.d", GTALLY_EXPLICIT_FOLDERS,
                                    GTALLY_ADDED_EXPLICIT_FOLDERS},
    };
    char *folder = NULL;
    const gtally_status status = gtally_installed_path("share/gputally", &folder, error);
    if (status != GTALLY_OK)
        return status;
    char manifests[PATH_MAX];
    snprintf(manifests, sizeof manifests, "%s/vulkan/%s", folder, kinds[kind].folder);
    const char *others = gtally_environment_get(environment, GTALLY_DATA_FOLDERS);
    if (!others || !*others)
        gtally_environment_set(environment, GTALLY_DATA_FOLDERS, DEFAULT_DATA_FOLDERS);
    gtally_environment_prepend(environment, GTALLY_DATA_FOLDERS, folder, ':');
    const bool has_own = gtally_environment_get(environment, kinds[kind].only);
    gtally_environment_prepend(environment, has_own ? kinds[kind].only : kinds[kind].added,
                               manifests, ':');
    free(folder);
    return check_manifests(manifests, error);
}

gtally_status gtally_layer_enable(const gtally_layer_options *options,
                                  gtally_environment *environment, gtally_error *error)
{
    for (const char *const *name = gtally_layer_variables; *name; name++)
        gtally_environment_unset(environment, *name);
    set_if_given(environment, GTALLY_ENV_ENABLE, GTALLY_ENABLE_OWN);
    set_if_given(environment, GTALLY_ENV_SAMPLE, gtally_sampling_name(options->sampling));
    set_if_given(environment, GTALLY_ENV_SHADERS, options->without_shaders ? "0" : NULL);
    set_if_given(environment, GTALLY_ENV_DETAILS, options->with_details ? "1" : NULL);
    if (options->pause_ns)
        gtally_environment_set(environment, GTALLY_ENV_ISOLATE, "%" PRIu64 "ns", options->pause_ns);
    set_if_given(environment, GTALLY_ENV_ADAPTER, options->adapter);
    set_if_given(environment, GTALLY_ENV_PIPELINE, options->pipeline);
    if (options->frame_every)
        gtally_environment_set(environment, GTALLY_ENV_FRAME_EVERY, "%u", options->frame_every);
    set_if_given(environment, GTALLY_ENV_FRAME_LABEL, options->frame_label);
    set_if_given(environment, GTALLY_ENV_FRAMES, options->frames);
    set_if_given(environment, GTALLY_ENV_SUBMITS, options->submits);
    set_if_given(environment, GTALLY_ENV_DURATION, options->duration);

    /* As an implicit layer ours sits above those that the user names, so that validation checks
     * us. The pattern takes in the 32-bit one. */
    gtally_environment_prepend(environment, GTALLY_FORCED_LAYERS, GTALLY_OWN_LAYER "*", ',');
    gtally_status status = gtally_layers_show(environment, GTALLY_IMPLICIT_LAYERS, error);
    if (status == GTALLY_OK)
        status = set_trigger(environment, GTALLY_ENV_START, options->start, error);
    if (status == GTALLY_OK)
        status = set_trigger(environment, GTALLY_ENV_STOP, options->stop, error);
    if (status == GTALLY_OK)
        status = set_selection(options, environment, error);
    return status == GTALLY_OK ? check_memory(environment, error) : status;
}

gtally_status gtally_layer_direct(const gtally_layer_options *options, uint32_t pass,
                                  const char *records_folder, gtally_environment *environment,
                                  gtally_error *error)
{
    if (options->rotate)
        set_if_given(environment, GTALLY_ENV_PASS, "rotate");
    else
        gtally_environment_set(environment, GTALLY_ENV_PASS, "%u", pass);
    const gtally_status status =
        set_path(environment, GTALLY_ENV_OUTPUT, "", "", records_folder, error);
    return status == GTALLY_OK ? check_memory(environment, error) : status;
}
