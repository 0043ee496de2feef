/* Finding, loading and unloading a context's plugins. */
#ifndef GTALLY_CORE_CONTEXT_REGISTRY_H
#define GTALLY_CORE_CONTEXT_REGISTRY_H

#include "core/context/binding.h"
#include "util/arena.h"
#include "util/array.h"

#include <gputally/context.h>

/* Only `listing` is set for one that has a problem. */
typedef struct gtally_loaded_plugin {
    gtally_plugin_listing listing;
    void *library;
    const gtally_plugin *plugin;
    const gtally_ext_adapters *adapters;
    gtally_plugin_instance *instance;
    gtally_api api;    /* zeroed unless it brings events */
    bool is_abandoned; /* see gtally_binding_abandon */
} gtally_loaded_plugin;

/* What a library that works outside an installation has in place of the installation's plugins. */
typedef struct gtally_built_in_plugins {
    const char *folder; /* may be NULL; a plugin in it replaces the one of its name below */
    const gtally_plugin *const *plugins; /* up to NULL */
} gtally_built_in_plugins;

typedef struct gtally_registry {
    GTALLY_ARRAY(gtally_loaded_plugin) plugins; /* in the order of the search */
    gtally_arena arena;
} gtally_registry;

/* As gtally_context_create, which passes NULL for `built_in`. */
gtally_status gtally_context_create_with(const gtally_context_params *params,
                                         const gtally_built_in_plugins *built_in,
                                         gtally_context **context, gtally_error *error);

/* Fills the context's registry. `first_folders` and `built_in` may be NULL. */
gtally_status gtally_registry_load(gtally_context *context, const char *first_folders,
                                   const gtally_built_in_plugins *built_in, gtally_error *error);

/* False if an abandoned plugin stays, and with it its need of the context. */
bool gtally_registry_release(gtally_context *context);

#endif
