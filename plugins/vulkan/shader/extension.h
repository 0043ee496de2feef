/* Shader profiling for any driver: listings of SPIR-V, beside whatever the driver tells. */
#ifndef GTALLY_VULKAN_SHADER_EXTENSION_H
#define GTALLY_VULKAN_SHADER_EXTENSION_H

#include <gputally/abi/shader.h>

extern const gtally_ext_shader shader_extension;

#endif
