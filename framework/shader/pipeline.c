/* One pipeline: to the compiler, then through the plugin's decoder and the analysis. */
#include "shader/profile.h"

#include "records/pipeline_description.h"
#include "shader/analysis/listing.h"
#include "shader/jobs.h"
#include "shader/stages.h"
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

static gtally_status ask_compiler(const gtally_shader_profile *profile, gtally_shader_job *job,
                                  const gtally_pipeline *pipeline, gtally_compiler_message *reply,
                                  gtally_error *error)
{
    if (!pipeline->stages || !pipeline->stage_count || pipeline->stage_count >= GTALLY_MAX_PARTS)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "a pipeline has 1 to %d stages",
                           GTALLY_MAX_PARTS - 1);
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
    request.json = json_pack("{ss sb ss* so}", "do", "compile", "checked",
                             !(pipeline->flags & GTALLY_PIPELINE_UNCHECKED), "representation",
                             profile->info.isa->representation, "stages", stages);
    if (status == GTALLY_OK)
        status = gtally_compiler_ask(&job->compiler, &request, reply, error);
    json_decref(request.json);
    return status;
}

/* Gives where the next one starts. */
static const char *unpack_statistic(const char *packed, gtally_driver_statistic *statistic)
{
    memcpy(&statistic->value, packed, sizeof statistic->value);
    statistic->name = packed + sizeof statistic->value;
    statistic->description = strchr(statistic->name, '\0') + 1;
    return strchr(statistic->description, '\0') + 1;
}

static void take_statistics(const gtally_backend *backend, gtally_arena *arena, gtally_part packed,
                            gtally_shader *shader)
{
    const char *start =
        packed.length ? gtally_arena_slice(arena, packed.bytes, packed.length) : NULL;
    if (!start)
        return;
    const char *end = start + packed.length;
    gtally_driver_statistic statistic;
    size_t count = 0;
    for (const char *next = start; next < end; count++)
        next = unpack_statistic(next, &statistic);
    gtally_driver_statistic *kept = GTALLY_ARENA_NEW(arena, gtally_driver_statistic, count);
    for (const char *next = start; kept && next < end;) {
        next = unpack_statistic(next, &statistic);
        if (!backend->calls->statistic ||
            backend->calls->statistic(backend->handle, &statistic, &shader->usage))
            kept[shader->statistic_count++] = statistic;
    }
    shader->statistics = kept;
}

static gtally_status decode(const gtally_shader_profile *profile, gtally_arena *arena,
                            const gtally_shader_code *code, gtally_shader *shader,
                            gtally_error *error)
{
    const gtally_backend *decoder = &profile->decoder;
    gtally_shader_listing listing;
    gtally_shader_listing_start(&listing, profile->info.isa, arena);
    gtally_status status =
        decoder->calls->decode(decoder->handle, code, &listing.sink, &shader->usage, error);
    if (status == GTALLY_OK)
        status = gtally_shader_listing_finish(&listing, shader, error);
    gtally_shader_listing_release(&listing);
    return status;
}

/* What one shader is made of. */
typedef struct origin {
    const gtally_pipeline_stage *stage; /* the last of those that it holds */
    uint32_t stages;
    const json_t *executable; /* may be NULL */
    gtally_part statistics;
    const char *text;
} origin;

static void make_shader(const gtally_shader_profile *profile, gtally_arena *arena,
                        const gtally_pipeline *pipeline, const json_t *reply, origin from,
                        gtally_shader *shader)
{
    const gtally_pipeline_stage *stage = from.stage;
    const gtally_shader identity = {
        .stages = from.stages,
        .stage = gtally_stages_name(arena, from.stages),
        .entry = gtally_arena_text(arena, stage->entry ? stage->entry : "main"),
        .hash = gtally_module_hash(stage->spirv, stage->spirv_bytes),
        .front_end = pipeline->front_end ? gtally_arena_text(arena, pipeline->front_end)
                                         : generator_name(arena, stage->spirv[2])};
    *shader = identity;
    gtally_shader_usage *usage = &shader->usage;
    gtally_shader_usage_init(usage);
    const uint32_t wave_size = gtally_json_word(from.executable, "wave_size");
    const uint32_t threads = gtally_json_word(json_object_get(reply, "workgroup_sizes"),
                                              gtally_stage_of(stage->stage)->name);
    usage->wave_size = wave_size ? wave_size : GTALLY_NONE;
    usage->workgroup_size = threads ? threads : GTALLY_NONE;
    take_statistics(&profile->backend, arena, from.statistics, shader);

    const gtally_shader_code code = {sizeof code,        from.stages, shader->entry,   stage->spirv,
                                     stage->spirv_bytes, from.text,   usage->wave_size};
    gtally_error error;
    if (!arena->failed && decode(profile, arena, &code, shader, &error) == GTALLY_OK) {
        gtally_assess_occupancy(profile, shader);
        return;
    }
    *shader = identity;
    gtally_shader_usage_init(usage);
    shader->occupancy.waves = GTALLY_NONE;
    shader->problem = arena->failed ? "out of memory" : gtally_arena_text(arena, error.message);
}

