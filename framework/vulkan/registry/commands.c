#include "vulkan/registry/commands.h"

const gtally_command_info gtally_commands[GTALLY_COMMAND_LIMIT] = {
#define WORK_COMMAND(name, function, kind, work, point) \
    [GTALLY_##name] = {"vk" #name, kind, GTALLY_WORK_##work, GTALLY_BIND_##point},
#define PASS_COMMAND(name, kind) WORK_COMMAND(name, name, kind, PASS, NONE)
#include "vulkan/registry/generated/commands.def"
};
