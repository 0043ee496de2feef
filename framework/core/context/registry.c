#include "core/context/registry.h"

#include "core/context/binding.h"
#include "core/context/checks.h"
#include "core/context/context_state.h"
#include "core/context/timed_call.h"
#include "util/error.h"
#include "util/paths.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>

static gtally_status open_library(gtally_loaded_plugin *loaded, gtally_error *problem)
{
    const gtally_status status = gtally_check_plugin_file(loaded->listing.path, problem);
    if (status != GTALLY_OK)
        return status;
    loaded->library = dlopen(loaded->listing.path, RTLD_NOW | RTLD_LOCAL);
    if (!loaded->library)
        return GTALLY_FAIL(problem, GTALLY_ERROR_INPUT,
                           "cannot be loaded (%s); install what it needs, or rebuild it",
                           dlerror());
    loaded->plugin = dlsym(loaded->library, GTALLY_PLUGIN_SYMBOL);
    if (!loaded->plugin)
        return GTALLY_FAIL(problem, GTALLY_ERROR_INPUT,
                           "does not export " GTALLY_PLUGIN_SYMBOL
                           "; export it, or remove the file if it is not a plugin");
    return gtally_check_plugin_entry(loaded->plugin, problem);
}

static gtally_status check_unique(const gtally_registry *registry, const char *name,
                                  gtally_error *problem)
{
    for (size_t i = 0; i < registry->plugins.count; i++) {
        const gtally_plugin_listing *other = &registry->plugins.items[i].listing;
        if (!other->problem && strcmp(other->name, name) == 0)
            return GTALLY_FAIL(problem, GTALLY_ERROR_INPUT,
                               "has the same name as %s, which is used instead; remove one of them",
                               other->path);
    }
    return GTALLY_OK;
}

static gtally_status start_plugin(gtally_context *context, gtally_loaded_plugin *loaded,
                                  gtally_error *problem)
{
    gtally_status status = open_library(loaded, problem);
    if (status != GTALLY_OK)
        return status;
    const gtally_plugin *plugin = loaded->plugin;
    gtally_arena *arena = &context->registry.arena;
    loaded->listing.name = gtally_arena_text(arena, plugin->name);
    loaded->listing.version = gtally_arena_text(arena, plugin->version);
    loaded->listing.description =
        gtally_arena_text(arena, plugin->description ? plugin->description : "");
    status = gtally_check_plugin_extensions(plugin, problem);
    if (status == GTALLY_OK)
        status = check_unique(&context->registry, plugin->name, problem);
    if (status != GTALLY_OK)
        return status;
    loaded->adapters = plugin->extension(GTALLY_EXT_ADAPTERS);
    const gtally_ext_events *events = plugin->extension(GTALLY_EXT_EVENTS);
    if (events)
        loaded->api = (gtally_api){events->api, plugin->name, loaded->listing.path, events};
    gtally_plugin_call call = {GTALLY_PLUGIN_CREATE,
                               .problem = {"failed to start, and gave no reason; tell its author"}};
    status = gtally_call_plugin(context, loaded, &call);
    *problem = call.problem;
    return status;
}

static bool is_listed(const gtally_registry *registry, const char *path)
{
    for (size_t i = 0; i < registry->plugins.count; i++)
        if (strcmp(registry->plugins.items[i].listing.path, path) == 0)
            return true;
    return false;
}

static gtally_status load_file(void *user_data, const char *path, gtally_error *error)
{
    gtally_context *context = user_data;
    gtally_registry *registry = &context->registry;
    char real_path[PATH_MAX];
    if (realpath(path, real_path))
        path = real_path;
    if (is_listed(registry, path))
        return GTALLY_OK;
    gtally_loaded_plugin loaded = {
        .listing = {.struct_size = sizeof loaded.listing,
                    .name = gtally_arena_text(&registry->arena, strrchr(path, '/') + 1),
                    .version = "",
                    .description = "",
                    .path = gtally_arena_text(&registry->arena, path)}};
    if (registry->arena.failed || !GTALLY_RESERVE(&registry->plugins, 1))
        return GTALLY_FAIL_MEMORY(error);

    gtally_error problem;
    if (start_plugin(context, &loaded, &problem) != GTALLY_OK) {
        if (!loaded.is_abandoned)
            gtally_log(context, GTALLY_LOG_WARNING, "skipped the plugin %s: %s", path,
                       problem.message);
        if (loaded.library && !loaded.is_abandoned)
            dlclose(loaded.library);
        loaded =
            (gtally_loaded_plugin){.listing = loaded.listing, .is_abandoned = loaded.is_abandoned};
        loaded.listing.problem = gtally_arena_text(&registry->arena, problem.message);
    }
    registry->plugins.items[registry->plugins.count++] = loaded;
    return registry->arena.failed ? GTALLY_FAIL_MEMORY(error) : GTALLY_OK;
}

