/* Finding a compiler that works for a profile's target. */
#include "shader/profile.h"

#include "core/context/binding.h"
#include "util/error.h"

#include <spirv/unified1/spirv.h>
#include <string.h>

#define OP(name, words) ((words) << SpvWordCountShift | SpvOp##name)

/* void main() {} */
// clang-format off
static const uint32_t trivial_spirv[] = {
    SpvMagicNumber, 0x10000, 0, 5, 0,
    OP(Capability, 2), SpvCapabilityShader,
    OP(MemoryModel, 3), SpvAddressingModelLogical, SpvMemoryModelGLSL450,
    OP(EntryPoint, 5), SpvExecutionModelGLCompute, 1, 'm' | 'a' << 8 | 'i' << 16 | 'n' << 24, 0,
    OP(ExecutionMode, 6), 1, SpvExecutionModeLocalSize, 1, 1, 1,
    OP(TypeVoid, 2), 2,
    OP(TypeFunction, 3), 3, 2,
    OP(Function, 5), 2, 1, SpvFunctionControlMaskNone, 3,
    OP(Label, 2), 4,
    OP(Return, 1),
    OP(FunctionEnd, 1),
};
// clang-format on

static gtally_status try_route(gtally_shader_profile *profile, const gtally_compiler_route *route,
                               gtally_error *error)
{
    const gtally_pipeline_stage stage = {.stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                         .spirv = trivial_spirv,
                                         .spirv_bytes = sizeof trivial_spirv};
    const gtally_pipeline pipeline = {
        .flags = GTALLY_PIPELINE_UNCHECKED, .stages = &stage, .stage_count = 1};
    gtally_compiler *kept = &profile->jobs[0].compiler;
    gtally_shader_job trial = {.compiler = {.route = route, .adapter = kept->adapter}};
    gtally_shader_batch batch = {0};
    gtally_status status = gtally_profile_pipeline(profile, &trial, &pipeline, &batch, error);
    if (status == GTALLY_OK && batch.shaders->problem)
        status = GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED, "%s", batch.shaders->problem);
    gtally_arena_release(&trial.arena);
    if (status != GTALLY_OK) {
        gtally_compiler_stop(&trial.compiler);
        return status;
    }
    trial.compiler.timeout_ms = kept->timeout_ms;
    *kept = trial.compiler;
    for (uint32_t i = 0; i < profile->job_count; i++)
        profile->jobs[i].compiler.route = route;
    const char *how = route && route->description ? route->description : "";
    if (*kept->back_end)
        profile->info.back_end =
            gtally_arena_format(&profile->arena, "%s%s%s", kept->back_end, *how ? ", " : "", how);
    return GTALLY_OK;
}

gtally_status gtally_choose_compiler(gtally_shader_profile *profile, gtally_error *error)
{
    static const gtally_compiler_route own_driver = {.struct_size = sizeof own_driver};
    const gtally_backend *backend = &profile->backend;
    gtally_error cause = {"no driver for it is installed"};
    if (profile->is_recorded)
        return try_route(profile, NULL, error);
    if (!backend->calls->route) {
        const bool present = gtally_adapter_vulkan(profile->adapter);
        if (try_route(profile, present ? &own_driver : NULL, &cause) == GTALLY_OK)
            return GTALLY_OK;
    }
    /* A driver that starts and then fails has more to tell than one that knows no such chip. */
    gtally_status told = GTALLY_OK;
    const gtally_compiler_route *route = NULL;
    for (uint32_t i = 0;
         backend->calls->route && (route = backend->calls->route(backend->handle, i)); i++) {
        gtally_error failure;
        const gtally_status status = try_route(profile, route, &failure);
        if (status == GTALLY_OK)
            return GTALLY_OK;
        gtally_log(gtally_adapter_context(profile->adapter), GTALLY_LOG_DEBUG, "no compiler %s: %s",
                   route->description ? route->description : "in the driver", failure.message);
        if (told == GTALLY_OK || (status == GTALLY_ERROR_UNSUPPORTED && told != status)) {
            told = status;
            cause = failure;
        }
    }
    const gtally_shader_target *target = backend->target;
    return GTALLY_FAIL(
        error, GTALLY_ERROR_UNSUPPORTED, "cannot compile for %s here%s%s. The cause: %s",
        target->chip ? target->chip : profile->info.adapter, target->remedy ? ": " : "",
        target->remedy ? target->remedy : "", cause.message);
}
