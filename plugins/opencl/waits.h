/* The calls before or after which we must let go of finished commands. An event keeps its queue,
 * context, kernel and buffers alive on some drivers, and a program can tell. This also leaves
 * nothing to ask of the driver during the exit of a program that has waited for its work. */
#ifndef GTALLY_OPENCL_WAITS_H
#define GTALLY_OPENCL_WAITS_H

#include "layer.h"

void waits_hook(cl_icd_dispatch *hooks);

#endif
