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
    job->has_bad_stage = status != GTALLY_OK;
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

static shader_stage *make_room(pipeline_job *job, uint32_t index)
{
    shader_stage *place = job->stages + index;
    memmove(place + 1, place, (job->stage_count++ - index) * sizeof *place);
    return place;
}

static gtally_status add_partner(pipeline_job *job, gtally_error *error)
{
    static const struct {
        VkShaderStageFlagBits stage, partner;
        bool partner_is_later;
    } pairs[] = {{STAGE(TESSELLATION_CONTROL), STAGE(TESSELLATION_EVALUATION), true},
                 {STAGE(TESSELLATION_EVALUATION), STAGE(TESSELLATION_CONTROL), false},
                 {VK_SHADER_STAGE_TASK_BIT_EXT, VK_SHADER_STAGE_MESH_BIT_EXT, true}};
    for (uint32_t i = 0; i < job->stage_count; i++) {
        for (size_t k = 0; k < GTALLY_COUNT_OF(pairs); k++) {
            if (job->stages[i].info->stage != pairs[k].stage || job->stage_mask & pairs[k].partner)
                continue;
            const bool is_later = pairs[k].partner_is_later;
            shader_stage *made = make_room(job, i + is_later);
            return module_make_up_partner(pairs[k].partner, is_later ? made - 1 : made + 1, made,
                                          error);
        }
    }
    return GTALLY_OK;
}

gtally_status pipeline_complete_stages(pipeline_job *job, gtally_error *error)
{
    const VkShaderStageFlags mask = job->stage_mask;
    if (mask == STAGE(COMPUTE))
        return GTALLY_OK;
    gtally_status status = add_partner(job, error);
    if (status == GTALLY_OK && !(mask & (STAGE(VERTEX) | MESH_STAGES)))
        status = module_make_up(STAGE(VERTEX), &job->stages[1], make_room(job, 0), error);
    /* A program's pipeline with no fragment shader, such as a depth pass, is whole as it is. */
    if (status == GTALLY_OK && !(mask & STAGE(FRAGMENT)) &&
        !json_object_get(job->state, "color_formats")) {
        shader_stage *last = &job->stages[job->stage_count++ - 1];
        status = module_make_up(STAGE(FRAGMENT), last, last + 1, error);
    }
    return status;
}