static gtally_status load_folder(gtally_context *context, const char *folder, gtally_error *error)
{
    if (folder[0] != '/') {
        gtally_log(context, GTALLY_LOG_WARNING,
                   "ignored the plugin folder '%s': give it as an absolute path", folder);
        return GTALLY_OK;
    }
    gtally_error problem;
    const gtally_status status = gtally_visit_folder(folder, ".so", load_file, context, &problem);
    if (status == GTALLY_ERROR_MEMORY)
        return GTALLY_FAIL_MEMORY(error);
    if (status != GTALLY_OK)
        gtally_log(context, GTALLY_LOG_WARNING, "ignored a plugin folder: %s", problem.message);
    return GTALLY_OK;
}

static gtally_status load_folders(gtally_context *context, const char *list, gtally_error *error)
{
    if (!list)
        return GTALLY_OK;
    char *copy = gtally_arena_text(&context->registry.arena, list);
    if (!copy)
        return GTALLY_FAIL_MEMORY(error);
    gtally_status status = GTALLY_OK;
    char *rest = NULL;
    for (const char *folder = strtok_r(copy, ":", &rest); folder && status == GTALLY_OK;
         folder = strtok_r(NULL, ":", &rest))
        status = load_folder(context, folder, error);
    return status;
}

static gtally_status add_built_in(gtally_context *context, const gtally_plugin *plugin,
                                  gtally_error *error)
{
    if (check_unique(&context->registry, plugin->name, NULL) != GTALLY_OK)
        return GTALLY_OK;
    if (!GTALLY_RESERVE(&context->registry.plugins, 1))
        return GTALLY_FAIL_MEMORY(error);
    gtally_loaded_plugin loaded = {.listing = {.struct_size = sizeof loaded.listing,
                                               .name = plugin->name,
                                               .version = plugin->version,
                                               .description = plugin->description,
                                               .path = ""},
                                   .plugin = plugin,
                                   .adapters = plugin->extension(GTALLY_EXT_ADAPTERS)};
    gtally_error problem = {""};
    const gtally_status status = plugin->create(&context->host, &loaded.instance, &problem);
    if (status != GTALLY_OK)
        return GTALLY_FAIL(error, status, "plugin %s: %s", plugin->name, problem.message);
    context->registry.plugins.items[context->registry.plugins.count++] = loaded;
    return GTALLY_OK;
}

static gtally_status load_built_in(gtally_context *context, const gtally_built_in_plugins *built_in,
                                   gtally_error *error)
{
    gtally_status status =
        built_in->folder ? load_folder(context, built_in->folder, error) : GTALLY_OK;
    for (size_t i = 0; status == GTALLY_OK && built_in->plugins[i]; i++)
        status = add_built_in(context, built_in->plugins[i], error);
    return status;
}

gtally_status gtally_registry_load(gtally_context *context, const char *first_folders,
                                   const gtally_built_in_plugins *built_in, gtally_error *error)
{
    char *own_folder = NULL;
    gtally_status status = load_folders(context, first_folders, error);
    if (status == GTALLY_OK)
        status = load_folders(context, secure_getenv("GPUTALLY_PLUGIN_PATH"), error);
    if (status == GTALLY_OK && built_in)
        return load_built_in(context, built_in, error);
    if (status == GTALLY_OK)
        status = gtally_installed_path(GTALLY_PLUGIN_FOLDER, &own_folder, error);
    if (status == GTALLY_OK)
        status = load_folder(context, own_folder, error);
    free(own_folder);
    return status;
}

bool gtally_registry_release(gtally_context *context)
{
    gtally_registry *registry = &context->registry;
    bool is_whole = true;
    for (size_t i = registry->plugins.count; i-- > 0;) {
        const gtally_loaded_plugin *loaded = &registry->plugins.items[i];
        if (loaded->plugin && !loaded->is_abandoned)
            gtally_call_plugin(context, loaded,
                               &(gtally_plugin_call){.function = GTALLY_PLUGIN_DESTROY});
        is_whole &= !loaded->is_abandoned;
        if (loaded->library && !loaded->is_abandoned)
            dlclose(loaded->library);
    }
    free(registry->plugins.items);
    gtally_arena_release(&registry->arena);
    return is_whole;
}

const gtally_api *gtally_context_api(const gtally_context *context, uint32_t index)
{
    for (size_t i = 0; i < context->registry.plugins.count; i++) {
        const gtally_api *api = &context->registry.plugins.items[i].api;
        if (api->events && index-- == 0)
            return api;
    }
    return NULL;
}
