/* The environment variables that drive the layer. The command sets them, and so may a user. */
#ifndef GTALLY_RECORDS_ENVIRONMENT_H
#define GTALLY_RECORDS_ENVIRONMENT_H

/* "1" makes the loader insert the layer that it finds by itself, and GTALLY_ENABLE_OWN the one that
 * the command shows it. */
#define GTALLY_ENV_ENABLE "GPUTALLY_ENABLE"
#define GTALLY_ENABLE_OWN "command"
#define GTALLY_OWN_LAYER "VK_LAYER_GPUTALLY_" GTALLY_ENABLE_OWN
#define GTALLY_ENV_DISABLE "GPUTALLY_DISABLE"

#define GTALLY_ENV_OUTPUT "GPUTALLY_OUTPUT" /* the folder for record files; made if absent */

/* "1": a command is watching, and takes the records if they cannot be written there (handover.h).
 */
#define GTALLY_ENV_WATCHED "GPUTALLY_WATCHED"

/* A folder of plans, each named after its adapter's key, with ".json", or ".PLUGIN.json" for
 * another API than Vulkan. Where it has none for a device, the layer plans from the five variables
 * that follow. */
#define GTALLY_ENV_PLANS "GPUTALLY_PLANS"
#define GTALLY_ENV_COUNTERS "GPUTALLY_COUNTERS"
#define GTALLY_ENV_SETS "GPUTALLY_SETS"
#define GTALLY_ENV_FILES "GPUTALLY_FILES" /* INI files, separated by ':' */
#define GTALLY_ENV_ALLOW_INFLATED "GPUTALLY_ALLOW_INFLATED"
#define GTALLY_ENV_PASS_SIZE "GPUTALLY_PASS_SIZE"

#define GTALLY_ENV_PASS "GPUTALLY_PASS"       /* a number from 0, or "rotate" */
#define GTALLY_ENV_SAMPLE "GPUTALLY_SAMPLE"   /* "auto", "event", "pass", "label" or "submit" */
#define GTALLY_ENV_ADAPTER "GPUTALLY_ADAPTER" /* a UUID or PCI address; others are not measured */

/* The isolating mode: a pause of about this long around each sample, such as "125us". */
#define GTALLY_ENV_ISOLATE "GPUTALLY_ISOLATE"

/* A shell pattern: only the events of pipelines with such a name are measured. */
#define GTALLY_ENV_PIPELINE "GPUTALLY_PIPELINE"

/* Either takes the place of presents and other marks as the end of a frame. */
#define GTALLY_ENV_FRAME_EVERY "GPUTALLY_FRAME_EVERY" /* a number of submits */
#define GTALLY_ENV_FRAME_LABEL "GPUTALLY_FRAME_LABEL" /* a shell pattern */

/* The window. A submit is measured when all that are set allow it. */
#define GTALLY_ENV_FRAMES "GPUTALLY_FRAMES"   /* "5", "5-9" or "5-", from 0, ends included */
#define GTALLY_ENV_SUBMITS "GPUTALLY_SUBMITS" /* the same, within each queue */
#define GTALLY_ENV_DURATION \
    "GPUTALLY_DURATION"                   /* from the first measured submit: "2.5", "40ms" \
                                           */
#define GTALLY_ENV_START "GPUTALLY_START" /* "file:PATH" or "label:TEXT" */
#define GTALLY_ENV_STOP "GPUTALLY_STOP"

/* The gtally_trigger_file_stamp of a file that an earlier launch left. It fires once that changes.
 */
#define GTALLY_ENV_STALE_START "GPUTALLY_STALE_START"
#define GTALLY_ENV_STALE_STOP "GPUTALLY_STALE_STOP"

/* In a replayer: the file of replay_guide.h. */
#define GTALLY_ENV_REPLAY "GPUTALLY_REPLAY"

#define GTALLY_ENV_SHADERS "GPUTALLY_SHADERS" /* "0": the program's shaders are not kept */
#define GTALLY_ENV_DETAILS "GPUTALLY_DETAILS" /* "1": the driver is asked about each pipeline */

/* The most sample slots that a device may hold at once. */
#define GTALLY_ENV_MAX_SLOTS "GPUTALLY_MAX_SLOTS"

#endif
