/* What the library and its compiler program say to each other: a JSON object, with large parts such
 * as SPIR-V attached beside it. Both ends are of one build.
 *
 *   {"do": "open", "driver", "device_name", "uuid", "driver_id"}  gives {"back_end"}
 *   {"do": "compile", "checked", "reflect_only", "representation", "stages"}, a module for each
 *       stage, and the pipeline's state as text, which may be empty
 *       gives {"workgroup_sizes", "executables": [{"stages", "wave_size", "traverses"}],
 *              "compile_ns", "validation_ns", "other_ns"} and two parts for each executable
 *
 * Those are its statistics and its text. A statistic is an unaligned double, then its name and its
 * description, each with a NUL: as JSON they would cost more than the analysis of a usual shader.
 *
 * With "prints" in the request, a last part has what the driver printed meanwhile.
 *
 * A request that fails gives {"error"}, with "has_bad_stage" if one stage is at fault by itself. */
#ifndef GTALLY_SHADER_CHILD_MESSAGE_H
#define GTALLY_SHADER_CHILD_MESSAGE_H

#include "util/json.h"

#include <gputally/abi/status.h>
#include <stdbool.h>

/* One write takes at most 1,024 pieces. */
enum { GTALLY_MAX_PARTS = 1022, GTALLY_MAX_EXECUTABLES = (GTALLY_MAX_PARTS - 1) / 2 };
enum { GTALLY_MAX_STAGES = 500 };

typedef struct gtally_part {
    const void *bytes; /* when received: aligned for words, with a NUL after it */
    size_t length;
} gtally_part;

typedef struct gtally_compiler_message {
    json_t *json;
    gtally_part parts[GTALLY_MAX_PARTS];
    uint32_t part_count;
} gtally_compiler_message;

/* Both give GTALLY_ERROR_TIMEOUT at the deadline, and GTALLY_ERROR_IO if the other end is gone. */
gtally_status gtally_compiler_message_send(int socket, const gtally_compiler_message *message,
                                           uint64_t deadline_ns);
gtally_status gtally_compiler_message_receive(int socket, gtally_compiler_message *message,
                                              uint64_t deadline_ns);

/* Frees the JSON and the parts, which must come from malloc. */
void gtally_compiler_message_release(gtally_compiler_message *message);

#endif
