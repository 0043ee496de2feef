/* What the inspecting layer is asked, and what it answers. Both ends are of one build.
 *
 * The answers are a record file (format.h) with the types below among its records. Its header's
 * `pass` is the process's number: from 0, in the order of first using Vulkan. */
#ifndef GTALLY_CORE_RECORDS_INSPECTION_H
#define GTALLY_CORE_RECORDS_INSPECTION_H

#include "core/records/format.h"

#define GTALLY_INSPECTOR_LAYER "VK_LAYER_GPUTALLY_inspector"
#define GTALLY_ENV_TOOL "GPUTALLY_INSPECT"               /* the name of the tool */
#define GTALLY_ENV_TOOL_FOLDER "GPUTALLY_INSPECT_FOLDER" /* for requests and answers */

#endif
