/* What source text says of itself, before a compiler has seen it: its language and its entry
 * points. It takes any text, and neither expands macros nor follows includes. Any thread. */
#ifndef GTALLY_SHADER_INPUT_SOURCE_H
#define GTALLY_SHADER_INPUT_SOURCE_H

#include "shader/input/names.h"

enum { GTALLY_MOST_SOURCE_ENTRIES = 256 };

typedef struct gtally_source_entry {
    const char *name; /* within the text */
    size_t name_length;
    const gtally_stage_info *stage; /* NULL only for a `main` that does not tell */
} gtally_source_entry;

typedef struct gtally_source_outline {
    gtally_language language; /* GLSL, HLSL, SPIR-V text, or unknown */
    bool has_version, has_include;
    const gtally_stage_info *glsl_stage; /* by glslc's pragma, or by a workgroup's size; or NULL */
    gtally_source_entry entries[GTALLY_MOST_SOURCE_ENTRIES];
    uint32_t entry_count;
} gtally_source_outline;

void gtally_outline_source(const char *text, gtally_source_outline *outline);

#endif
