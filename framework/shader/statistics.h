/* A driver's statistics, as a shader's own and, through the plugin, as its usage. */
#ifndef GTALLY_SHADER_STATISTICS_H
#define GTALLY_SHADER_STATISTICS_H

#include "shader/profile.h"

/* As the compiler program packs them. */
void gtally_take_packed_statistics(const gtally_backend *backend, gtally_arena *arena,
                                   gtally_part packed, gtally_shader *shader);

/* The executables that a pipeline's state holds, if the program made them on such an adapter as
 * the profile's; or NULL. */
const json_t *gtally_recorded_executables(const gtally_shader_profile *profile,
                                          const json_t *state);

/* Those of one such executable. They take the place of any that the shader has. */
void gtally_take_recorded_statistics(const gtally_backend *backend, gtally_arena *arena,
                                     const json_t *executable, gtally_shader *shader);

#endif
