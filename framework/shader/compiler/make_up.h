/* What the writers of made-up stages share. They write SPIR-V's text. */
#ifndef GTALLY_SHADER_COMPILER_MAKE_UP_H
#define GTALLY_SHADER_COMPILER_MAKE_UP_H

#include "shader/compiler/module.h"

static const char *const vector_types[] = {
    [FLOAT_NUMBER] = "%vec", [INT_NUMBER] = "%ivec", [UINT_NUMBER] = "%uvec"};

#define EACH_SLOT(slots, i) \
    for (unsigned(i) = 0; (i) < MAX_LOCATIONS; (i)++) \
        if ((slots)[i].kind)

#endif
