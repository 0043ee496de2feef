/* The inspector layer's records, through to events and block counts. It writes in the current
 * folder. */
#include "fuzz/harness.h"
#include "inspect/block_profile.h"
#include "inspect/event_log.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    fuzz_write("folder/input" GTALLY_RECORDS_SUFFIX, bytes, length);
    fuzz_write("folder/process-0", "", 0);
    gtally_queue_place queue = {.event_count = UINT64_MAX};
    gtally_inspection inspection = {
        .folder = {"folder"}, .is_answered = true, .queues = {.items = &queue, .count = 1}};

    gtally_event_log log = {0};
    gtally_event_log_read(&inspection, GTALLY_ALL_EVENTS, &log);
    for (size_t i = 0; i < log.events.count; i++) {
        const gtally_event_resources *event = &log.events.items[i].facts;
        REQUIRE(event->label);
        for (uint32_t use = 0; use < event->use_count; use++)
            REQUIRE(gtally_slot_name_of(&event->uses[use]).text[0]);
    }
    gtally_event_log_release(&log);

    gtally_block_profile profile = {0};
    REQUIRE(gtally_block_profile_read(&inspection, &profile) == GTALLY_OK ||
            inspection.outcome.reason.message[0]);
    gtally_block_profile_release(&profile);
    return 0;
}
