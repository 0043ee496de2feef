/* What the environment asks of the layer and the event sink. records/environment.h lists the
 * variables. */
#ifndef GTALLY_IN_PROGRAM_OPTIONS_H
#define GTALLY_IN_PROGRAM_OPTIONS_H

#include "records/settings.h"

#include <gputally/plan.h>

/* Its strings are copies, kept to the end of the process. Each but `output` may be NULL. */
typedef struct gtally_layer_settings {
    const char *output;
    bool is_watched;
    const char *plans;
    const char *files;
    const char *adapter;
    const char *pipeline; /* a shell pattern */
    gtally_plan_params selection;
    gtally_sampling sampling;
    uint32_t pass;
    bool rotating;
    bool keeps_shaders;
    uint32_t max_slots;
    uint64_t pause_ns;       /* 0 unless it is isolating */
    uint32_t frame_every;    /* submits, or 0 */
    const char *frame_label; /* a shell pattern */
    uint64_t first_frame;
    uint64_t last_frame;
    uint64_t first_submit;
    uint64_t last_submit;
    uint64_t duration_ns; /* 0: no limit */
    gtally_trigger start;
    gtally_trigger stop;
} gtally_layer_settings;

/* `output` and `is_watched` are set even on failure. An error names the variable. */
gtally_status gtally_layer_settings_read(gtally_layer_settings *settings, gtally_error *error);

/* The text of a gtally_window_record. */
void gtally_layer_settings_describe_window(const gtally_layer_settings *settings, char *text,
                                           size_t text_bytes);

#endif
