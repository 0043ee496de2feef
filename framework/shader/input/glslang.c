#include "shader/input/file.h"

#include "shader/stages.h"
#include "util/array.h"
#include "util/error.h"
#include "util/io.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define GLSLANG "glslangValidator"

typedef struct glslang_call {
    GTALLY_ARRAY(const char *) words;
    gtally_arena arena;
} glslang_call;

static void add(glslang_call *line, const char *const *words)
{
    for (; *words; words++)
        line->arena.failed |= !GTALLY_APPEND(&line->words, *words);
}

#define ADD(line, ...) add((line), (const char *const[]){__VA_ARGS__, NULL})

/* A name such as blur.comp, blur.frag.glsl or blur.vert.hlsl gives the stage and the language. */
static const gtally_stage_info *read_name(const char *path, gtally_arena *arena, bool *hlsl)
{
    char *name = gtally_arena_text(arena, basename(path));
    const gtally_stage_info *stage = NULL;
    for (char *dot; name && !stage && (dot = strrchr(name, '.')); *dot = '\0') {
        *hlsl |= strcasecmp(dot, ".hlsl") == 0;
        stage = gtally_stage_named(dot + 1);
    }
    return stage;
}

static gtally_status write_command(glslang_call *line, const char *path, bool from_output,
                                   const gtally_pipeline_files_params *params, gtally_error *error)
{
    bool hlsl = false;
    const gtally_stage_info *stage = read_name(path, &line->arena, &hlsl);
    if (params->stage)
        stage = gtally_stage_named(params->stage);
    if (!stage)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "it is not SPIR-V, and its name gives no stage; name source files like "
                           "a.comp, a.frag.glsl or a.vert.hlsl, or give the stage");
    ADD(line, GLSLANG, "--quiet", "-g", "--target-env", "vulkan1.2", "-S", stage->suffix, "-o",
        "/dev/stdin", "--auto-map-bindings");
    /* HLSL's b, t, s and u registers each count from 0. */
    if (hlsl)
        ADD(line, "-D", "-e", params->entry ? params->entry : "main", "--hlsl-iomap",
            "--shift-texture-binding", "128", "--shift-sampler-binding", "256",
            "--shift-image-binding", "384", "--shift-uav-binding", "384", "--shift-ssbo-binding",
            "128");
    for (const char *const *define = params->defines; define && *define; define++)
        ADD(line, gtally_arena_format(&line->arena, "-D%s", *define));
    for (const char *const *folder = params->include_folders; folder && *folder; folder++)
        ADD(line, gtally_arena_format(&line->arena, "-I%s", *folder));
    if (from_output)
        ADD(line, gtally_arena_format(&line->arena, "-I%.*s.", (int)(basename(path) - path), path),
            "/dev/stdin");
    else
        ADD(line, gtally_arena_format(&line->arena, "%s%s", *path == '-' ? "./" : "", path));
    if (!GTALLY_APPEND(&line->words, NULL) || line->arena.failed)
        return GTALLY_FAIL_MEMORY(error);
    return GTALLY_OK;
}

gtally_status gtally_run_glslang(const char *path, bool from_output,
                                 const gtally_pipeline_files_params *params, int output,
                                 gtally_error *error)
{
    glslang_call line = {0};
    gtally_child child = {0};
    gtally_status status = write_command(&line, path, from_output, params, error);
    if (status == GTALLY_OK)
        status = gtally_child_start(
            &child, &(gtally_child_params){line.words.items, .input = &output}, error);
    free(line.words.items);
    gtally_arena_release(&line.arena);
    if (status == GTALLY_ERROR_NOT_FOUND)
        return GTALLY_FAIL(error, status,
                           "GLSL and HLSL need " GLSLANG " on PATH; install glslang-tools");
    if (status != GTALLY_OK)
        return status;
    char said[800];
    const bool has_ended = gtally_child_wait(&child, gtally_deadline_after(params->timeout_ms));
    gtally_read_printed(child.printed, GTALLY_EXCERPT_START, said, sizeof said);
    const int ending = gtally_child_stop(&child);
    if (!has_ended)
        return GTALLY_FAIL(error, GTALLY_ERROR_TIMEOUT,
                           "glslang did not finish within the time limit");
    const char *complaint = strstr(said, "ERROR: ");
    return ending ? GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "glslang cannot compile it: %s",
                                complaint ? complaint + strlen("ERROR: ") : said)
                  : GTALLY_OK;
}

const char *gtally_glslang_version(gtally_arena *arena)
{
    gtally_child child = {0};
    char said[80] = "";
    const gtally_child_params params = {.words = (const char *[]){GLSLANG, "--version", NULL}};
    if (gtally_child_start(&child, &params, NULL) == GTALLY_OK &&
        gtally_child_wait(&child, gtally_deadline_after(0)))
        gtally_read_printed(child.printed, GTALLY_EXCERPT_START, said, sizeof said);
    gtally_child_stop(&child);
    char version[32] = "";
    if (sscanf(said, "Glslang Version: %*[0-9]:%31s", version) != 1)
        return "glslang";
    return gtally_arena_format(arena, "glslang %s", version);
}
