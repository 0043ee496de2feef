#include "shader/profile.h"

#include "core/context/adapter_state.h"
#include "shader/code.h"
#include "shader/jobs.h"
#include "shader/recorded.h"
#include "util/params.h"

#include <stdlib.h>

#define GENERIC_TARGET "vulkan"

static void close_backend(gtally_backend *backend)
{
    if (backend->calls)
        backend->calls->close(backend->handle);
    *backend = (gtally_backend){0};
}

static bool is_whole(const gtally_ext_shader *calls)
{
    return calls && calls->struct_size >= sizeof *calls && calls->open && calls->close &&
           calls->describe;
}

static gtally_status open_best_backend(gtally_adapter *adapter, gtally_backend *best,
                                       gtally_error *error)
{
    const gtally_adapter_info *about = gtally_adapter_describe(adapter);
    gtally_error failure;
    gtally_error_format(&failure,
                        "no plugin can profile shaders for %s; 'gputally plugins' lists "
                        "them, and the target '" GENERIC_TARGET "' suits any GPU",
                        about->name);
    const gtally_binding *binding = NULL;
    for (uint32_t i = 0; (binding = gtally_adapter_binding(adapter, i)); i++) {
        gtally_backend next = {.calls = binding->plugin->extension(GTALLY_EXT_SHADER),
                               .plugin = binding->plugin};
        if (!is_whole(next.calls) ||
            next.calls->open(binding->source, about, &next.handle, &failure) != GTALLY_OK)
            continue;
        next.target = next.calls->describe(next.handle);
        const bool usable = next.target && (!next.target->isa || next.calls->decode);
        if (usable && (!best->calls || next.target->rank > best->target->rank)) {
            close_backend(best);
            *best = next;
        } else {
            close_backend(&next);
        }
    }
    return best->calls ? GTALLY_OK
                       : GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED, "%s", failure.message);
}

static gtally_status open_lister(gtally_shader_profile *profile, gtally_error *error)
{
    gtally_status status = gtally_adapter_open_target(gtally_adapter_context(profile->adapter),
                                                      GENERIC_TARGET, &profile->generic, error);
    if (status == GTALLY_OK)
        status = open_best_backend(profile->generic, &profile->lister, error);
    if (status == GTALLY_OK && !profile->lister.target->isa)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED, "no plugin can list SPIR-V");
    return status;
}

static gtally_status open_lines(gtally_shader_profile *profile, gtally_error *error)
{
    const gtally_ext_shader_lines *lines =
        profile->backend.plugin->extension(GTALLY_EXT_SHADER_LINES);
    if (!lines || lines->struct_size < sizeof *lines || !lines->probe || !lines->decode ||
        !profile->backend.target->isa->representation)
        return GTALLY_OK;
    profile->lines = lines;
    return open_lister(profile, error);
}

static gtally_status open_backends(gtally_shader_profile *profile, bool wants_lines,
                                   gtally_error *error)
{
    gtally_status status = open_best_backend(profile->adapter, &profile->backend, error);
    if (status != GTALLY_OK && !profile->is_recorded)
        return status;
    const gtally_isa *isa = status == GTALLY_OK ? profile->backend.target->isa : NULL;
    if (isa && !(profile->is_recorded && isa->representation)) {
        profile->decoder = profile->backend;
        return wants_lines ? open_lines(profile, error) : GTALLY_OK;
    }
    status = open_lister(profile, error);
    profile->decoder = profile->lister;
    /* No plugin knows the recorded GPU, so its statistics are shown as they are. */
    if (status == GTALLY_OK && !profile->backend.calls)
        status = open_best_backend(profile->generic, &profile->backend, error);
    return status;
}

