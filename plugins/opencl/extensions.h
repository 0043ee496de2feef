/* Extensions' functions. A program fetches them from a driver, and its calls then pass no layer, so
 * it is given hooks in their place. */
#ifndef GTALLY_OPENCL_EXTENSIONS_H
#define GTALLY_OPENCL_EXTENSIONS_H

#include "layer.h"

void extensions_hook(cl_icd_dispatch *hooks);

#endif
