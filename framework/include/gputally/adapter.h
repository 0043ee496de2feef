/* Adapters: a GPU, or a target that stands for one, with the plugins that serve it. */
#ifndef GPUTALLY_ADAPTER_H
#define GPUTALLY_ADAPTER_H

#include <gputally/context.h>

GTALLY_BEGIN_DECLS

typedef struct gtally_adapter gtally_adapter;

/* The machine's adapters, found on the first call through a Vulkan instance of the context's own.
 * The context owns the array and the adapters. Finding none is GTALLY_ERROR_NOT_FOUND. */
GTALLY_EXPORT gtally_status gtally_adapters_list(gtally_context *context,
                                                 gtally_adapter *const **adapters, uint32_t *count,
                                                 gtally_error *error);

/* The adapter behind a program's own VkPhysicalDevice, whose instance must outlive it. */
GTALLY_EXPORT gtally_status gtally_adapter_open_vulkan(gtally_context *context,
                                                       const gtally_vulkan_adapter *vulkan,
                                                       gtally_adapter **adapter,
                                                       gtally_error *error);

/* An adapter that can be listed and planned for, but not sampled. */
GTALLY_EXPORT gtally_status gtally_adapter_open_target(gtally_context *context, const char *target,
                                                       gtally_adapter **adapter,
                                                       gtally_error *error);

/* For adapters from the two calls above. It leaves one of the context's own alone. */
GTALLY_EXPORT void gtally_adapter_close(gtally_adapter *adapter);

GTALLY_EXPORT const gtally_adapter_info *gtally_adapter_describe(const gtally_adapter *adapter);

/* Non-zero if `id` is the adapter's UUID, with or without dashes, or its PCI address, with or
 * without the domain. Letter case is ignored. */
GTALLY_EXPORT int gtally_adapter_has_id(const gtally_adapter_info *adapter, const char *id);

typedef struct gtally_route {
    uint32_t struct_size;
    const char *plugin;
    const char *route;   /* NULL if the plugin cannot serve the adapter */
    const char *advice;  /* may be NULL */
    const char *problem; /* why not, and the remedy; NULL if it can */
} gtally_route;

/* One for each plugin that knows the hardware; NULL past the last. Lives as long as the adapter. */
GTALLY_EXPORT const gtally_route *gtally_adapter_route(gtally_adapter *adapter, uint32_t index);

GTALLY_END_DECLS

#endif
