#include "remote/agent/agent.h"

#include "cli/commands.h"
#include "cli/common/arguments.h"
#include "cli/common/messages.h"

#include <unistd.h>

static const struct argp parser = {
    .doc = "Serve an analysis on stdin and stdout.\v--remote and the C API start this themselves. "
           "It opens no port.",
};

int gtally_command_agent(int argc, char **argv)
{
    gtally_parse_arguments(&parser, argc, argv, NULL);
    if (isatty(STDIN_FILENO))
        return gtally_refuse("the agent takes no terminal: give another command --remote HOST");
    gtally_error error;
    return gtally_exit_for(gtally_agent_serve(&error), &error);
}
