/* Appends a line to a file for each watched command, in the order of execution:
 *
 *     vkCmdBeginRendering suspending adapter=0 family=0 queue=0 */
#include "simulated/driver/trait.h"

#include <stdio.h>
#include <stdlib.h>

#define VARIABLE "GTALLY_SIM_LOG"

static void write_line(const sim_execution *execution, const void *data)
{
    const sim_command *command = data;
    const char *path = getenv(VARIABLE);
    FILE *file = path ? fopen(path, "ae") : NULL;
    if (!file) {
        sim_violation("cannot append to the file that " VARIABLE " names");
        return;
    }
    fprintf(file, "%s%s%s adapter=%u family=%u queue=%u\n", command->name,
            command->rendering & VK_RENDERING_RESUMING_BIT ? " resuming" : "",
            command->rendering & VK_RENDERING_SUSPENDING_BIT ? " suspending" : "",
            execution->device->adapter, execution->queue->family, execution->queue->index);
    fclose(file);
}

static void log_command(sim_commands *commands, const sim_command *command)
{
    sim_record(commands->handle, write_line, command, sizeof *command);
}

const sim_trait sim_command_log_trait = {.variable = VARIABLE, .command_recorded = log_command};
