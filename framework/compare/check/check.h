/* Inside a check of gputally/check.h, for those who print its judgement or make it sequential. A
 * sequential check must be given the same two files each time. */
#ifndef GTALLY_COMPARE_CHECK_CHECK_H
#define GTALLY_COMPARE_CHECK_CHECK_H

#include "compare/check/judgement.h"

struct gtally_check {
    gtally_judging_params judging;
    gtally_frame_range frames; /* zeroed: all */
    gtally_limits limits;
    gtally_definitions *definitions; /* with those of the files */
    bool has_files;
    GTALLY_ARRAY(gtally_stutter_figure) figures;
    gtally_level_cache caches[GTALLY_SIDES];

    /* These last until the next runs are checked, and no longer than the runs. */
    gtally_comparison comparison;
    gtally_judgement judgement;
    gtally_check_finding given;
    gtally_phrase given_text;
};

#endif
