/* Shader profiling: the machine code that RADV makes, with no GPU if need be. */
#ifndef GTALLY_AMD_SHADER_EXTENSION_H
#define GTALLY_AMD_SHADER_EXTENSION_H

#include <gputally/abi/shader.h>

extern const gtally_ext_shader amd_shader_extension;

#endif
