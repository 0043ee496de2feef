/* What /proc says of a process that uses an AMD card. It writes in the current folder. */
#include "fuzz/harness.h"
#include "probes/clients.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    static const amd_card card = {.pci_address = "0000:03:00.0"};
    fuzz_write("2/stat", bytes, length);
    fuzz_write("2/fdinfo/3", bytes, length);
    DIR *proc = opendir(".");
    REQUIRE(proc);
    client found = {.process = 2, .descriptor = 3};
    REQUIRE(client_read(proc, &card, &found) != CLIENT_OF_CARD ||
            memmem(bytes, length, card.pci_address, strlen(card.pci_address)));
    REQUIRE(!process_descends_from(proc, 2, 1) || memchr(bytes, ')', length));
    closedir(proc);
    return 0;
}
