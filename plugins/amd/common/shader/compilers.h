/* The ways to make RADV compile for a chip: on that GPU, over Mesa's drm-shim, or on the null
 * device that Mesa had before 26.0. */
#ifndef GTALLY_AMD_SHADER_COMPILERS_H
#define GTALLY_AMD_SHADER_COMPILERS_H

#include "common/generation.h"

#include <gputally/abi/shader.h>
#include <limits.h>

/* Folders that Mesa is installed or unpacked in, separated by ':'. They come before the system's.
 */
#define AMD_MESA_VARIABLE "GPUTALLY_MESA"

typedef struct amd_compilers {
    /* Set these two. */
    const amd_chip_row *chip; /* NULL for one that the tables lack */
    bool has_radv;            /* the GPU is present, and RADV drives it */

    /* The last route, and what it points to. */
    gtally_compiler_route route;
    const char *launcher[6];
    const char *environment[8];
    char libraries[PATH_MAX];
    char driver[PATH_MAX + 32];
    char shim[PATH_MAX + 32];
    char loader[PATH_MAX + 32];
    char settings[3][PATH_MAX + 64];
    char device_name[64];
    char description[160];
} amd_compilers;

/* As `route` in gtally_ext_shader. */
const gtally_compiler_route *amd_compiler_route(amd_compilers *compilers, uint32_t index);

#endif
