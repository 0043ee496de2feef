/* What the two halves of the plugin agree on. */
#ifndef GTALLY_OPENCL_COUNTERS_H
#define GTALLY_OPENCL_COUNTERS_H

#define PLUGIN_NAME "opencl"
#define LAYERS_VARIABLE "OPENCL_LAYERS"

/* The ids of the raw counters. */
enum { RAW_ELAPSED, RAW_DURATION, RAW_GROUPS, RAW_BYTES, RAW_ITEMS, RAW_LOCAL_BYTES, RAW_COUNT };

#endif
