/* A shader's listing and source, in the shape that page/shaders/code.js unpacks. Each member of
 * an instruction is a flat list, which is several times smaller and quicker than an object each. */
#ifndef GTALLY_REPORT_HTML_SHADER_CODE_H
#define GTALLY_REPORT_HTML_SHADER_CODE_H

#include <gputally/shader.h>
#include <jansson.h>
#include <stdbool.h>

/* Without `keeps_private` it has no source text, and no folder in a file's name. NULL when memory
 * runs out. */
json_t *gtally_page_shader_code(const gtally_isa *isa, const gtally_shader *shader,
                                bool keeps_private);

#endif
