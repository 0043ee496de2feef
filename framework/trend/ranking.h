/* What each change costs the whole, and which only repeat another. */
#ifndef GTALLY_TREND_RANKING_H
#define GTALLY_TREND_RANKING_H

#include "trend/changes.h"

/* Sets each change's `total_share` and `is_inherited`, and puts them in their order. */
void gtally_rank_changes(gtally_history_changes *changes);

#endif
