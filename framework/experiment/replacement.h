/* The user's own shader. */
#ifndef GTALLY_EXPERIMENT_REPLACEMENT_H
#define GTALLY_EXPERIMENT_REPLACEMENT_H

#include <gputally/pipeline.h>

/* Zeroed, there is none. */
typedef struct gtally_replacement {
    gtally_pipeline_list *list;
    const gtally_pipeline_stage *stage; /* the list's */
} gtally_replacement;

/* SPIR-V, GLSL or HLSL, valid and with one entry point. Release it even after a failure. */
gtally_status gtally_replacement_load(const char *path, gtally_replacement *replacement,
                                      gtally_error *error);
void gtally_replacement_release(gtally_replacement *replacement);

#endif
