#include "vulkan/registry/commands.h"

const gtally_command_info gtally_commands[GTALLY_COMMAND_LIMIT] = {
#define WORK_COMMAND(name, kind, ...) [GTALLY_##name] = {"vk" #name, kind},
#include "vulkan/registry/work_commands.def"
    GTALLY_PASS_COMMANDS(WORK_COMMAND)
#undef WORK_COMMAND
};
