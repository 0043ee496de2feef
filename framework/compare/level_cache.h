/* The rows of a run's repeats, kept so that a run which gains repeats is not scanned again each
 * time it is compared. */
#ifndef GTALLY_COMPARE_LEVEL_CACHE_H
#define GTALLY_COMPARE_LEVEL_CACHE_H

#include "run/rows.h"
#include "run/store/map.h"
#include "run/zone_rows.h"
#include "util/arena.h"

/* Zeroed, it is empty. It serves one run file, however often that is opened. */
typedef struct gtally_level_cache {
    gtally_map repeats; /* by all that their rows depend on */
    gtally_map zones;   /* by repeat */
    bool has_diverged;  /* the passes of some repeat did different work */
    gtally_arena arena;
} gtally_level_cache;

/* As gtally_run_levels, but rows have only `work` and `values`. `cache` may be NULL. Otherwise the
 * rows' kinds live as long as it does, and equal ones need not be one pointer. */
gtally_status gtally_cached_levels(gtally_level_cache *cache, gtally_run *run,
                                   const gtally_level_query *query, gtally_level_visitor visit,
                                   void *user_data, gtally_error *error);

/* As gtally_run_zone_rows, but rows have no `label`, and their names live as the kinds do. */
gtally_status gtally_cached_zone_rows(gtally_level_cache *cache, gtally_run *run,
                                      const gtally_zone_query *query, gtally_zone_row_visitor visit,
                                      void *user_data, gtally_error *error);

void gtally_level_cache_release(gtally_level_cache *cache);

#endif
