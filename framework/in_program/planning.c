#include "in_program/planning.h"

#include "core/context/binding.h"
#include "core/plan/plan_json.h"
#include "records/timing.h"
#include "util/error.h"
#include "util/paths.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static void note_warning(void *process, gtally_log_level level, const char *message)
{
    (void)level;
    gtally_process_note(process, GTALLY_NOTE_WARNING, "%s", message);
}

static gtally_status load_plan(const char *folder, const gtally_adapter *adapter,
                               gtally_plan **plan, gtally_error *error)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.json", folder,
             gtally_adapter_key_of(gtally_adapter_describe(adapter)).text);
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

static gtally_status make_plan(const gtally_layer_settings *settings, gtally_adapter *adapter,
                               gtally_plan **plan, gtally_error *error)
{
    gtally_definitions *definitions = NULL;
    gtally_catalog *catalog = NULL;
    gtally_status status = gtally_definitions_create(&definitions, error);
    if (status == GTALLY_OK && settings->files)
        status = load_files(definitions, settings->files, error);
    if (status == GTALLY_OK)
        status = gtally_catalog_create(adapter, definitions, &catalog, error);
    gtally_plan_params selection = settings->selection;
    if (!selection.counters && !selection.sets)
        selection.sets = GTALLY_LAYER_DEFAULT_SET;
    if (status == GTALLY_OK)
        status = gtally_plan_create(catalog, &selection, plan, error);
    gtally_catalog_destroy(catalog);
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

static gtally_status find_plan(const gtally_process *process, gtally_adapter *adapter,
                               gtally_plan **plan, gtally_error *error)
{
    const gtally_layer_settings *settings = &process->settings;
    gtally_status status = require_plugin(process->context, NULL, error);
    if (status != GTALLY_OK)
        return status;
    status =
        settings->plans ? load_plan(settings->plans, adapter, plan, error) : GTALLY_ERROR_NOT_FOUND;
    if (status == GTALLY_ERROR_NOT_FOUND)
        return make_plan(settings, adapter, plan, error);
    if (status == GTALLY_OK &&
        (status = require_plugins(process->context, *plan, error)) != GTALLY_OK) {
        gtally_plan_destroy(*plan);
        *plan = NULL;
    }
    return status;
}

gtally_status gtally_process_plan(gtally_process *process, const gtally_vulkan_adapter *vulkan,
                                  gtally_adapter **adapter, gtally_plan **plan, gtally_error *error)
{
    *adapter = NULL;
    *plan = NULL;
    const gtally_layer_settings *settings = &process->settings;
    const gtally_context_params params = {
        .struct_size = sizeof params, .log = note_warning, .log_user_data = process};
    gtally_status status =
        process->context ? GTALLY_OK : gtally_context_create(&params, &process->context, error);
    if (status == GTALLY_OK)
        status = gtally_adapter_open_vulkan(process->context, vulkan, adapter, error);
    if (status != GTALLY_OK)
        return status;

    const gtally_adapter_info *info = gtally_adapter_describe(*adapter);
    gtally_record_writer_add_driver(process->writer, info->driver_id);
    if (settings->adapter && !gtally_adapter_has_id(info, settings->adapter)) {
        gtally_process_note(process, GTALLY_NOTE_WARNING,
                            "work on %s was not measured, since the chosen adapter is %s",
                            info->name, settings->adapter);
    } else {
        status = find_plan(process, *adapter, plan, error);
    }
    if (!*plan) {
        gtally_adapter_close(*adapter);
        *adapter = NULL;
    }
    return status;
}
