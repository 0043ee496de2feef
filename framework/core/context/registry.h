/* Finding, loading and unloading a context's plugins. */
#ifndef GTALLY_CORE_CONTEXT_REGISTRY_H
#define GTALLY_CORE_CONTEXT_REGISTRY_H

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
} gtally_loaded_plugin;

typedef struct gtally_registry {
    GTALLY_ARRAY(gtally_loaded_plugin) plugins; /* in the order of the search */
    gtally_arena arena;
} gtally_registry;

/* Fills the context's registry. `first_folders` may be NULL. */
gtally_status gtally_registry_load(gtally_context *context, const char *first_folders,
                                   gtally_error *error);
void gtally_registry_release(gtally_registry *registry);

#endif
