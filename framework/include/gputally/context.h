/* The context: loaded plugins and the log. Everything else is made from one, and must be destroyed
 * before it.
 *
 * Throughout the host API: a zeroed parameter struct with its `struct_size` set, or NULL, means
 * defaults; a destroy call accepts NULL; `error` may be NULL; and an object is for one thread at a
 * time unless its header says otherwise. */
#ifndef GPUTALLY_CONTEXT_H
#define GPUTALLY_CONTEXT_H

#include <gputally/abi/adapters.h>
#include <gputally/abi/value.h>

GTALLY_BEGIN_DECLS

typedef struct gtally_context gtally_context;

/* May be called from any thread. `message` lasts only for the call. */
typedef void (*gtally_log_callback)(void *user_data, gtally_log_level level, const char *message);

typedef struct gtally_context_params {
    uint32_t struct_size;
    gtally_log_level log_level; /* the most detailed level wanted; 0: warnings */
    gtally_log_callback log;
    void *log_user_data;
    /* Absolute folders of plugins, separated by ':'. They are searched first, then those in
     * GPUTALLY_PLUGIN_PATH, then the one beside the library. */
    const char *plugin_path;
} gtally_context_params;

/* A plugin that cannot be loaded is no failure: it is listed with its problem. */
GTALLY_EXPORT gtally_status gtally_context_create(const gtally_context_params *params,
                                                  gtally_context **context, gtally_error *error);
GTALLY_EXPORT void gtally_context_destroy(gtally_context *context);

typedef struct gtally_plugin_listing {
    uint32_t struct_size;
    const char *name; /* the file's name if the plugin could not say */
    const char *version;
    const char *description;
    const char *path;
    const char *problem; /* NULL if it works; otherwise the cause and the remedy */
} gtally_plugin_listing;

/* Both give NULL past the last one. Results live as long as the context. */
GTALLY_EXPORT const gtally_plugin_listing *gtally_context_plugin(const gtally_context *context,
                                                                 uint32_t index);
GTALLY_EXPORT const gtally_target_info *gtally_context_target(const gtally_context *context,
                                                              uint32_t index);

/* Static strings, never NULL, from any thread. A name is one word for scripts ("not_applicable");
 * a text is a phrase for people. `gtally_quality_name` takes one flag. */
GTALLY_EXPORT const char *gtally_version(void);
GTALLY_EXPORT const char *gtally_status_name(gtally_status status);
GTALLY_EXPORT const char *gtally_missing_name(gtally_missing reason);
GTALLY_EXPORT const char *gtally_missing_text(gtally_missing reason);
GTALLY_EXPORT const char *gtally_quality_name(gtally_quality flag);

GTALLY_END_DECLS

#endif
