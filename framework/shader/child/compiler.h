/* The library's end of a compiler program, which is started when it is needed, and again after it
 * has crashed or hung. For one thread at a time. */
#ifndef GTALLY_SHADER_CHILD_COMPILER_H
#define GTALLY_SHADER_CHILD_COMPILER_H

#include "shader/child/message.h"
#include "util/process.h"

#include <gputally/abi/shader.h>

/* Zeroed, it has no Vulkan driver: it can check and reflect SPIR-V, but not compile it. */
typedef struct gtally_compiler {
    const gtally_compiler_route *route;
    const gtally_adapter_info *adapter; /* for a route with no driver of its own */
    const char *const *environment;     /* changes after the route's, or NULL */
    uint32_t timeout_ms;
    gtally_child child;
    char back_end[640]; /* once started; "" if the driver tells nothing of what it compiles */
} gtally_compiler;

/* Starts the child if need be. The caller releases `reply`, even after a failure. */
gtally_status gtally_compiler_ask(gtally_compiler *compiler, const gtally_compiler_message *request,
                                  gtally_compiler_message *reply, gtally_error *error);

void gtally_compiler_stop(gtally_compiler *compiler);

#endif
