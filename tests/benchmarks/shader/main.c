/* bench-shader TARGET COPIES INPUT...
 *
 * For each run or shader file: the CPU time of the driver's compiling, and of all that gputally
 * adds. With more than one copy of the pipelines, also the time on one core against that on all. */
#include "run/recorded_pipelines.h"
#include "shader/jobs.h"

#include <gputally/abi/helpers.h>
#include <gputally/shader.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static gtally_error error;

static void require(gtally_status status)
{
    if (status != GTALLY_OK) {
        fprintf(stderr, "bench-shader: %s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

static const gtally_pipeline *load(const char *path, uint32_t *count)
{
    static gtally_recorded_pipelines recorded;
    if (!strstr(path, ".gtally")) {
        gtally_pipeline_list *list = NULL;
        require(gtally_pipeline_list_load(&path, 1, NULL, &list, &error));
        return gtally_pipeline_list_items(list, count);
    }
    gtally_run *run = NULL;
    recorded.count = 0;
    require(gtally_run_open(path, &run, &error));
    require(gtally_load_recorded_pipelines(run, &recorded, &error));
    gtally_run_close(run);
    *count = recorded.count;
    return recorded.pipelines;
}

typedef struct outcome {
    gtally_shader_profile_info info;
    uint64_t instructions;
    uint64_t wall_ns;
    bool compiled;
} outcome;

static outcome measure(gtally_adapter *adapter, uint32_t jobs, const gtally_pipeline *pipelines,
                       uint32_t count)
{
    gtally_shader_profile *profile = NULL;
    require(gtally_shader_profile_create(
        adapter, &(gtally_shader_params){sizeof(gtally_shader_params), jobs, 600000, 0}, &profile,
        &error));
    require(gtally_shader_profile_add(profile, NULL, 0, &error));
    const uint64_t start = gtally_monotonic_ns();
    require(gtally_shader_profile_add(profile, pipelines, count, &error));
    outcome result = {*gtally_shader_profile_describe(profile), 0, gtally_monotonic_ns() - start,
                      false};
    result.compiled = result.info.back_end;
    for (uint32_t i = 0; i < result.info.shader_count; i++) {
        const gtally_shader *shader = gtally_shader_profile_shader(profile, i);
        snprintf(error.message, sizeof error.message, "%s", shader->problem ? shader->problem : "");
        require(shader->problem ? GTALLY_ERROR_INPUT : GTALLY_OK);
        result.instructions += shader->instruction_count;
    }
    gtally_shader_profile_destroy(profile);
    return result;
}

static void report(gtally_adapter *adapter, const char *target, const char *path, uint32_t copies)
{
    uint32_t count = 0;
    const gtally_pipeline *pipelines = load(path, &count);
    gtally_pipeline *all = calloc((size_t)count * copies + 1, sizeof *all);
    for (uint32_t i = 0; all && i < count * copies; i++)
        all[i] = pipelines[i % count];
    const outcome one = measure(adapter, 1, all, count * copies);
    const gtally_shader_profile_info *info = &one.info;
    printf("%-6s %s: %u shaders, %lu instructions; analysis %.0f ns an instruction", target, path,
           info->shader_count, (unsigned long)one.instructions,
           (double)info->analysis_ns / one.instructions);
    const double percent = info->compile_ns / 100.0;
    if (one.compiled)
        printf("; compiling %.0f ms, analysis +%.1f%%, handling +%.1f%%, validation +%.1f%%",
               info->compile_ns / 1e6, info->analysis_ns / percent, info->handling_ns / percent,
               info->validation_ns / percent);
    if (copies > 1)
        printf("; %.1f times as fast on %u cores",
               (double)one.wall_ns / measure(adapter, 0, all, count * copies).wall_ns,
               gtally_shader_job_count(0));
    putchar('\n');
    fflush(stdout);
    free(all);
}

int main(int argc, char **argv)
{
    const uint32_t copies = argc > 3 ? strtoul(argv[2], NULL, 10) : 0;
    if (!copies) {
        fputs("usage: bench-shader TARGET COPIES INPUT...\n", stderr);
        return EXIT_FAILURE;
    }
    gtally_context *context = NULL;
    gtally_adapter *adapter = NULL;
    require(gtally_context_create(NULL, &context, &error));
    require(gtally_adapter_open_target(context, argv[1], &adapter, &error));
    for (int i = 3; i < argc; i++)
        report(adapter, argv[1], argv[i], copies);
    return EXIT_SUCCESS;
}
