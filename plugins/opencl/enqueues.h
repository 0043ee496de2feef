/* Hooks on core OpenCL's calls that give a device work, and what their arguments count. Markers,
 * barriers and the sharing of objects with other APIs only order work, and are no events. */
#ifndef GTALLY_OPENCL_ENQUEUES_H
#define GTALLY_OPENCL_ENQUEUES_H

#include "layer.h"

void enqueues_hook(cl_icd_dispatch *hooks);

#endif
