/* Source lines for machine code whose listing has none.
 *
 * A compiler that keeps lines may make other code for it, so the host compiles a pipeline once more
 * for each of the plugin's probes, and the plugin finds the lines of the listed code in their
 * output. It adds to GTALLY_EXT_SHADER, and takes that one's backend. */
#ifndef GPUTALLY_ABI_SHADER_LINES_H
#define GPUTALLY_ABI_SHADER_LINES_H

#include <gputally/abi/shader.h>

GTALLY_BEGIN_DECLS

#define GTALLY_EXT_SHADER_LINES "gtally.shader-lines/1"

enum { GTALLY_MAX_LINE_PROBES = 4 };

typedef struct gtally_line_probe {
    uint32_t struct_size;
    /* NULL-terminated: changes to the compiler's environment, after its route's and like those. */
    const char *const *environment;
    /* The internal representation that is wanted. NULL: all that the driver prints on stderr while
     * it compiles the pipeline, for any of its shaders. */
    const char *representation;
    /* What the text holds if this driver can give lines. If not, the host probes it no more. */
    const char *sign;
} gtally_line_probe;

/* Calls may come from several threads at once. */
typedef struct gtally_ext_shader_lines {
    uint32_t struct_size;
    /* From 0 until NULL. Each lives as long as the backend. */
    const gtally_line_probe *(*probe)(const gtally_shader_backend *backend, uint32_t index);
    /* As gtally_ext_shader's, with a text for each probe. The host adds the sources' texts. */
    gtally_status (*decode)(const gtally_shader_backend *backend, const gtally_shader_code *code,
                            const char *const *texts, gtally_listing_sink *sink,
                            gtally_shader_usage *usage, gtally_error *error);
} gtally_ext_shader_lines;

GTALLY_END_DECLS

#endif
