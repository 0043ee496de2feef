/* The values of options, and of the layer's variables. */
#include "fuzz/harness.h"
#include "inspect/event_log.h"
#include "records/settings.h"
#include "run/shard.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    char *text = strndup((const char *)bytes, length);
    gtally_error error;
    uint64_t first, last, ns;
    uint32_t number, count;
    REQUIRE(gtally_parse_frames(text, &first, &last, &error) != GTALLY_OK || first <= last);
    REQUIRE(gtally_parse_duration(text, &ns, &error) != GTALLY_OK || ns > 0);
    REQUIRE(gtally_parse_pause(text, &ns, &error) != GTALLY_OK || ns <= GTALLY_LONGEST_PAUSE_NS);
    REQUIRE(gtally_parse_count(text, 2, 9, &count, &error) != GTALLY_OK ||
            (count >= 2 && count <= 9));
    REQUIRE(gtally_parse_shard(text, &number, &count, &error) != GTALLY_OK ||
            (number >= 1 && number <= count && count <= GTALLY_MAX_SHARDS));
    gtally_parse_trigger(text, &(gtally_trigger){0}, &error);
    gtally_parse_slot(text, &(gtally_resource_use){0}, &error);
    free(text);
    return 0;
}
