/* Engines that name their work only when their user asks. */
#ifndef GTALLY_RUN_IMPORT_ENGINES_H
#define GTALLY_RUN_IMPORT_ENGINES_H

/* A sentence that says how to ask, or NULL. `engine` is from VkApplicationInfo, and may be NULL. */
const char *gtally_name_switch_of(const char *engine);

#endif
