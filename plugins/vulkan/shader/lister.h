/* What the library that lists SPIR-V offers the plugin. Both are of one build. */
#ifndef GTALLY_VULKAN_SHADER_LISTER_H
#define GTALLY_VULKAN_SHADER_LISTER_H

#include <gputally/abi/shader.h>

#define SPIRV_LISTER_LIBRARY "../gputally-spirv.so" /* from the plugin's folder */
#define SPIRV_LISTER_SYMBOL "gtally_spirv_lister"

/* Any thread. */
typedef struct spirv_lister {
    const gtally_isa *(*isa)(void);
    gtally_status (*list)(const gtally_shader_code *code, gtally_listing_sink *sink,
                          gtally_shader_usage *usage, gtally_error *error);
} spirv_lister;

GTALLY_EXPORT extern const spirv_lister gtally_spirv_lister;

#endif
