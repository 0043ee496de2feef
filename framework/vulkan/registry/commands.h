/* The Vulkan commands that do GPU work. Each execution of one is an event, in both layers alike.
 * The rows come from the Vulkan registry, and their kinds from command_kinds.ini. */
#ifndef GTALLY_VULKAN_REGISTRY_COMMANDS_H
#define GTALLY_VULKAN_REGISTRY_COMMANDS_H

#include <gputally/abi/range.h>

/* The numbers change when Vulkan grows, so a file that outlives a measurement keeps the names. */
typedef enum gtally_command {
    GTALLY_SEVERAL_COMMANDS,
#define WORK_COMMAND(name, ...) GTALLY_##name,
#define PASS_COMMAND WORK_COMMAND
#include "vulkan/registry/generated/commands.def"
#undef PASS_COMMAND
#undef WORK_COMMAND
    GTALLY_COMMAND_LIMIT
} gtally_command;

typedef enum gtally_bind_point {
    GTALLY_BIND_GRAPHICS,
    GTALLY_BIND_COMPUTE,
    GTALLY_BIND_RAYS,
    GTALLY_BIND_NONE
} gtally_bind_point;

typedef struct gtally_command_info {
    const char *name;
    const char *kind;
    gtally_work work;        /* one class */
    gtally_bind_point point; /* whose pipeline it runs */
} gtally_command_info;

extern const gtally_command_info gtally_commands[GTALLY_COMMAND_LIMIT]
    __attribute__((visibility("hidden")));

#endif
