/* A SPIR-V module as a whole. These take any bytes, if aligned for words. Any thread. */
#ifndef GTALLY_SHADER_CODE_H
#define GTALLY_SHADER_CODE_H

#include <gputally/abi/status.h>
#include <stddef.h>

typedef struct gtally_code {
    uint32_t *words;
    size_t word_count;
} gtally_code;

/* Fails for what is no SPIR-V of any version: it is cut short, or its header is damaged. */
gtally_status gtally_check_whole(const void *spirv, size_t bytes, gtally_error *error);

/* A copy without names, sources, lines and non-semantic instructions. The caller frees its words.
 */
gtally_status gtally_strip_debug(const void *spirv, size_t bytes, gtally_code *code,
                                 gtally_error *error);

/* Of the code alone, so that it is the same in whichever folder the shader was compiled. */
uint64_t gtally_code_hash(const void *spirv, size_t bytes);

#endif
