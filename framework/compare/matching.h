/* Finding, for each piece of work in the new run, its former self in the base run. */
#ifndef GTALLY_COMPARE_MATCHING_H
#define GTALLY_COMPARE_MATCHING_H

#include "compare/outline.h"

/* Sets `partner` among the children of two nodes. False when memory runs out. */
bool gtally_match_children(gtally_outline_node *base, gtally_outline_node *changed);

#endif
