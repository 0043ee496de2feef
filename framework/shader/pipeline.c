/* One pipeline: to the compiler, then through the plugin's decoder and the analysis. */
#include "shader/profile.h"

#include "records/pipeline_description.h"
#include "shader/analysis/listing.h"
#include "shader/code.h"
#include "shader/jobs.h"
#include "shader/lines.h"
#include "shader/origins.h"
#include "shader/stages.h"
#include "shader/statistics.h"
#include "util/error.h"

#include <spirv/unified1/spirv.h>
#include <string.h>

const char *gtally_stages_name(gtally_arena *arena, uint32_t stages)
{
    const char *name = "";
    const gtally_stage_info *info = NULL;
    for (uint32_t i = 0; name && (info = gtally_stage_at(i)); i++) {
        if (stages & info->stage)
            name = gtally_arena_format(arena, "%s%s%s", name, *name ? "+" : "", info->name);
    }
    return name;
}

/* The tools that Khronos has given numbers to, as far as they are in common use. */
static const char *generator_name(gtally_arena *arena, uint32_t word)
{
    static const char *const tools[] = {[7] = "SPIRV-Tools assembler",
                                        [8] = "glslang",
                                        [13] = "shaderc",
                                        [14] = "DXC",
                                        [17] = "SPIRV-Tools linker",
                                        [18] = "vkd3d",
                                        [21] = "clspv",
                                        [23] = "Tint",
                                        [24] = "ANGLE",
                                        [27] = "rust-gpu",
                                        [28] = "Naga"};
    const uint32_t tool = word >> 16;
    if (tool < GTALLY_COUNT_OF(tools) && tools[tool])
        return gtally_arena_format(arena, "%s (generator revision %u)", tools[tool], word & 0xffff);
    return tool ? gtally_arena_format(arena, "SPIR-V generator %u", tool) : "an unnamed tool";
}

static gtally_status check_stage(const gtally_pipeline_stage *stage, gtally_error *error)
{
    enum { HEADER_BYTES = 20 };
    if (!gtally_stage_of(stage->stage))
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "0x%x is no shader stage", stage->stage);
    if (stage->spirv_bytes > GTALLY_MAX_SHADER_BYTES)
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT, "its SPIR-V is past the limit of %u MiB",
                           GTALLY_MAX_SHADER_BYTES >> 20);
    if (!stage->spirv || stage->spirv_bytes < HEADER_BYTES ||
        stage->spirv_bytes % sizeof *stage->spirv || stage->spirv[0] != SpvMagicNumber)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "its code is not SPIR-V, or is cut short");
    for (uint32_t i = 0; i < stage->constant_count; i++) {
        if (!stage->constants || stage->constants[i].bytes > sizeof stage->constants->bits)
            return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                               "a specialization constant has over 8 bytes");
    }
    return GTALLY_OK;
}

/* A pipeline that the compiler has answered for. */
typedef struct compiled_pipeline {
    const gtally_pipeline *pipeline;
    json_t *state;
    gtally_compiler_message reply;
    gtally_probe_replies probes;
    const json_t *executables; /* the compiler's, if it made any; else the recorded ones */
    const json_t *recorded;    /* the same ones as the program had them, or NULL */
} compiled_pipeline;

static gtally_status ask_compiler(const gtally_shader_profile *profile, gtally_shader_job *job,
                                  compiled_pipeline *compiled, bool reflect_only,
                                  gtally_error *error)
{
    const gtally_pipeline *pipeline = compiled->pipeline;
    if (!pipeline->stages || !pipeline->stage_count || pipeline->stage_count > GTALLY_MAX_STAGES)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "a pipeline has 1 to %d stages",
                           GTALLY_MAX_STAGES);
    gtally_compiler_message request = {.part_count = pipeline->stage_count};
    json_t *stages = json_array();
    gtally_status status = GTALLY_OK;
    for (uint32_t i = 0; i < pipeline->stage_count && status == GTALLY_OK; i++) {
        const gtally_pipeline_stage *stage = &pipeline->stages[i];
        request.parts[i] = (gtally_part){stage->spirv, stage->spirv_bytes};
        status = check_stage(stage, error);
        if (status == GTALLY_OK && json_array_append_new(stages, gtally_stage_to_json(stage)) != 0)
            status = GTALLY_FAIL_MEMORY(error);
    }
    request.parts[request.part_count++] =
        (gtally_part){pipeline->state, pipeline->state ? strlen(pipeline->state) : 0};
    request.json = json_pack("{ss sb sb ss* so}", "do", "compile", "reflect_only", reflect_only,
                             "checked", !(pipeline->flags & GTALLY_PIPELINE_UNCHECKED),
                             "representation", profile->info.isa->representation, "stages", stages);
    if (status == GTALLY_OK)
        status = gtally_compiler_ask(&job->compiler, &request, &compiled->reply, error);
    if (status == GTALLY_OK)
        gtally_probe_lines(profile, job, &request, &compiled->reply, &compiled->probes);
    json_decref(request.json);
    return status;
}

