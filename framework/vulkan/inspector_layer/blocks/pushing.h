/* How an event's shaders are told where their cell is: in the last eight bytes of the push
 * constants, or of the push data where they use descriptor heaps. Every layout is widened to have
 * those. What the program itself pushed there is put back after the event.
 *
 * Unless the device's counting `has_cells`, nothing is widened or pushed. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_BLOCKS_PUSHING_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_BLOCKS_PUSHING_H

#include "vulkan/inspector_layer/blocks/counting.h"

/* Whether the shader reads none of the eight bytes, and can be given them. */
bool gtally_has_room_to_push(gtally_counting *counting, const gtally_passing_shader *shader,
                             const gtally_reflection *reflection);

/* Before an event that runs these shaders. With `cell` 0 they get the program's own bytes, and
 * count nothing. */
void gtally_push_cell(gtally_inspected_commands *buffer, const gtally_stages *stages,
                      VkDeviceAddress cell);

/* A tool's `after_event`. */
void gtally_restore_push(gtally_inspected_commands *buffer, const gtally_command_entry *event);

/* Why generated commands would not find a pushed cell, or NULL. */
const char *gtally_generation_problem(const gtally_inspected_commands *buffer);

extern const gtally_hook gtally_pushing_hooks[];

#endif
