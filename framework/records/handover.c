#include "records/handover.h"

#include <fcntl.h>
#include <gputally/abi/helpers.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define PATIENCE_NS (2 * GTALLY_NS_PER_S)

enum { TAKEN_MODE = S_IRUSR | S_IWUSR };

static bool is_on_offer(int file)
{
    struct stat facts;
    return fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_nlink == 0 &&
           (facts.st_mode & ALLPERMS) != TAKEN_MODE;
}

int gtally_handover_create(void)
{
    return memfd_create(GTALLY_HANDOVER_NAME, MFD_CLOEXEC);
}

bool gtally_handover_await(int file)
{
    const uint64_t deadline_ns = gtally_monotonic_ns() + PATIENCE_NS;
    while (is_on_offer(file) && gtally_monotonic_ns() < deadline_ns)
        poll(NULL, 0, 1);
    return !is_on_offer(file);
}

int gtally_handover_take(const char *link)
{
    const int file = open(link, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (file < 0 || (is_on_offer(file) && fchmod(file, TAKEN_MODE) == 0))
        return file;
    close(file);
    return -1;
}
