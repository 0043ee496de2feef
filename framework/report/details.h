/* A pipeline's facts and grids, for --details. */
#ifndef GTALLY_REPORT_DETAILS_H
#define GTALLY_REPORT_DETAILS_H

#include "print/printer.h"
#include "run/details.h"

/* {"facts": {name: text}, "grids": [...]}, or NULL when memory runs out. */
json_t *gtally_details_json(const gtally_pipeline_details *details);

/* An empty line, the pipeline's whole name, and a line for each detail, folded to `width`. Nothing
 * if it has none. Mean times are marked if `estimated`. False when memory runs out. */
bool gtally_print_details(const gtally_run_pipeline *pipeline,
                          const gtally_pipeline_details *details, bool estimated, size_t width,
                          FILE *out);

#endif
