/* SPIR-V modules that SPIRV-Tools checks or makes. */
#ifndef GTALLY_SHADER_COMPILER_MODULE_H
#define GTALLY_SHADER_COMPILER_MODULE_H

#include "shader/reflect.h"

/* Fails with the first fault that SPIRV-Tools finds. It passes a module that is newer than that
 * library, which cannot judge it. */
gtally_status module_validate(gtally_part code, gtally_error *error);

/* The caller frees the code, which is NULL after a failure. */
gtally_part module_assemble(const char *text, size_t length);

/* A vertex shader that feeds the inputs of `neighbour`, or a fragment shader that uses its outputs.
 * The caller frees the code. */
gtally_status module_make_up(VkShaderStageFlagBits kind, const shader_stage *neighbour,
                             shader_stage *made, gtally_error *error);

/* The other tessellation shader for `lone`, or a mesh shader that draws nothing. The caller frees
 * the code. */
gtally_status module_make_up_partner(VkShaderStageFlagBits kind, const shader_stage *lone,
                                     shader_stage *made, gtally_error *error);

#endif
