/* The conformance suite for plugins. It runs in a child process, so a plugin that crashes, exits or
 * hangs is a finding like any other. */
#ifndef GTALLY_PLUGIN_CHECK_PLUGIN_CHECK_H
#define GTALLY_PLUGIN_CHECK_PLUGIN_CHECK_H

#include "launch/launcher.h"
#include "util/finding.h"

/* `program` has the words of one that uses the plugin's API, or only the NULL that ends them.
 * `timeout_s` is for each check. It ends early once the launcher has been interrupted. */
gtally_status gtally_plugin_check(gtally_launcher *launcher, const char *path, char *const *program,
                                  uint32_t timeout_s, gtally_finding_callback report,
                                  void *user_data, gtally_error *error);

/* The child's side, which is `gputally plugin-check --child FOLDER`. The folder holds only a link
 * to the plugin. It exits without running the plugin's or a driver's exit handlers. */
_Noreturn void gtally_plugin_check_child(gtally_launcher *launcher, const char *path,
                                         char *const *program, const char *folder,
                                         uint32_t timeout_s);

#endif
