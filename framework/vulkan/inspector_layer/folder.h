/* The folder in which the command and the layer leave files for each other. Any thread. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_FOLDER_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_FOLDER_H

#include <stddef.h>

/* NULL if the tool was given none. */
const char *gtally_folder_path(void);

/* A descriptor for a file in it, or -1. */
int gtally_folder_open(const char *name, int flags);

/* All of a file, for as long as the process lives. NULL if it is absent or shorter than that. */
const void *gtally_folder_map(const char *name, size_t least_bytes);

#endif
