/* A study, as `gputally experiment` prints it. docs/analysis.md describes the formats. */
#ifndef GTALLY_EXPERIMENT_PRINT_H
#define GTALLY_EXPERIMENT_PRINT_H

#include "experiment/study.h"
#include "print/printer.h"

/* The study may gain notes. */
gtally_status gtally_study_print(gtally_study *study, gtally_format format, FILE *out,
                                 gtally_error *error);

#endif
