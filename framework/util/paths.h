/* Finding the other parts of the installation, or of the build tree, that this code belongs to. */
#ifndef GTALLY_UTIL_PATHS_H
#define GTALLY_UTIL_PATHS_H

#include <gputally/abi/status.h>
#include <stddef.h>

#define GTALLY_PLUGIN_FOLDER "lib/gputally/plugins"
#define GTALLY_SETS_FOLDER "share/gputally/sets"

/* The absolute path of `relative` under the prefix, which is two levels above the program or
 * library that holds this code. The path need not exist. The caller frees it. */
gtally_status gtally_installed_path(const char *relative, char **path, gtally_error *error);

/* Calls `visit` for each entry of `folder` that ends in `suffix` and is not hidden, in byte order,
 * until one call fails. A folder that does not exist is GTALLY_ERROR_NOT_FOUND. */
typedef gtally_status (*gtally_file_visitor)(void *user_data, const char *path,
                                             gtally_error *error);
gtally_status gtally_visit_folder(const char *folder, const char *suffix, gtally_file_visitor visit,
                                  void *user_data, gtally_error *error);

#endif
