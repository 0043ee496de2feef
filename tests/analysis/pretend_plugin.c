/* A third party's plugin for any adapter. Its one power state is the file that PRETEND_POWER_FILE
 * names, which exists while the state is held. It has an experiment of each kind. */
#include <gputally/abi/experiments.h>
#include <gputally/abi/helpers.h>
#include <gputally/abi/power.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char token;

static gtally_status create(const gtally_host *host, gtally_plugin_instance **instance,
                            gtally_error *error)
{
    (void)host, (void)error;
    *instance = (gtally_plugin_instance *)&token;
    return GTALLY_OK;
}

static void destroy(gtally_plugin_instance *instance)
{
    (void)instance;
}

static gtally_status attach(gtally_plugin_instance *instance, const gtally_adapter_info *adapter,
                            const gtally_vulkan_adapter *vulkan, gtally_source **source,
                            gtally_error *error)
{
    (void)instance, (void)adapter, (void)vulkan, (void)error;
    *source = (gtally_source *)&token;
    return GTALLY_OK;
}

static void detach(gtally_source *source)
{
    (void)source;
}

static const gtally_source_info *describe(gtally_source *source)
{
    (void)source;
    static const gtally_source_info info = {.struct_size = sizeof info, .route = "pretending"};
    return &info;
}

static const gtally_power_state *state(gtally_source *source, uint32_t index)
{
    (void)source;
    static const gtally_power_state stable = {sizeof stable, "stable", "A file exists"};
    return index == 0 ? &stable : NULL;
}

static gtally_status hold(gtally_source *source, uint32_t index, gtally_power_hold **held,
                          gtally_error *error)
{
    (void)source, (void)index;
    char *path = getenv("PRETEND_POWER_FILE");
    FILE *file = path ? fopen(path, "we") : NULL;
    if (!file)
        return GTALLY_FAIL(error, GTALLY_ERROR_PERMISSION, "cannot write PRETEND_POWER_FILE");
    fclose(file);
    *held = (gtally_power_hold *)path;
    return GTALLY_OK;
}

static void release(gtally_power_hold *held)
{
    remove((const char *)held);
}

static const char *const *environment(gtally_power_hold *held)
{
    (void)held;
    static const char *const entries[] = {"PRETEND_STATE=stable", NULL};
    return entries;
}

static const gtally_experiment_info *experiment(gtally_source *source, uint32_t index)
{
    (void)source;
    static const char *const switches[] = {"PRETEND_NO_CACHES=7", NULL};
    static const gtally_experiment_info all[] = {
        {.struct_size = sizeof *all,
         .name = "no-caches",
         .description = "Set a switch",
         .environment = switches},
        {.struct_size = sizeof *all,
         .name = "corners",
         .description = "Vertices for each primitive",
         .numerator = "input.vertices",
         .denominator = "input.primitives"},
    };
    return index < GTALLY_COUNT_OF(all) ? &all[index] : NULL;
}

static const void *extension(const char *id)
{
    static const gtally_ext_adapters adapters = {
        .struct_size = sizeof adapters, .attach = attach, .detach = detach, .describe = describe};
    static const gtally_ext_power power = {sizeof power, state, hold, release, environment};
    static const gtally_ext_experiments experiments = {sizeof experiments, experiment};
    if (strcmp(id, GTALLY_EXT_EXPERIMENTS) == 0)
        return &experiments;
    if (strcmp(id, GTALLY_EXT_ADAPTERS) == 0)
        return &adapters;
    return strcmp(id, GTALLY_EXT_POWER) == 0 ? &power : NULL;
}

const gtally_plugin gtally_plugin_entry = {
    .struct_size = sizeof gtally_plugin_entry,
    .abi_version = GTALLY_ABI_VERSION,
    .name = "pretend",
    .version = "1",
    .description = "For the tests of analyses",
    .create = create,
    .destroy = destroy,
    .extension = extension,
};
