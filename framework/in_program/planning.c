#include "in_program/planning.h"

#include "core/catalog/apis.h"
#include "core/plan/plan_json.h"
#include "records/timing.h"
#include "util/array.h"
#include "util/error.h"
#include "util/paths.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void note_warning(void *process, gtally_log_level level, const char *message)
{
    (void)level;
    gtally_process_note(process, GTALLY_NOTE_WARNING, "%s", message);
}

static gtally_status load_plan(const char *path, gtally_plan **plan, gtally_error *error)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return GTALLY_ERROR_NOT_FOUND;
    char *json = NULL;
    size_t capacity = 0;
    const ssize_t length = getdelim(&json, &capacity, '\0', file);
    fclose(file);
    const gtally_status status =
        length > 0 ? gtally_plan_from_json(json, (size_t)length, plan, error)
                   : GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot read the plan in %s", path);
    free(json);
    return status;
}

/* Those that the command made. */
typedef GTALLY_ARRAY(gtally_plan *) plan_list;

static gtally_status add_plan(void *list, const char *path, gtally_error *error)
{
    gtally_plan *plan = NULL;
    const gtally_status status = load_plan(path, &plan, error);
    if (status != GTALLY_OK || GTALLY_APPEND((plan_list *)list, plan))
        return status == GTALLY_ERROR_NOT_FOUND ? GTALLY_OK : status;
    gtally_plan_destroy(plan);
    return GTALLY_FAIL_MEMORY(error);
}

/* The folder may be closed to this process. */
static gtally_status load_plans(const char *folder, const char *suffix, plan_list *plans,
                                gtally_error *error)
{
    return folder && access(folder, R_OK | X_OK) == 0
               ? gtally_visit_folder(folder, suffix, add_plan, plans, error)
               : GTALLY_OK;
}

static void release_plans(plan_list *plans)
{
    for (size_t i = 0; i < plans->count; i++)
        gtally_plan_destroy(plans->items[i]);
    free(plans->items);
}

/* Leaves `*plan` NULL if the command made none. Only Vulkan describes an adapter just as the
 * command saw it. */
static gtally_status load_commands_plan(const char *folder, const gtally_api *api,
                                        const gtally_adapter_info *adapter, gtally_plan **plan,
                                        gtally_error *error)
{
    char text[PATH_MAX];
    if (!api) {
        snprintf(text, sizeof text, "%s/%s.json", folder ? folder : "",
                 gtally_adapter_key_of(adapter).text);
        const gtally_status status = folder ? load_plan(text, plan, error) : GTALLY_OK;
        return status == GTALLY_ERROR_NOT_FOUND ? GTALLY_OK : status;
    }
    plan_list plans = {0};
    snprintf(text, sizeof text, ".%s.json", api->plugin);
    const gtally_status status = load_plans(folder, text, &plans, error);
    for (size_t i = 0; !*plan && i < plans.count; i++) {
        if (gtally_same_hardware(gtally_plan_adapter(plans.items[i]), adapter)) {
            *plan = plans.items[i];
            plans.items[i] = NULL;
        }
    }
    release_plans(&plans);
    return status;
}

static gtally_status load_files(gtally_definitions *definitions, const char *files,
                                gtally_error *error)
{
    char *copy = strdup(files);
    gtally_status status = copy ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
    for (char *rest = copy, *path; status == GTALLY_OK && (path = strsep(&rest, ":"));) {
        if (*path)
            status = gtally_definitions_load(definitions, path, error);
    }
    free(copy);
    return status;
}

static gtally_status make_plan(const gtally_layer_settings *settings, const gtally_api *api,
                               gtally_adapter *adapter, gtally_plan **plan, gtally_error *error)
{
    plan_list others = {0};
    gtally_definitions *definitions = NULL;
    gtally_catalog *catalog = NULL;
    gtally_status status = gtally_definitions_create(&definitions, error);
    if (status == GTALLY_OK && settings->files)
        status = load_files(definitions, settings->files, error);
    if (status == GTALLY_OK)
        status = load_plans(settings->plans, ".json", &others, error);
    const gtally_api_choice choice = {api, settings->pause_ns != 0, others.items, others.count};
    if (status == GTALLY_OK)
        status = gtally_catalog_create_for_api(adapter, definitions, choice, &catalog, error);
    gtally_plan_params selection = settings->selection;
    if (!selection.counters && !selection.sets)
        selection.sets = GTALLY_LAYER_DEFAULT_SET;
    if (status == GTALLY_OK)
        status = gtally_plan_create(catalog, &selection, plan, error);
    gtally_catalog_destroy(catalog);
    release_plans(&others);
    gtally_definitions_destroy(definitions);
    return status;
}

static bool has_plugin(const gtally_context *context, const char *name)
{
    const gtally_plugin_listing *each;
    for (uint32_t i = 0; (each = gtally_context_plugin(context, i)); i++) {
        if (!each->problem && (!name || strcmp(each->name, name) == 0))
            return true;
    }
    return false;
}

