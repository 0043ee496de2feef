/* The commands that make events, numbered from 1. */
#ifndef GTALLY_VULKAN_REGISTRY_COMMANDS_H
#define GTALLY_VULKAN_REGISTRY_COMMANDS_H

#include <gputally/abi/range.h>

/* The commands at a render pass's edges, and their kinds. Leaving a subpass stores it. */
#define GTALLY_PASS_COMMANDS(X) \
    X(CmdBeginRenderPass, "load") \
    X(CmdBeginRenderPass2, "load") \
    X(CmdBeginRendering, "load") \
    X(CmdNextSubpass, "store") \
    X(CmdNextSubpass2, "store") \
    X(CmdEndRenderPass, "store") \
    X(CmdEndRenderPass2, "store") \
    X(CmdEndRendering, "store")

typedef enum gtally_command {
    GTALLY_SEVERAL_COMMANDS,
#define WORK_COMMAND(name, ...) GTALLY_##name,
#include "vulkan/registry/work_commands.def"
    GTALLY_PASS_COMMANDS(WORK_COMMAND)
#undef WORK_COMMAND
        GTALLY_COMMAND_LIMIT
} gtally_command;

typedef struct gtally_command_info {
    const char *name;
    const char *kind;
} gtally_command_info;

extern const gtally_command_info gtally_commands[GTALLY_COMMAND_LIMIT];

/* For the types in work_commands.def: that many parameters, and the same as arguments. */
typedef const void *gtally_address;
#define GTALLY_PARAMETERS_1(type) type p1
#define GTALLY_ARGUMENTS_1 p1
#define GTALLY_PARAMETERS_2(type, ...) type p2, GTALLY_PARAMETERS_1(__VA_ARGS__)
#define GTALLY_ARGUMENTS_2 p2, GTALLY_ARGUMENTS_1
#define GTALLY_PARAMETERS_3(type, ...) type p3, GTALLY_PARAMETERS_2(__VA_ARGS__)
#define GTALLY_ARGUMENTS_3 p3, GTALLY_ARGUMENTS_2
#define GTALLY_PARAMETERS_4(type, ...) type p4, GTALLY_PARAMETERS_3(__VA_ARGS__)
#define GTALLY_ARGUMENTS_4 p4, GTALLY_ARGUMENTS_3
#define GTALLY_PARAMETERS_5(type, ...) type p5, GTALLY_PARAMETERS_4(__VA_ARGS__)
#define GTALLY_ARGUMENTS_5 p5, GTALLY_ARGUMENTS_4
#define GTALLY_PARAMETERS_6(type, ...) type p6, GTALLY_PARAMETERS_5(__VA_ARGS__)
#define GTALLY_ARGUMENTS_6 p6, GTALLY_ARGUMENTS_5
#define GTALLY_PARAMETERS_7(type, ...) type p7, GTALLY_PARAMETERS_6(__VA_ARGS__)
#define GTALLY_ARGUMENTS_7 p7, GTALLY_ARGUMENTS_6
#define GTALLY_PARAMETERS_8(type, ...) type p8, GTALLY_PARAMETERS_7(__VA_ARGS__)
#define GTALLY_ARGUMENTS_8 p8, GTALLY_ARGUMENTS_7
#define GTALLY_PARAMETERS_9(type, ...) type p9, GTALLY_PARAMETERS_8(__VA_ARGS__)
#define GTALLY_ARGUMENTS_9 p9, GTALLY_ARGUMENTS_8
#define GTALLY_PARAMETERS_10(type, ...) type p10, GTALLY_PARAMETERS_9(__VA_ARGS__)
#define GTALLY_ARGUMENTS_10 p10, GTALLY_ARGUMENTS_9
#define GTALLY_PARAMETERS_11(type, ...) type p11, GTALLY_PARAMETERS_10(__VA_ARGS__)
#define GTALLY_ARGUMENTS_11 p11, GTALLY_ARGUMENTS_10
#define GTALLY_PARAMETERS_12(type, ...) type p12, GTALLY_PARAMETERS_11(__VA_ARGS__)
#define GTALLY_ARGUMENTS_12 p12, GTALLY_ARGUMENTS_11
#define GTALLY_PARAMETERS_13(type, ...) type p13, GTALLY_PARAMETERS_12(__VA_ARGS__)
#define GTALLY_ARGUMENTS_13 p13, GTALLY_ARGUMENTS_12
#define GTALLY_PARAMETERS_14(type, ...) type p14, GTALLY_PARAMETERS_13(__VA_ARGS__)
#define GTALLY_ARGUMENTS_14 p14, GTALLY_ARGUMENTS_13

#endif