static gtally_status set_up(gtally_shader_profile *profile, const gtally_shader_params *params,
                            gtally_error *error)
{
    const gtally_status status =
        open_backends(profile, params->flags & GTALLY_SHADER_WANT_LINES, error);
    if (status != GTALLY_OK)
        return status;
    profile->info =
        (gtally_shader_profile_info){.struct_size = sizeof profile->info,
                                     .abi_version = 1,
                                     .plugin = profile->backend.plugin->name,
                                     .adapter = gtally_adapter_describe(profile->adapter)->name,
                                     .target = profile->backend.target,
                                     .isa = profile->decoder.target->isa};
    for (gtally_isa_table table = 0; table < GTALLY_ISA_TABLE_COUNT; table++)
        profile->used[table] =
            GTALLY_ARENA_NEW(&profile->arena, bool, profile->info.isa->entry_counts[table]);
    const uint32_t job_count = gtally_shader_job_count(params->jobs);
    profile->jobs = GTALLY_ARENA_NEW(&profile->arena, gtally_shader_job, job_count);
    if (profile->arena.failed)
        return GTALLY_FAIL_MEMORY(error);
    for (; profile->job_count < job_count; profile->job_count++)
        profile->jobs[profile->job_count].compiler = (gtally_compiler){
            .adapter = gtally_adapter_describe(profile->adapter), .timeout_ms = params->timeout_ms};
    return GTALLY_OK;
}

/* A recorded one takes the adapter over, even if this fails. */
static gtally_status create(gtally_adapter *adapter, bool is_recorded,
                            const gtally_shader_params *params, gtally_shader_profile **profile,
                            gtally_error *error)
{
    gtally_shader_profile *made = calloc(1, sizeof *made);
    if (!made) {
        gtally_adapter_close(is_recorded ? adapter : NULL);
        return GTALLY_FAIL_MEMORY(error);
    }
    made->adapter = adapter;
    made->is_recorded = is_recorded;
    const gtally_status status = set_up(made, params, error);
    if (status == GTALLY_OK)
        *profile = made;
    else
        gtally_shader_profile_destroy(made);
    return status;
}

gtally_status gtally_shader_profile_create(gtally_adapter *adapter,
                                           const gtally_shader_params *given,
                                           gtally_shader_profile **profile, gtally_error *error)
{
    if (!adapter || !profile)
        return GTALLY_FAIL_NULL(error);
    *profile = NULL;
    gtally_shader_params params;
    const gtally_status status = GTALLY_READ_PARAMS(&params, given, error);
    return status == GTALLY_OK ? create(adapter, false, &params, profile, error) : status;
}

