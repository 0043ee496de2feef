/* The messages between an analysis, its agent and the agent's command. */
#include "remote/channel.h"

#include "fuzz/harness.h"

#include <fcntl.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    gtally_channel channel = {.input = open(fuzz_file(bytes, length), O_RDONLY), .alarm = -1};
    REQUIRE(channel.input >= 0);
    for (gtally_message message; gtally_channel_receive(&channel, &message) == GTALLY_OK;)
        REQUIRE(message.type < GTALLY_MESSAGE_TYPES && strlen(message.body) <= message.bytes);
    gtally_channel_release(&channel);
    close(channel.input);
    return 0;
}
