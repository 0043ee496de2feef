#include "shader/origins.h"

#include "shader/stages.h"

#include <vulkan/vulkan_core.h>

enum { ANY_HIT_COLUMN = 3, INTERSECTION_COLUMN = 4 }; /* of a group's row */

static uint32_t stages_of(const json_t *executables, size_t index)
{
    const json_t *executable = json_array_get(executables, index);
    return json_is_true(json_object_get(executable, "traverses"))
               ? 0
               : gtally_json_word(executable, "stages");
}

/* The stage of a kind that has `earlier` of that kind before it, or NULL. */
static const gtally_pipeline_stage *stage_in(const gtally_pipeline *pipeline, uint32_t kind,
                                             uint32_t earlier)
{
    for (uint32_t i = 0; i < pipeline->stage_count; i++) {
        if (pipeline->stages[i].stage == kind && !earlier--)
            return &pipeline->stages[i];
    }
    return NULL;
}

/* RADV compiles the any-hit and intersection shaders of each group as one. */
static const gtally_pipeline_stage *stage_in_groups(const gtally_pipeline *pipeline,
                                                    const json_t *parts, uint32_t kind,
                                                    uint32_t earlier)
{
    uint64_t first = 0;
    for (size_t i = 0; i < json_array_size(parts); i++) {
        const json_t *groups = json_object_get(json_array_get(parts, i), "groups");
        for (size_t k = 0; k < json_array_size(groups); k++) {
            const json_t *group = json_array_get(groups, k);
            uint32_t index = json_integer_value(json_array_get(group, INTERSECTION_COLUMN));
            if (index == VK_SHADER_UNUSED_KHR)
                index = json_integer_value(json_array_get(group, ANY_HIT_COLUMN));
            if (first + index < pipeline->stage_count &&
                pipeline->stages[first + index].stage == kind && !earlier--)
                return &pipeline->stages[first + index];
        }
        first += gtally_json_word(json_array_get(parts, i), "stages");
    }
    return NULL;
}

static uint32_t count_executables(const json_t *executables, uint32_t kind, size_t before)
{
    uint32_t count = 0;
    for (size_t i = 0; i < before; i++)
        count += stages_of(executables, i) == kind;
    return count;
}

static uint32_t of_ray_executables(const gtally_pipeline *pipeline, const json_t *state,
                                   const json_t *executables, gtally_origin *origins)
{
    const json_t *parts = json_object_get(state, "ray_parts");
    for (uint32_t i = 0; i < json_array_size(executables); i++) {
        const uint32_t kind = stages_of(executables, i);
        const uint32_t earlier = count_executables(executables, kind, i);
        if (!kind)
            origins[i] =
                (gtally_origin){pipeline->stages, VK_SHADER_STAGE_INTERSECTION_BIT_KHR, i, true};
        else if (parts &&
                 kind & (VK_SHADER_STAGE_ANY_HIT_BIT_KHR | VK_SHADER_STAGE_INTERSECTION_BIT_KHR))
            origins[i] =
                (gtally_origin){stage_in_groups(pipeline, parts, kind, earlier), kind, i, false};
        else
            origins[i] = (gtally_origin){stage_in(pipeline, kind, earlier), kind, i, false};
    }
    return json_array_size(executables);
}

/* Only their order tells stages of one kind apart, so each of them must have an executable. */
static uint32_t of_ray_stages(const gtally_pipeline *pipeline, const json_t *executables,
                              gtally_origin *origins)
{
    const size_t count = json_array_size(executables);
    for (uint32_t i = 0; i < pipeline->stage_count; i++)
        origins[i] = (gtally_origin){&pipeline->stages[i], pipeline->stages[i].stage,
                                     GTALLY_NO_EXECUTABLE, false};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t kind = stages_of(executables, i);
        const uint32_t all = count_executables(executables, kind, count);
        if (stage_in(pipeline, kind, all - 1) && !stage_in(pipeline, kind, all))
            origins[stage_in(pipeline, kind, count_executables(executables, kind, i)) -
                    pipeline->stages]
                .executable = i;
    }
    return pipeline->stage_count;
}

uint32_t gtally_find_origins(const gtally_pipeline *pipeline, const json_t *state,
                             const json_t *executables, bool machine_code, gtally_origin *origins)
{
    if (pipeline->stages->stage & GTALLY_RAY_STAGES)
        return machine_code ? of_ray_executables(pipeline, state, executables, origins)
                            : of_ray_stages(pipeline, executables, origins);
    uint32_t count = machine_code ? json_array_size(executables) : 0;
    const gtally_stage_info *info = NULL;
    for (uint32_t order = 0; (info = gtally_stage_at(order)); order++) {
        const gtally_pipeline_stage *stage = stage_in(pipeline, info->stage, 0);
        if (stage && !machine_code)
            origins[count++] = (gtally_origin){stage, info->stage, GTALLY_NO_EXECUTABLE, false};
        for (size_t i = json_array_size(executables); stage && i--;) {
            if (!(stages_of(executables, i) & info->stage))
                continue;
            gtally_origin *found = &origins[machine_code ? i : count - 1];
            *found = (gtally_origin){stage, found->stages | info->stage, i, false};
        }
    }
    return count;
}