/* With no address, so that no plugin takes a GPU of this machine for it. */
static gtally_status open_absent(gtally_context *context, gtally_adapter_info info,
                                 gtally_adapter **adapter, gtally_error *error)
{
    memset(info.uuid, 0, sizeof info.uuid);
    *info.pci_address = '\0';
    *adapter = gtally_adapter_new(context, &info);
    return *adapter ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

gtally_status gtally_shader_profile_create_recorded(gtally_context *context,
                                                    const gtally_adapter_info *recorded_on,
                                                    const gtally_shader_params *given,
                                                    gtally_shader_profile **profile,
                                                    gtally_error *error)
{
    *profile = NULL;
    gtally_shader_params params;
    gtally_adapter *adapter = NULL;
    gtally_status status = GTALLY_READ_PARAMS(&params, given, error);
    if (status == GTALLY_OK)
        status = recorded_on ? open_absent(context, *recorded_on, &adapter, error)
                             : gtally_adapter_open_target(context, GENERIC_TARGET, &adapter, error);
    if (status == GTALLY_OK)
        status = create(adapter, true, &params, profile, error);
    if (status == GTALLY_OK && recorded_on)
        (*profile)->info.back_end = gtally_arena_format(
            &(*profile)->arena, "%s %s, on %s, as the run has it", recorded_on->driver_name,
            recorded_on->driver_info, recorded_on->name);
    return status;
}

void gtally_shader_profile_destroy(gtally_shader_profile *profile)
{
    if (!profile)
        return;
    for (uint32_t i = 0; i < profile->job_count; i++) {
        gtally_compiler_stop(&profile->jobs[i].compiler);
        for (uint32_t k = 0; k < GTALLY_MAX_LINE_PROBES; k++)
            gtally_compiler_stop(&profile->jobs[i].probes[k]);
        gtally_arena_release(&profile->jobs[i].arena);
    }
    close_backend(&profile->lister);
    close_backend(&profile->backend);
    gtally_adapter_close(profile->generic);
    if (profile->is_recorded)
        gtally_adapter_close(profile->adapter);
    free(profile->shaders.items);
    gtally_arena_release(&profile->arena);
    free(profile);
}

typedef struct addition {
    gtally_shader_profile *profile;
    const gtally_pipeline *pipelines;
    gtally_shader_batch *batches;
} addition;

/* A failure is one shader with a problem. */
static void profile_whole(const gtally_shader_profile *profile, gtally_shader_job *job,
                          const gtally_pipeline *pipeline, gtally_shader_batch *batch)
{
    gtally_error error;
    const gtally_status status =
        pipeline->problem ? GTALLY_FAIL(&error, GTALLY_ERROR_INPUT, "%s", pipeline->problem)
                          : gtally_profile_pipeline(profile, job, pipeline, batch, &error);
    if (status != GTALLY_OK) {
        gtally_shader failed = {.problem = gtally_arena_text(&job->arena, error.message),
                                .entry = "",
                                .occupancy.waves = GTALLY_NONE};
        gtally_shader_usage_init(&failed.usage);
        for (uint32_t i = 0; pipeline->stages && i < pipeline->stage_count; i++) {
            failed.stages |= pipeline->stages[i].stage;
            if (pipeline->stages[i].spirv)
                failed.hash ^=
                    gtally_code_hash(pipeline->stages[i].spirv, pipeline->stages[i].spirv_bytes);
        }
        failed.stage = gtally_stages_name(&job->arena, failed.stages);
        batch->shaders = gtally_arena_copy(&job->arena, &failed, 1, sizeof failed);
        batch->count = batch->shaders != NULL;
    }
}

static void profile_apart(const gtally_shader_profile *profile, gtally_shader_job *job,
                          const gtally_pipeline *pipeline, gtally_shader_batch *batch)
{
    *batch = (gtally_shader_batch){
        .shaders = GTALLY_ARENA_NEW(&job->arena, gtally_shader, pipeline->stage_count)};
    for (uint32_t i = 0; batch->shaders && i < pipeline->stage_count; i++) {
        gtally_pipeline alone = *pipeline;
        alone.stages = &pipeline->stages[i];
        alone.stage_count = 1;
        gtally_shader_batch part = {0};
        profile_whole(profile, job, &alone, &part);
        if (part.count)
            batch->shaders[batch->count++] = *part.shaders;
    }
}

static void add_one(void *user_data, uint32_t job_index, uint32_t index)
{
    const addition *adding = user_data;
    gtally_shader_job *job = &adding->profile->jobs[job_index];
    const gtally_pipeline *pipeline = &adding->pipelines[index];
    gtally_shader_batch *batch = &adding->batches[index];
    const uint64_t start = gtally_thread_cpu_ns() - job->analysis_ns;
    profile_whole(adding->profile, job, pipeline, batch);
    /* A state is that of all its stages together. */
    if (batch->has_bad_stage && pipeline->stage_count > 1 && !pipeline->state)
        profile_apart(adding->profile, job, pipeline, batch);
    for (uint32_t i = 0; i < batch->count; i++) {
        batch->shaders[i].struct_size = sizeof *batch->shaders;
        batch->shaders[i].pipeline = adding->profile->pipeline_count + index;
        batch->shaders[i].name =
            gtally_arena_text(&job->arena, pipeline->name ? pipeline->name : "");
    }
    job->handling_ns += gtally_thread_cpu_ns() - job->analysis_ns - start;
}

static void mark_links(bool *used, gtally_links links)
{
    for (uint32_t i = 0; i < links.count; i++)
        used[links.items[i].type] = true;
}

static void note_use(gtally_shader_profile *profile, const gtally_shader *shader)
{
    bool *const *used = profile->used;
    const gtally_isa_entry *types = profile->info.isa->entries[GTALLY_ISA_INSTRUCTION_TYPES];
    for (uint32_t i = 0; i < shader->instruction_count; i++) {
        const gtally_instruction *instruction = &shader->instructions[i];
        used[GTALLY_ISA_INSTRUCTION_TYPES][instruction->type] = true;
        used[GTALLY_ISA_CATEGORIES][types[instruction->type].category] = true;
        mark_links(used[GTALLY_ISA_DEPENDENCY_TYPES], instruction->waits_for);
    }
    for (uint32_t i = 0; i < shader->block_count; i++)
        mark_links(used[GTALLY_ISA_BRANCH_TYPES], shader->blocks[i].successors);
    for (uint32_t i = 0; i < shader->register_count; i++)
        used[GTALLY_ISA_REGISTER_TYPES][shader->registers[i].type] = true;
    const char **front_end = &profile->info.front_end;
    if (shader->front_end)
        *front_end = !*front_end || strcmp(*front_end, shader->front_end) == 0 ? shader->front_end
                                                                               : "various";
}

static bool collect(gtally_shader_profile *profile, const gtally_shader_batch *batches,
                    uint32_t count)
{
    gtally_shader_profile_info *info = &profile->info;
    info->compile_ns = info->validation_ns = info->analysis_ns = info->handling_ns = 0;
    for (const gtally_shader_job *job = profile->jobs; job < profile->jobs + profile->job_count;
         job++) {
        if (job->arena.failed)
            return false;
        info->compile_ns += job->compile_ns;
        info->validation_ns += job->validation_ns;
        info->analysis_ns += job->analysis_ns;
        info->handling_ns += job->handling_ns;
    }
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < batches[i].count; k++) {
            if (!GTALLY_APPEND(&profile->shaders, &batches[i].shaders[k]))
                return false;
            note_use(profile, &batches[i].shaders[k]);
            info->shader_count++;
        }
    }
    return true;
}

