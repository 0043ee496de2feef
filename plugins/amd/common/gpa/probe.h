/* Asking the driver, while planning, whether it accepts a large pass. A refusal would otherwise
 * come in the middle of the program's recording, when it is too late to plan smaller ones. */
#ifndef GTALLY_AMD_GPA_PROBE_H
#define GTALLY_AMD_GPA_PROBE_H

#include "common/gpa/route.h"

/* Records the pass's sample on a device of its own, and submits nothing. True where it cannot ask.
 */
bool gpa_probe_fits(gtally_source *source, const gtally_sampler_pass *pass);

/* Destroys that device until it is needed again. */
void gpa_probe_release(gpa_route *route);

#endif
