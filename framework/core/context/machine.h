/* The machine's own adapters, and the Vulkan instance through which a context finds them. */
#ifndef GTALLY_CORE_CONTEXT_MACHINE_H
#define GTALLY_CORE_CONTEXT_MACHINE_H

#include "util/array.h"

#include <gputally/adapter.h>

/* Zeroed until gtally_adapters_list fills it. */
typedef struct gtally_machine {
    void *loader;
    gtally_vulkan_adapter vulkan; /* with no physical device */
    GTALLY_ARRAY(gtally_adapter *) adapters;
} gtally_machine;

void gtally_machine_release(gtally_machine *machine);

#endif
