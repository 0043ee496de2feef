#include "shader/input/foreign.h"

#include "util/array.h"

#include <string.h>
#include <strings.h>

#define MAGIC(text) text, sizeof(text) - 1
#define UNPACK "; unpack it first"
#define UTF_16 "UTF-16 text; save it as UTF-8"
#define FOR_VULKAN "; gputally takes only what Vulkan runs"

static const struct {
    const char *magic;
    size_t length;
    const char *kind;
} by_magic[] = {
    {MAGIC("GFXR"),
     "a GFXReconstruct capture; record a run of it with 'gputally record', and give that"},
    {MAGIC("RDOC"), "a RenderDoc capture; save its shaders as SPIR-V, or record the program with "
                    "'gputally record'"},
    {MAGIC("DXBC"), "Direct3D's DXBC or DXIL; give its HLSL, or the SPIR-V of 'dxc -spirv'"},
    {MAGIC("MTLB"), "a Metal library" FOR_VULKAN},
    {MAGIC("BC\xc0\xde"), "LLVM bitcode" FOR_VULKAN},
    {MAGIC("LOMS"), "SPIR-V that SMOL-V has packed" UNPACK},
    {MAGIC("\177ELF"), "a program, a library or machine code; for a program's shaders, give a run "
                       "of it from 'gputally record'"},
    {MAGIC("\x20\0\0\0\1\0\0\0"),
     "a driver's pipeline cache, which has no SPIR-V; record the program with 'gputally record'"},
    {MAGIC("SQLite format 3"), "a database; a run is given alone, and not among shader files"},
    {MAGIC("PK\3\4"), "a zip archive" UNPACK},
    {MAGIC("\x1f\x8b"), "compressed with gzip" UNPACK},
    {MAGIC("\x28\xb5\x2f\xfd"), "compressed with zstd" UNPACK},
    {MAGIC("\3757zXZ"), "compressed with xz" UNPACK},
    {MAGIC("\xff\xfe"), UTF_16},
    {MAGIC("\xfe\xff"), UTF_16},
    {MAGIC("version https://git-lfs"), "a pointer of Git LFS; get the file with 'git lfs pull'"},
};

static const struct {
    const char *suffix, *kind;
} by_suffix[] = {
    {".wgsl",
     "WGSL; make SPIR-V of it with Tint or Naga, or record the program with 'gputally record'"},
    {".metal", "Metal's shading language" FOR_VULKAN},
    {".cl", "OpenCL C; clspv makes Vulkan's SPIR-V of it"},
    {".cu", "CUDA" FOR_VULKAN},
    {".ptx", "NVIDIA's PTX" FOR_VULKAN},
    {".gdshader", "in Godot's own language; record the game with 'gputally record'"},
};

const char *gtally_foreign_kind(const char *path, const char *start, size_t length)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(by_magic); i++) {
        if (length >= by_magic[i].length &&
            memcmp(start, by_magic[i].magic, by_magic[i].length) == 0)
            return by_magic[i].kind;
    }
    const char *suffix = strrchr(basename(path), '.');
    for (size_t i = 0; suffix && i < GTALLY_COUNT_OF(by_suffix); i++) {
        if (strcasecmp(suffix, by_suffix[i].suffix) == 0)
            return by_suffix[i].kind;
    }
    return NULL;
}
