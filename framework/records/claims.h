/* How a program tells the command which API it is about to use on an adapter, so that the command
 * can switch its device-wide samplers to that API's plan. Where that would change anything, the
 * command leaves an empty file beside the plan. The program writes to it, and waits until it is
 * gone. Any thread. */
#ifndef GTALLY_RECORDS_CLAIMS_H
#define GTALLY_RECORDS_CLAIMS_H

#include <gputally/plan.h>
#include <limits.h>
#include <stdbool.h>

typedef struct gtally_claim {
    char path[PATH_MAX]; /* empty if there is no folder */
} gtally_claim;

/* For a plan as the command made it. `plans_folder` may be NULL. */
gtally_claim gtally_claim_of(const char *plans_folder, const gtally_plan *plan, const char *plugin);

/* In the command. The first gives false with errno set. */
bool gtally_claim_invite(const gtally_claim *claim);
bool gtally_claim_is_made(const gtally_claim *claim);
void gtally_claim_grant(const gtally_claim *claim);

/* In the program. False if the command invited it, but gave no answer in 30 s. */
bool gtally_claim_make(const gtally_claim *claim);

#endif
