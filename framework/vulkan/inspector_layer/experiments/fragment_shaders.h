/* The experiments' changes to a fragment shader's SPIR-V. It sets `new_words`, unless the shader
 * is as asked already, or cannot be read, for which it gives false. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_EXPERIMENTS_FRAGMENT_SHADERS_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_EXPERIMENTS_FRAGMENT_SHADERS_H

#include "vulkan/inspector_layer/tool.h"

/* `changes` has either or both of GTALLY_CHANGE_CONSTANT_COLOR and GTALLY_CHANGE_EARLY_DEPTH. */
bool gtally_change_fragment_shader(gtally_passing_shader *shader, uint32_t changes);

#endif