/* With a NULL `name`, any will do. */
static gtally_status require_plugin(const gtally_context *context, const char *name,
                                    gtally_error *error)
{
    if (has_plugin(context, name))
        return GTALLY_OK;
    return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND,
                       "the process cannot load %s%s from " GTALLY_PLUGIN_FOLDER
                       "; if it is in a sandbox, share all of gputally's prefix with that",
                       name ? "the plugin " : "any plugin", name ? name : "");
}

/* The command, which made the plan, may see plugins that this process does not. */
static gtally_status require_plugins(const gtally_context *context, const gtally_plan *plan,
                                     gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    const gtally_pass *pass;
    for (uint32_t i = 0; (pass = gtally_plan_pass(plan, i)); i++) {
        for (uint32_t s = 0; status == GTALLY_OK && s < pass->sampler_count; s++) {
            const gtally_delivery delivery = pass->samplers[s].delivery;
            if (delivery != GTALLY_DELIVERY_STREAM && delivery != GTALLY_DELIVERY_FILE)
                status = require_plugin(context, pass->samplers[s].plugin, error);
        }
    }
    return status;
}

/* The command plans only for the chosen adapter, whose id another API may not know.
 * GTALLY_ERROR_STATE, with a note, for one that was not chosen. */
static gtally_status find_plan(gtally_process *process, const gtally_api *api,
                               gtally_adapter *adapter, gtally_plan **plan, gtally_error *error)
{
    const gtally_layer_settings *settings = &process->settings;
    const gtally_adapter_info *info = gtally_adapter_describe(adapter);
    gtally_status status = load_commands_plan(settings->plans, api, info, plan, error);
    if (status != GTALLY_OK)
        return status;
    if (settings->adapter && !gtally_adapter_has_id(info, settings->adapter) &&
        !gtally_adapter_has_id(gtally_plan_adapter(*plan), settings->adapter)) {
        gtally_process_note(process, GTALLY_NOTE_WARNING,
                            "work on %s was not measured, since the chosen adapter is %s",
                            info->name, settings->adapter);
        return GTALLY_ERROR_STATE;
    }
    status = require_plugin(process->context, NULL, error);
    if (status != GTALLY_OK)
        return status;
    return *plan ? require_plugins(process->context, *plan, error)
                 : make_plan(settings, api, adapter, plan, error);
}

static gtally_status plan_or_close(gtally_process *process, const gtally_api *api,
                                   gtally_adapter **adapter, gtally_plan **plan,
                                   gtally_error *error)
{
    const gtally_status status = find_plan(process, api, *adapter, plan, error);
    if (status == GTALLY_OK)
        return GTALLY_OK;
    gtally_plan_destroy(*plan);
    gtally_adapter_close(*adapter);
    *plan = NULL;
    *adapter = NULL;
    return status == GTALLY_ERROR_STATE ? GTALLY_OK : status;
}

static gtally_status load_plugins(gtally_process *process, gtally_error *error)
{
    const gtally_context_params params = {
        .struct_size = sizeof params, .log = note_warning, .log_user_data = process};
    return process->context ? GTALLY_OK : gtally_context_create(&params, &process->context, error);
}

gtally_status gtally_process_plan(gtally_process *process, const gtally_vulkan_adapter *vulkan,
                                  gtally_adapter **adapter, gtally_plan **plan, gtally_error *error)
{
    *adapter = NULL;
    *plan = NULL;
    gtally_status status = load_plugins(process, error);
    if (status == GTALLY_OK)
        status = gtally_adapter_open_vulkan(process->context, vulkan, adapter, error);
    if (status != GTALLY_OK)
        return status;
    gtally_record_writer_add_drivers(
        process->writer, gtally_driver_bit(gtally_adapter_describe(*adapter)->driver_id));
    return plan_or_close(process, NULL, adapter, plan, error);
}

gtally_status gtally_process_plan_events(gtally_process *process, const char *plugin,
                                         const gtally_adapter_info *described,
                                         gtally_adapter **adapter, gtally_plan **plan,
                                         gtally_error *error)
{
    *adapter = NULL;
    *plan = NULL;
    gtally_status status = load_plugins(process, error);
    if (status != GTALLY_OK)
        return status;
    const gtally_api *api;
    for (uint32_t i = 0; (api = gtally_context_api(process->context, i)); i++) {
        if (strcmp(api->plugin, plugin) == 0)
            break;
    }
    if (!api)
        return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND,
                           "the process has no plugin %s with " GTALLY_EXT_EVENTS
                           ", in " GTALLY_PLUGIN_FOLDER " or GPUTALLY_PLUGIN_PATH; let the program "
                           "see both as the command does",
                           plugin);
    status = gtally_adapter_open_described(process->context, described, adapter, error);
    return status == GTALLY_OK ? plan_or_close(process, api, adapter, plan, error) : status;
}
