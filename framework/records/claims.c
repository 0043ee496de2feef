#include "records/claims.h"

#include "core/context/binding.h"

#include <fcntl.h>
#include <gputally/abi/helpers.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define PATIENCE_NS (30 * GTALLY_NS_PER_S)

gtally_claim gtally_claim_of(const char *plans_folder, const gtally_plan *plan, const char *plugin)
{
    gtally_claim claim = {""};
    if (plans_folder)
        snprintf(claim.path, sizeof claim.path, "%s/%s.%s.claim", plans_folder,
                 gtally_adapter_key_of(gtally_plan_adapter(plan)).text, plugin);
    return claim;
}

bool gtally_claim_invite(const gtally_claim *claim)
{
    const int file = open(claim->path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    return file >= 0 && close(file) == 0;
}

bool gtally_claim_is_made(const gtally_claim *claim)
{
    struct stat facts;
    return stat(claim->path, &facts) == 0 && facts.st_size > 0;
}

void gtally_claim_grant(const gtally_claim *claim)
{
    unlink(claim->path);
}

bool gtally_claim_make(const gtally_claim *claim)
{
    /* A hole needs no room on the disk. */
    if (truncate(claim->path, 1) != 0)
        return true;
    const uint64_t deadline_ns = gtally_monotonic_ns() + PATIENCE_NS;
    while (gtally_claim_is_made(claim)) {
        if (gtally_monotonic_ns() > deadline_ns)
            return false;
        poll(NULL, 0, 1);
    }
    return true;
}
