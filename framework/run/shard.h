/* A shard is one machine's share of a run's passes. Shards count from 1, and passes from 0. */
#ifndef GTALLY_RUN_SHARD_H
#define GTALLY_RUN_SHARD_H

#include <gputally/abi/status.h>

enum { GTALLY_MAX_SHARDS = 256 };

/* "2/4". An error quotes `text` and gives the right form. */
gtally_status gtally_parse_shard(const char *text, uint32_t *shard, uint32_t *shard_count,
                                 gtally_error *error);

static inline uint32_t gtally_shard_of_pass(uint32_t pass, uint32_t shard_count)
{
    return pass % shard_count + 1;
}

#endif
