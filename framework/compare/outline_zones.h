/* The zones' part of an outline: a total for the CPU and one for each GPU, with a tree of zones. */
#ifndef GTALLY_COMPARE_OUTLINE_ZONES_H
#define GTALLY_COMPARE_OUTLINE_ZONES_H

#include "compare/outline.h"

/* Takes in one repeat. */
gtally_status gtally_outline_zones(gtally_outline *outline, uint32_t repeat, gtally_error *error);

#endif
