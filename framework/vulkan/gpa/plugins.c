#include "vulkan/gpa/plugins.h"

#include "core/context/registry.h"
#include "util/paths.h"
#include "vulkan/gpa/aliases.h"

#include <stdlib.h>
#include <string.h>

/* The build renames each plugin's entry, and lists them in GPA_PLUGINS. */
#define X(name) extern const gtally_plugin gpa_plugin_##name;
GPA_PLUGINS
#undef X

gtally_status gpa_create_host(const gtally_context_params *params, gtally_context **host,
                              gtally_error *error)
{
#define X(name) &gpa_plugin_##name,
    static const gtally_plugin *const plugins[] = {GPA_PLUGINS & gpa_aliases_plugin, NULL};
#undef X
    /* In an installation, the file is in lib/gputally/gpa, one level deeper than other libraries.
     */
    static const char ending[] = "/" GTALLY_PLUGIN_FOLDER;
    char *folder = NULL;
    gtally_installed_path("plugins", &folder, NULL);
    const size_t length = folder ? strlen(folder) : 0;
    const bool is_installed =
        length >= strlen(ending) && strcmp(folder + length - strlen(ending), ending) == 0;
    const gtally_built_in_plugins built_in = {is_installed ? folder : NULL, plugins};
    const gtally_status status = gtally_context_create_with(params, &built_in, host, error);
    free(folder);
    return status;
}
