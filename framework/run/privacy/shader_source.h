/* Taking what a compiler embedded for debuggers out of SPIR-V. Any thread. */
#ifndef GTALLY_RUN_PRIVACY_SHADER_SOURCE_H
#define GTALLY_RUN_PRIVACY_SHADER_SOURCE_H

#include <stddef.h>

/* A copy without source text, macros, the compiler's arguments or files' folders. Names, files'
 * names and line numbers stay, and a valid module stays valid; a malformed one is cut where it goes
 * wrong. `*bytes` is updated. The caller frees it; NULL when memory runs out. */
void *gtally_without_source(const void *spirv, size_t *bytes);

#endif