static const gtally_pipeline_stage *stage_in(const gtally_pipeline *pipeline, uint32_t stage)
{
    for (uint32_t i = 0; i < pipeline->stage_count; i++) {
        if (pipeline->stages[i].stage == stage)
            return &pipeline->stages[i];
    }
    return NULL;
}

/* Machine code gives a shader for each executable; SPIR-V one for each stage. */
static uint32_t find_origins(const gtally_pipeline *pipeline, const gtally_compiler_message *reply,
                             bool machine_code, origin *origins)
{
    const json_t *executables = json_object_get(reply->json, "executables");
    const uint32_t executable_count = reply->part_count / 2;
    uint32_t count = machine_code ? executable_count : 0;
    const gtally_stage_info *info = NULL;
    for (uint32_t order = 0; (info = gtally_stage_at(order)); order++) {
        const gtally_pipeline_stage *stage = stage_in(pipeline, info->stage);
        if (stage && !machine_code)
            origins[count++] = (origin){.stage = stage, .stages = info->stage};
        for (size_t i = executable_count; stage && i--;) {
            const json_t *executable = json_array_get(executables, i);
            if (!(gtally_json_word(executable, "stages") & info->stage))
                continue;
            origin *found = &origins[machine_code ? i : count - 1];
            *found = (origin){stage, found->stages | info->stage, executable, reply->parts[2 * i],
                              machine_code ? reply->parts[2 * i + 1].bytes : NULL};
        }
    }
    return count;
}

gtally_status gtally_profile_pipeline(const gtally_shader_profile *profile, gtally_shader_job *job,
                                      const gtally_pipeline *pipeline, gtally_shader_batch *batch,
                                      gtally_error *error)
{
    gtally_compiler_message reply = {0};
    const gtally_status status = ask_compiler(profile, job, pipeline, &reply, error);
    if (status != GTALLY_OK)
        return status;
    job->compile_ns += json_integer_value(json_object_get(reply.json, "compile_ns"));
    job->validation_ns += json_integer_value(json_object_get(reply.json, "validation_ns"));
    job->handling_ns += json_integer_value(json_object_get(reply.json, "other_ns"));

    const uint64_t start = gtally_thread_cpu_ns();
    origin origins[GTALLY_MAX_PARTS] = {0};
    const uint32_t count =
        find_origins(pipeline, &reply, profile->info.isa->representation, origins);
    gtally_shader *shaders = GTALLY_ARENA_NEW(&job->arena, gtally_shader, count);
    *batch = (gtally_shader_batch){shaders, 0};
    for (uint32_t i = 0; shaders && i < count; i++) {
        if (!origins[i].stage)
            continue;
        gtally_shader *shader = &shaders[batch->count++];
        make_shader(profile, &job->arena, pipeline, reply.json, origins[i], shader);
        uint32_t namesakes = 0;
        for (const gtally_shader *earlier = shaders; earlier < shader; earlier++)
            namesakes += earlier->stages == shader->stages;
        if (namesakes && shader->stage)
            shader->stage = gtally_arena_format(&job->arena, "%s-%u", shader->stage, namesakes + 1);
    }
    job->analysis_ns += gtally_thread_cpu_ns() - start;
    gtally_compiler_message_release(&reply);
    if (!shaders)
        return GTALLY_FAIL_MEMORY(error);
    return batch->count ? GTALLY_OK
                        : GTALLY_FAIL(error, GTALLY_ERROR_DRIVER,
                                      "the driver shows none of its machine code");
}
