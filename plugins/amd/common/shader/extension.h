/* Shader profiling: the machine code that RADV makes, with no GPU if need be. */
#ifndef GTALLY_AMD_SHADER_EXTENSION_H
#define GTALLY_AMD_SHADER_EXTENSION_H

#include <gputally/abi/shader_lines.h>

extern const gtally_ext_shader amd_shader_extension;
extern const gtally_ext_shader_lines amd_shader_lines_extension;

#endif