static gtally_status decode(const gtally_shader_profile *profile, gtally_arena *arena,
                            const compiled_pipeline *compiled, uint32_t executable,
                            const gtally_shader_code *code, gtally_shader *shader,
                            gtally_error *error)
{
    const gtally_backend *decoder = &profile->decoder;
    gtally_shader_listing listing;
    gtally_shader_listing_start(&listing, profile->info.isa, arena);
    gtally_status status =
        compiled->probes.count
            ? gtally_decode_with_lines(profile, compiled->pipeline, &compiled->probes, executable,
                                       code, &listing.sink, &shader->usage, error)
            : decoder->calls->decode(decoder->handle, code, &listing.sink, &shader->usage, error);
    if (status == GTALLY_OK)
        status = gtally_shader_listing_finish(&listing, shader, error);
    gtally_shader_listing_release(&listing);
    return status;
}

static void take_usage(const gtally_shader_profile *profile, gtally_arena *arena,
                       const compiled_pipeline *compiled, gtally_origin from, gtally_shader *shader)
{
    gtally_shader_usage *usage = &shader->usage;
    const uint32_t wave_size =
        gtally_json_word(json_array_get(compiled->executables, from.executable), "wave_size");
    const uint32_t threads =
        gtally_json_word(json_object_get(compiled->reply.json, "workgroup_sizes"),
                         gtally_stage_of(from.stage->stage)->name);
    usage->wave_size = wave_size ? wave_size : GTALLY_NONE;
    usage->workgroup_size = threads ? threads : GTALLY_NONE;
    if (from.executable < compiled->reply.part_count / 2)
        gtally_take_packed_statistics(&profile->backend, arena,
                                      compiled->reply.parts[2 * (size_t)from.executable], shader);
    const json_t *recorded = json_array_get(compiled->recorded, from.executable);
    const uint32_t listed_bytes = usage->code_bytes;
    if (recorded)
        gtally_take_recorded_statistics(&profile->backend, arena, recorded, shader);
    if (profile->info.isa->representation)
        usage->code_bytes = listed_bytes;
    else /* It takes the plugin's decoder to tell whether shared memory is what limits them. */
        usage->waves_by_shared_memory = GTALLY_NONE;
}

static void make_shader(const gtally_shader_profile *profile, gtally_arena *arena,
                        const compiled_pipeline *compiled, gtally_origin from,
                        gtally_shader *shader)
{
    const gtally_pipeline_stage *stage = from.stage;
    const char *front_end = compiled->pipeline->front_end;
    gtally_shader identity = {
        .stages = from.stages,
        .stage = from.traverses ? "traversal" : gtally_stages_name(arena, from.stages),
        .entry = gtally_arena_text(arena, stage->entry ? stage->entry : "main"),
        .hash = gtally_code_hash(stage->spirv, stage->spirv_bytes),
        .front_end = front_end ? gtally_arena_text(arena, front_end)
                               : generator_name(arena, stage->spirv[2])};
    gtally_shader_usage_init(&identity.usage);
    *shader = identity;
    take_usage(profile, arena, compiled, from, shader);

    const char *text = profile->info.isa->representation
                           ? compiled->reply.parts[2 * (size_t)from.executable + 1].bytes
                           : NULL;
    const gtally_shader_code code = {
        sizeof code,        from.stages, shader->entry,          stage->spirv,
        stage->spirv_bytes, text,        shader->usage.wave_size};
    gtally_error error;
    if (!arena->failed &&
        decode(profile, arena, compiled, from.executable, &code, shader, &error) == GTALLY_OK) {
        gtally_assess_occupancy(profile, shader);
        return;
    }
    *shader = identity;
    shader->occupancy.waves = GTALLY_NONE;
    shader->problem = arena->failed ? "out of memory" : gtally_arena_text(arena, error.message);
}

