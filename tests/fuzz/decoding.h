/* Shader code through a plugin's decoder and the host's analysis, with no compiler. */
#ifndef TESTS_FUZZ_DECODING_H
#define TESTS_FUZZ_DECODING_H

#include <gputally/shader.h>

/* A profile for a target of the plugins that were built with the harness. It is never closed. */
gtally_shader_profile *fuzz_open_profile(const char *target);

/* Requires an error with a message, or a listing whose indices are all in range. */
void fuzz_decode(const gtally_shader_profile *profile, const gtally_shader_code *code);

#endif
