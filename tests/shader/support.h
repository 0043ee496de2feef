/* What the shader suites share. A failure here fails the test. */
#ifndef TESTS_SHADER_SUPPORT_H
#define TESTS_SHADER_SUPPORT_H

#include "support/shell.h"
#include "support/suite.h"

#include <gputally/gputally.h>

#define SHADER_DATA TEST_SOURCE_DIR "/tests/shader/data/"

gtally_shader_profile *open_profile(const char *target);

/* Makes the product compile with the Mesa that setup/unpack-mesa.sh unpacked. */
void use_new_mesa(void);

/* The document of `gputally shader ARGUMENTS --format json`, which must succeed. */
json_t *shader_document(const char *arguments);

/* "NAME (STAGE)" on a line for each shader of such a command, for the target `vulkan`. */
char *shader_names(const char *arguments);

/* What a path such as "shaders/0/values" leads to, which must exist. */
json_t *json_at(json_t *json, const char *path);
#define integer_at(json, path) json_integer_value(json_at((json), (path)))
#define text_at(json, path) json_string_value(json_at((json), (path)))

/* The index of the first of a shader's instructions whose text holds `part`, and that instruction.
 */
size_t index_of_instruction(json_t *shader, const char *part);
json_t *instruction_with(json_t *shader, const char *part);

void add_spirv_tests(Suite *suite);
void add_machine_code_tests(Suite *suite);
void add_bad_input_tests(Suite *suite);
void add_regression_tests(Suite *suite);
void add_line_tests(Suite *suite);
void add_pairing_tests(Suite *suite);
void add_constant_tests(Suite *suite);
void add_fossilize_tests(Suite *suite);

/* The blocks that NVIDIA's own calculator fits on one SM. */
int cuda_blocks(int major, int minor, int warps, int shared_kib, int threads, int registers,
                int shared_bytes);

#endif
