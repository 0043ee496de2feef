/* Which stages a pipeline has, and whether they belong together. */
#include "shader/compiler/pipeline.h"

#include "util/error.h"

#include <string.h>

#define STAGE(name) VK_SHADER_STAGE_##name##_BIT
#define MESH_STAGES (VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT)
#define MISMATCH(error, ...) \
    GTALLY_FAIL((error), GTALLY_ERROR_INPUT, "the stages do not match: " __VA_ARGS__)

static gtally_status read_stage(pipeline_job *job, const gtally_stage_info *info,
                                const json_t *given, gtally_part code, gtally_error *error)
{
    if (job->stage_mask & info->stage & ~GTALLY_RAY_STAGES)
        return MISMATCH(error, "there are two %s shaders", info->name);
    job->stage_mask |= info->stage;
    shader_stage *stage = &job->stages[job->stage_count++];
    *stage = (shader_stage){.info = info,
                            .entry = gtally_json_string(given, "entry"),
                            .code = code,
                            .constants = json_object_get(given, "constants"),
                            .subgroup_size = gtally_json_word(given, "subgroup_size")};
    const uint64_t start = process_cpu_ns();
    gtally_status status = job->checked ? module_validate(code, error) : GTALLY_OK;
    job->validation_ns += process_cpu_ns() - start;
    if (status == GTALLY_OK)
        status = gtally_reflect_stage(stage, error);
    if (status != GTALLY_OK)
        gtally_error_format(error, "%s shader: %s", info->name, error->message);
    return status;
}

static bool has_only_ray_stages(const json_t *given)
{
    for (size_t i = 0; i < json_array_size(given); i++) {
        if (!(gtally_json_word(json_array_get(given, i), "stage") & GTALLY_RAY_STAGES))
            return false;
    }
    return true;
}

gtally_status pipeline_read_stages(pipeline_job *job, const gtally_compiler_message *request,
                                   gtally_error *error)
{
    const json_t *given = json_object_get(request->json, "stages");
    gtally_status status = GTALLY_OK;
    /* They stay in their order, by which groups name them. */
    if (has_only_ray_stages(given)) {
        for (uint32_t i = 0; i < json_array_size(given) && status == GTALLY_OK; i++) {
            const json_t *stage = json_array_get(given, i);
            status = read_stage(job, gtally_stage_of(gtally_json_word(stage, "stage")), stage,
                                request->parts[i], error);
        }
        return status;
    }
    const gtally_stage_info *info = NULL;
    for (uint32_t order = 0; (info = gtally_stage_at(order)); order++) {
        for (uint32_t i = 0; i < json_array_size(given) && status == GTALLY_OK; i++) {
            if (gtally_json_word(json_array_get(given, i), "stage") == info->stage)
                status = read_stage(job, info, json_array_get(given, i), request->parts[i], error);
        }
    }
    if (status != GTALLY_OK)
        return status;
    if (job->stage_count > 1 && job->stage_mask & ~GTALLY_GRAPHICS_STAGES)
        return MISMATCH(error, "a %s shader is a pipeline of its own",
                        job->stages[job->stage_count - 1].info->name);
    if (job->stage_mask & MESH_STAGES && job->stage_mask & ~(MESH_STAGES | STAGE(FRAGMENT)))
        return MISMATCH(error, "a mesh pipeline has no %s shader", job->stages[0].info->name);
    for (uint32_t i = 1; job->checked && i < job->stage_count && status == GTALLY_OK; i++)
        status = gtally_check_interface(&job->stages[i - 1], &job->stages[i], error);
    return status;
}

gtally_status pipeline_complete_stages(pipeline_job *job, gtally_error *error)
{
    const VkShaderStageFlags mask = job->stage_mask;
    if (mask == STAGE(COMPUTE))
        return GTALLY_OK;
    if (!(mask & STAGE(TESSELLATION_CONTROL)) != !(mask & STAGE(TESSELLATION_EVALUATION)))
        return MISMATCH(error, "give both tessellation shaders, control and evaluation: with one "
                               "name, or as a.tesc+b.tese");
    if ((mask & MESH_STAGES) == VK_SHADER_STAGE_TASK_BIT_EXT)
        return MISMATCH(
            error, "give the task shader's mesh shader too: with one name, or as a.task+b.mesh");
    gtally_status status = GTALLY_OK;
    if (!(mask & (STAGE(VERTEX) | MESH_STAGES))) {
        memmove(job->stages + 1, job->stages, job->stage_count++ * sizeof *job->stages);
        status = module_make_up(STAGE(VERTEX), &job->stages[1], &job->stages[0], error);
    }
    /* A program's pipeline with no fragment shader, such as a depth pass, is whole as it is. */
    if (status == GTALLY_OK && !(mask & STAGE(FRAGMENT)) &&
        !json_object_get(job->state, "color_formats")) {
        shader_stage *last = &job->stages[job->stage_count++ - 1];
        status = module_make_up(STAGE(FRAGMENT), last, last + 1, error);
    }
    return status;
}
