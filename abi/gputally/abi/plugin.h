/* The entry point of a plugin.
 *
 * A plugin is a shared object that exports one symbol, `gtally_plugin_entry`. All that it can do is
 * in extensions, fetched by name and revision: adapters.h, counters.h, range.h, stream.h, power.h,
 * trace.h, shader.h, experiments.h, events.h. With the last it also exports its API's entry points.
 * helpers.h has optional inline helpers.
 *
 * Rules for the whole ABI:
 *  - A struct that starts with `struct_size` has it set to its sizeof by whoever fills it in.
 *    No struct changes once released: a change is a new extension or a new revision.
 *  - Whoever allocates frees. Strings are UTF-8. Function pointers are required unless marked
 *    optional.
 *  - A plugin never prints, exits or aborts, and never links the Vulkan loader. */
#ifndef GPUTALLY_ABI_PLUGIN_H
#define GPUTALLY_ABI_PLUGIN_H

#include <gputally/abi/status.h>

GTALLY_BEGIN_DECLS

#define GTALLY_ABI_VERSION 1
#define GTALLY_PLUGIN_SYMBOL "gtally_plugin_entry"

typedef uint32_t gtally_log_level;
enum { GTALLY_LOG_ERROR = 1, GTALLY_LOG_WARNING = 2, GTALLY_LOG_INFO = 3, GTALLY_LOG_DEBUG = 4 };

/* What the host offers. It outlives the plugin instance, and any thread may call it. */
typedef struct gtally_host {
    uint32_t struct_size;
    uint32_t abi_version;
    /* Errors and warnings raised while measuring become notes of the run. */
    void (*log)(const struct gtally_host *host, gtally_log_level level, const char *message);
    /* NULL when the host has no extension of that id. */
    const void *(*extension)(const struct gtally_host *host, const char *id);
} gtally_host;

/* The plugin's own state for one host. The plugin defines the struct. */
typedef struct gtally_plugin_instance gtally_plugin_instance;

typedef struct gtally_plugin {
    uint32_t struct_size;
    uint32_t abi_version; /* GTALLY_ABI_VERSION; a host skips a plugin that is newer than itself */
    const char *name;     /* unique: lower-case letters, digits and '-' */
    const char *version;
    const char *description;
    /* One process may hold several instances at once, such as the layer's and the program's, so
     * keep no state in globals. It runs in every measured program: leave slow work until a source
     * needs it. A plugin that fails here stays listed, with the message. */
    gtally_status (*create)(const gtally_host *host, gtally_plugin_instance **instance,
                            gtally_error *error);
    /* Called after everything made from the instance is gone. */
    void (*destroy)(gtally_plugin_instance *instance);
    /* The static function table of an extension, or NULL. Any thread. */
    const void *(*extension)(const char *id);
} gtally_plugin;

GTALLY_EXPORT extern const gtally_plugin gtally_plugin_entry;

GTALLY_END_DECLS

#endif
