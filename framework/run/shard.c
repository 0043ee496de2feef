#include "run/shard.h"

#include "records/settings.h"
#include "util/error.h"

#include <stdio.h>
#include <string.h>

gtally_status gtally_parse_shard(const char *text, uint32_t *shard, uint32_t *shard_count,
                                 gtally_error *error)
{
    const char *slash = strchr(text, '/');
    char first[32];
    if (slash &&
        snprintf(first, sizeof first, "%.*s", (int)(slash - text), text) < (int)sizeof first &&
        gtally_parse_count(slash + 1, 1, GTALLY_MAX_SHARDS, shard_count, NULL) == GTALLY_OK &&
        gtally_parse_count(first, 1, *shard_count, shard, NULL) == GTALLY_OK)
        return GTALLY_OK;
    return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                       "'%s' is not a shard: write K/N, such as 2/4, with K from 1 to N and N at "
                       "most %d",
                       text, GTALLY_MAX_SHARDS);
}