gtally_status gtally_shader_profile_add(gtally_shader_profile *profile,
                                        const gtally_pipeline *pipelines, uint32_t count,
                                        gtally_error *error)
{
    if (!profile || (count && !pipelines))
        return GTALLY_FAIL_NULL(error);
    for (uint32_t i = 0; i < count; i++) {
        if (pipelines[i].struct_size != sizeof *pipelines)
            return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                               "%s: set struct_size to the size of the struct", __func__);
    }
    if (!profile->has_compiler) {
        const gtally_status status = gtally_choose_compiler(profile, error);
        if (status != GTALLY_OK)
            return status;
        profile->has_compiler = true;
    }
    addition adding = {profile, pipelines, calloc(count + 1, sizeof *adding.batches)};
    if (!adding.batches)
        return GTALLY_FAIL_MEMORY(error);
    gtally_shader_jobs_run(profile->job_count, count, add_one, &adding);
    const bool collected = collect(profile, adding.batches, count);
    profile->pipeline_count += count;
    free(adding.batches);
    return collected ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

const gtally_shader_profile_info *
gtally_shader_profile_describe(const gtally_shader_profile *profile)
{
    return profile ? &profile->info : NULL;
}

uint32_t gtally_shader_profile_entry(const gtally_shader_profile *profile, gtally_isa_table table,
                                     uint32_t which, uint32_t first)
{
    if (!profile || table >= GTALLY_ISA_TABLE_COUNT)
        return GTALLY_NONE;
    for (uint32_t id = first; id < profile->info.isa->entry_counts[table]; id++) {
        if (which == GTALLY_ENTRIES_ALL || profile->used[table][id])
            return id;
    }
    return GTALLY_NONE;
}

const gtally_shader *gtally_shader_profile_shader(const gtally_shader_profile *profile,
                                                  uint32_t index)
{
    return profile && index < profile->shaders.count ? profile->shaders.items[index] : NULL;
}
