/* What direct commands ask for. The layer reads it from their arguments, at no cost to the GPU. */
#include "sampler.h"

static const counter_row rows[] = {
    {"direct.groups", "groups", GTALLY_COUNTS_GROUPS, ALWAYS_REPEATS, "count",
     "Workgroups in the arguments of dispatches and mesh draws. Indirect work is not in it, and "
     "only the layer can count it.",
     GTALLY_COMBINE_SUM},
    {"direct.vertices", "vertices", GTALLY_COUNTS_VERTICES, ALWAYS_REPEATS, "count",
     "Vertices or indices, times instances, in the arguments of draws. Indirect work is not in it, "
     "and only the layer can count it.",
     GTALLY_COMBINE_SUM},
    {"direct.bytes", "bytes", GTALLY_COUNTS_BYTES, ALWAYS_REPEATS, "bytes",
     "Bytes that copies, fills, updates, clears, blits and resolves write, by their arguments and "
     "the images' formats. Neither indirect work nor a render pass's loads and stores are in it, "
     "and only the layer can count it.",
     GTALLY_COMBINE_SUM},
    {"direct.rays", "rays", GTALLY_COUNTS_RAYS, ALWAYS_REPEATS, "count",
     "Rays that trace commands launch: width times height times depth. Indirect work is not in it, "
     "and only the layer can count it.",
     GTALLY_COMBINE_SUM},
};

bool direct_add(gtally_source *source)
{
    sampler_entry *entry =
        source_add_sampler(source, NULL, "commands", "command", (VkQueryType)GTALLY_NO_QUERY_TYPE);
    entry->info->delivery = GTALLY_DELIVERY_COMMANDS;
    return source_add_counters(source, entry, "commands", rows, GTALLY_COUNT_OF(rows));
}