static gtally_status make_shaders(const gtally_shader_profile *profile, gtally_arena *arena,
                                  const compiled_pipeline *compiled, gtally_shader_batch *batch,
                                  gtally_error *error)
{
    gtally_origin origins[GTALLY_MAX_EXECUTABLES] = {0};
    const uint32_t count =
        gtally_find_origins(compiled->pipeline, compiled->state, compiled->executables,
                            profile->info.isa->representation, origins);
    gtally_shader *shaders = GTALLY_ARENA_NEW(arena, gtally_shader, count);
    if (!shaders)
        return GTALLY_FAIL_MEMORY(error);
    *batch = (gtally_shader_batch){.shaders = shaders};
    for (uint32_t i = 0; i < count; i++) {
        if (!origins[i].stage)
            continue;
        gtally_shader *shader = &shaders[batch->count++];
        make_shader(profile, arena, compiled, origins[i], shader);
        uint32_t namesakes = 0;
        for (uint32_t k = 0; k < i; k++)
            namesakes += origins[k].stage && origins[k].stages == origins[i].stages &&
                         origins[k].traverses == origins[i].traverses;
        if (namesakes && shader->stage)
            shader->stage = gtally_arena_format(arena, "%s-%u", shader->stage, namesakes + 1);
    }
    if (batch->count)
        return GTALLY_OK;
    return GTALLY_FAIL(error, GTALLY_ERROR_DRIVER, "the driver shows none of its machine code%s",
                       compiled->pipeline->stages->stage & GTALLY_RAY_STAGES
                           ? ": it compiles this stage only into a whole pipeline. Use a newer "
                             "driver, or a run of the program"
                           : "");
}

static bool have_same_stages(const json_t *executables, const json_t *others)
{
    for (size_t i = 0; i < json_array_size(executables); i++) {
        if (gtally_json_word(json_array_get(executables, i), "stages") !=
            gtally_json_word(json_array_get(others, i), "stages"))
            return false;
    }
    return json_array_size(executables) == json_array_size(others);
}

gtally_status gtally_profile_pipeline(const gtally_shader_profile *profile, gtally_shader_job *job,
                                      const gtally_pipeline *pipeline, gtally_shader_batch *batch,
                                      gtally_error *error)
{
    compiled_pipeline compiled = {
        pipeline, .state = pipeline->state ? json_loads(pipeline->state, 0, NULL) : NULL};
    compiled.executables = compiled.recorded = gtally_recorded_executables(profile, compiled.state);
    const bool has_all = compiled.recorded && !profile->info.isa->representation;
    gtally_status status = ask_compiler(profile, job, &compiled, has_all, error);
    const json_t *reply = compiled.reply.json;
    job->compile_ns += json_integer_value(json_object_get(reply, "compile_ns"));
    job->validation_ns += json_integer_value(json_object_get(reply, "validation_ns"));
    job->handling_ns += json_integer_value(json_object_get(reply, "other_ns"));
    batch->has_bad_stage = json_is_true(json_object_get(reply, "has_bad_stage"));
    if (!has_all)
        compiled.executables = json_object_get(reply, "executables");
    if (!have_same_stages(compiled.executables, compiled.recorded))
        compiled.recorded = NULL;

    const uint64_t start = gtally_thread_cpu_ns();
    if (status == GTALLY_OK)
        status = make_shaders(profile, &job->arena, &compiled, batch, error);
    job->analysis_ns += gtally_thread_cpu_ns() - start;
    gtally_compiler_message_release(&compiled.reply);
    gtally_probe_replies_release(&compiled.probes);
    json_decref(compiled.state);
    return status;
}
