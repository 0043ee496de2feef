#include "shader/stages.h"

#include "util/array.h"

#include <spirv/unified1/spirv.h>
#include <strings.h>
#include <vulkan/vulkan_core.h>

#define STAGE(stage, model, ...) \
    { \
        VK_SHADER_STAGE_##stage, SpvExecutionModel##model, __VA_ARGS__ \
    }

static const gtally_stage_info stages[] = {
    STAGE(VERTEX_BIT, Vertex, "vertex", "vert", "vertex", "vs"),
    STAGE(TESSELLATION_CONTROL_BIT, TessellationControl, "tess_control", "tesc", "hull", "hs"),
    STAGE(TESSELLATION_EVALUATION_BIT, TessellationEvaluation, "tess_evaluation", "tese", "domain",
          "ds"),
    STAGE(GEOMETRY_BIT, Geometry, "geometry", "geom", "geometry", "gs"),
    STAGE(TASK_BIT_EXT, TaskEXT, "task", "task", "amplification", "as"),
    STAGE(MESH_BIT_EXT, MeshEXT, "mesh", "mesh", "mesh", "ms"),
    STAGE(FRAGMENT_BIT, Fragment, "fragment", "frag", "pixel", "ps"),
    STAGE(COMPUTE_BIT, GLCompute, "compute", "comp", "compute", "cs"),
    STAGE(RAYGEN_BIT_KHR, RayGenerationKHR, "ray_generation", "rgen", "raygeneration", "lib"),
    STAGE(INTERSECTION_BIT_KHR, IntersectionKHR, "intersection", "rint", "intersection", "lib"),
    STAGE(ANY_HIT_BIT_KHR, AnyHitKHR, "any_hit", "rahit", "anyhit", "lib"),
    STAGE(CLOSEST_HIT_BIT_KHR, ClosestHitKHR, "closest_hit", "rchit", "closesthit", "lib"),
    STAGE(MISS_BIT_KHR, MissKHR, "miss", "rmiss", "miss", "lib"),
    STAGE(CALLABLE_BIT_KHR, CallableKHR, "callable", "rcall", "callable", "lib"),
};

const gtally_stage_info *gtally_stage_at(uint32_t index)
{
    return index < GTALLY_COUNT_OF(stages) ? &stages[index] : NULL;
}

const gtally_stage_info *gtally_stage_of(uint32_t stage)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(stages); i++) {
        if (stages[i].stage == stage)
            return &stages[i];
    }
    return NULL;
}

const gtally_stage_info *gtally_stage_named(const char *name)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(stages); i++) {
        if (strcasecmp(stages[i].name, name) == 0 || strcasecmp(stages[i].suffix, name) == 0)
            return &stages[i];
    }
    return NULL;
}
