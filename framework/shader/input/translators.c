#include "shader/input/translators.h"

#include "shader/input/debug_text.h"
#include "util/error.h"
#include "util/io.h"
#include "util/process.h"
#include "util/scratch.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A file in memory is the child's stdin, and takes its SPIR-V. */
#define MEMORY_FILE "/dev/stdin"

/* With this glslang tells of SPIR-V that fails --spirv-val, and still exits with 0. */
#define GLSLANG_INVALID "SPIRV-Tools Validation Errors error:"

typedef struct translator_call {
    GTALLY_ARRAY(const char *) words;
    gtally_arena arena;
    bool checked;
    const char *environment; /* for GLSL */
} translator_call;

static void add(translator_call *line, const char *const *words)
{
    for (; *words; words++)
        line->arena.failed |= !GTALLY_APPEND(&line->words, *words);
}

#define ADD(line, ...) add((line), (const char *const[]){__VA_ARGS__, NULL})
#define FORMAT(line, ...) gtally_arena_format(&(line)->arena, __VA_ARGS__)

static void glslang_options(translator_call *line, const gtally_shader_source *source,
                            const char *output)
{
    ADD(line, "--quiet", "-g", "-S", source->stage->suffix, "-o", output, "--auto-map-bindings");
}

static void glslang_glsl_options(translator_call *line, const gtally_shader_source *source,
                                 const char *output)
{
    glslang_options(line, source, output);
    ADD(line, "--target-env", line->environment);
    /* glslc turns this on unasked. Debian 12's glslang has no option for a preamble, but its macros
     * are one, in which a carriage return starts another directive. */
    if (source->has_include)
        ADD(line, "-DGPUTALLY_INCLUDES\r#extension GL_GOOGLE_include_directive : enable");
}

/* HLSL's b, t, s and u registers each count from 0. glslang writes structured buffers in a form
 * that SPIR-V has only up to 1.3. */
static void glslang_hlsl_options(translator_call *line, const gtally_shader_source *source,
                                 const char *output)
{
    glslang_options(line, source, output);
    ADD(line, "--target-env", "vulkan1.1", "-D", "-e", source->entry, "--hlsl-iomap",
        "--shift-texture-binding", "128", "--shift-sampler-binding", "256", "--shift-image-binding",
        "384", "--shift-uav-binding", "384", "--shift-ssbo-binding", "128");
    /* It takes a semantic that it does not know, such as SV_ViewID, for a plain input. */
    if (line->checked)
        ADD(line, "--spirv-val");
}

static void glslc_options(translator_call *line, const gtally_shader_source *source,
                          const char *output)
{
    ADD(line, "-g", FORMAT(line, "--target-env=%s", line->environment), "-fauto-bind-uniforms",
        "-x", "glsl", FORMAT(line, "-fshader-stage=%s", source->stage->suffix), "-o", output);
}

static void dxc_options(translator_call *line, const gtally_shader_source *source,
                        const char *output)
{
    ADD(line, "-spirv", "-fspv-target-env=vulkan1.2", "-fspv-debug=line", "-T",
        FORMAT(line, "%s_6_6", source->stage->hlsl_profile), "-E", source->entry, "-fvk-t-shift",
        "128", "all", "-fvk-s-shift", "256", "all", "-fvk-u-shift", "384", "all", "-Fo", output);
}

static void slang_options(translator_call *line, const gtally_shader_source *source,
                          const char *output)
{
    ADD(line, "-target", "spirv", "-g1", "-fvk-use-entrypoint-name", "-entry", source->entry,
        "-stage", source->stage->hlsl_name, "-o", output);
}

static void assembler_options(translator_call *line, const gtally_shader_source *source,
                              const char *output)
{
    ADD(line, "--target-env", FORMAT(line, "spv%s", source->spirv_version), "-o", output);
}

typedef struct translator {
    gtally_language language;
    const char *name, *program, *version_option;
    void (*add_options)(translator_call *line, const gtally_shader_source *source,
                        const char *output);
    bool needs_files;    /* it goes by suffixes, and reads byte-order marks itself */
    const char *symptom; /* in a complaint that `remedy` may help with */
    const char *remedy;
} translator;

#define NEWER(what) "a newer " what " on PATH may take it"

/* In the order in which they are tried. */
static const translator translators[GTALLY_TRANSLATOR_COUNT] = {
    {GTALLY_LANGUAGE_GLSL, "glslang", "glslangValidator", "--version", glslang_glsl_options, false,
     "extension not supported", NEWER("glslangValidator or glslc")},
    {GTALLY_LANGUAGE_GLSL, "glslc", "glslc", "--version", glslc_options, false,
     "extension not supported", NEWER("glslc")},
    {GTALLY_LANGUAGE_HLSL, "DXC", "dxc", "--version", dxc_options, true, NULL, NULL},
    {GTALLY_LANGUAGE_HLSL, "glslang", "glslangValidator", "--version", glslang_hlsl_options, false,
     "", "glslang knows only a part of HLSL, and dxc is used if it is on PATH"},
    {GTALLY_LANGUAGE_SLANG, "Slang", "slangc", "-v", slang_options, true, NULL, NULL},
    {GTALLY_LANGUAGE_SPIRV_TEXT, "spirv-as", "spirv-as", "--version", assembler_options, false,
     "Invalid ", NEWER("spirv-as")},
};

static const char *const if_missing[] = {
    [GTALLY_LANGUAGE_GLSL] =
        "it is GLSL, which needs glslangValidator or glslc on PATH; install glslang-tools",
    [GTALLY_LANGUAGE_HLSL] = "it is HLSL, which needs dxc or glslangValidator on PATH; install the "
                             "Vulkan SDK, or glslang-tools",
    [GTALLY_LANGUAGE_SLANG] = "it is Slang, which needs slangc on PATH; install the Vulkan SDK, or "
                              "give the SPIR-V that was made of it",
    [GTALLY_LANGUAGE_SPIRV_TEXT] =
        "it is SPIR-V text, which needs spirv-as on PATH; install spirv-tools",
};

static void write_command(translator_call *line, const translator *tool,
                          const gtally_shader_source *source,
                          const gtally_pipeline_files_params *params, const char *output)
{
    const char *path = source->path;
    const bool from_memory = source->text && !tool->needs_files;
    const char *input =
        from_memory ? MEMORY_FILE : FORMAT(line, "%s%s", *path == '-' ? "./" : "", path);
    /* Slang takes an entry point from the file before it, and glslc a stage for those after it. */
    ADD(line, tool->program, tool->needs_files ? input : NULL);
    tool->add_options(line, source, output);
    if (source->language != GTALLY_LANGUAGE_SPIRV_TEXT) {
        for (const char *const *define = params->defines; define && *define; define++)
            ADD(line, FORMAT(line, "-D%s", *define));
        /* A file's own folder is searched first. */
        const int length = (int)(basename(path) - path);
        if (from_memory)
            ADD(line, length ? FORMAT(line, "-I%.*s", length - (length > 1), path) : "-I.");
        for (const char *const *folder = params->include_folders; folder && *folder; folder++)
            ADD(line, FORMAT(line, "-I%s", *folder));
    }
    ADD(line, tool->needs_files ? NULL : input);
    line->arena.failed |= !GTALLY_APPEND(&line->words, NULL);
}

#define FOR_OPENGL \
    "if it is written for OpenGL, give the SPIR-V of 'glslangValidator -V -R --aml --amb'"

/* For faults that another version of the compiler would find too. */
static const struct {
    const char *symptom, *remedy;
} usual_faults[] = {
    {"Could not process include directive",
     "give its folder with -I; '#include <file>' needs glslc or dxc on PATH"},
    {"Cannot find or open include file", "give its folder with -I"},
    /* It shows any byte past ASCII as this one. */
    {":1: '\x80' : unexpected token", "save the included file with no byte-order mark"},
    {"SPIR-V requires location for user input/output", FOR_OPENGL},
    {"non-opaque uniforms outside a block", FOR_OPENGL},
    {"'gl_VertexID' : undeclared identifier", FOR_OPENGL},
};

/* Without glslang's summing up, which blames a missing entry point for any fault, and with the
 * file's name for that of its copy in memory. */
static const char *complaint_in(char *said, const char *path, gtally_arena *arena)
{
    static const char label[] = "ERROR: ";
    char *first = strstr(said, label), *rest = first ? first + strlen(label) : said;
    char *summary = first ? strstr(rest, " compilation errors.") : NULL;
    while (summary && summary > first && strncmp(summary, label, strlen(label)) != 0)
        summary--;
    if (summary && summary > first)
        summary[-1] = '\0';
    const char *named = "";
    for (char *at; named && (at = strstr(rest, MEMORY_FILE)); rest = at + strlen(MEMORY_FILE))
        named = gtally_arena_format(arena, "%s%.*s%s", named, (int)(at - rest), rest, path);
    named = named ? gtally_arena_format(arena, "%s%s", named, rest) : NULL;
    return named && *named ? named : "it ended without a word";
}

static gtally_status fail_as_said(const translator *tool, char *said, const char *path,
                                  gtally_arena *arena, gtally_error *error)
{
    const bool is_too_old = tool->symptom && strstr(said, tool->symptom);
    const char *remedy = is_too_old ? tool->remedy : NULL;
    for (size_t i = GTALLY_COUNT_OF(usual_faults); i--;) {
        if (strstr(said, usual_faults[i].symptom))
            remedy = usual_faults[i].remedy;
    }
    return GTALLY_FAIL(error, is_too_old ? GTALLY_ERROR_UNSUPPORTED : GTALLY_ERROR_INPUT,
                       "%s cannot compile it: %.700s%s%s", tool->name,
                       complaint_in(said, path, arena), remedy ? "; " : "", remedy ? remedy : "");
}

static gtally_status run(const translator *tool, translator_call *line, const char *path,
                         int memory, uint32_t timeout_ms, gtally_error *error)
{
    gtally_child child = {0};
    const gtally_status status = gtally_child_start(
        &child, &(gtally_child_params){line->words.items, .input = &memory}, error);
    if (status != GTALLY_OK)
        return status;
    char said[4096];
    const bool has_ended = gtally_child_wait(&child, gtally_deadline_after(timeout_ms));
    gtally_read_printed(child.printed, GTALLY_EXCERPT_START, said, sizeof said);
    const int ending = gtally_child_stop(&child);
    if (!has_ended)
        return GTALLY_FAIL(error, GTALLY_ERROR_TIMEOUT, "%s did not finish within the time limit",
                           tool->name);
    const char *invalid = strstr(said, GLSLANG_INVALID);
    if (!ending && invalid)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "%s makes invalid SPIR-V of it:%.300s; %s",
                           tool->name, invalid + strlen(GLSLANG_INVALID), tool->remedy);
    return ending ? fail_as_said(tool, said, path, &line->arena, error) : GTALLY_OK;
}

static gtally_status read_result(const translator *tool, int memory, const char *output,
                                 gtally_bytes *spirv, gtally_error *error)
{
    const int file = tool->needs_files ? open(output, O_RDONLY | O_CLOEXEC) : memory;
    const gtally_status status =
        file < 0 ? GTALLY_ERROR_IO : gtally_read_to_end(file, GTALLY_MAX_SHADER_BYTES, spirv);
    if (file >= 0 && file != memory)
        close(file);
    if (status == GTALLY_ERROR_MEMORY)
        return GTALLY_FAIL_MEMORY(error);
    if (status == GTALLY_ERROR_LIMIT)
        return GTALLY_FAIL(error, status, "its SPIR-V is past the limit of %u MiB",
                           GTALLY_MAX_SHADER_BYTES >> 20);
    return status == GTALLY_OK && spirv->count
               ? GTALLY_OK
               : GTALLY_FAIL(error, GTALLY_ERROR_IO, "%s wrote no SPIR-V", tool->name);
}

static gtally_status translate_with(const translator *tool, const char *environment,
                                    const gtally_shader_source *source,
                                    const gtally_pipeline_files_params *params, gtally_bytes *spirv,
                                    gtally_error *error)
{
    const int memory = memfd_create("spirv", MFD_CLOEXEC);
    if (memory < 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot make a file in memory: %s",
                           strerror(errno));
    gtally_scratch folder = {0};
    gtally_status status = tool->needs_files ? gtally_scratch_create(&folder, error) : GTALLY_OK;
    translator_call line = {.checked = !(params->flags & GTALLY_PIPELINE_UNCHECKED),
                            .environment = environment};
    const char *output =
        tool->needs_files ? FORMAT(&line, "%s/shader.spv", folder.path) : MEMORY_FILE;
    write_command(&line, tool, source, params, output);
    const ssize_t length = source->text ? (ssize_t)strlen(source->text) : 0;
    if (line.arena.failed || (length && pwrite(memory, source->text, length, 0) != length))
        status = GTALLY_FAIL_MEMORY(error);
    if (status == GTALLY_OK)
        status = run(tool, &line, source->path, memory, params->timeout_ms, error);
    if (status == GTALLY_OK)
        status = read_result(tool, memory, output, spirv, error);
    if (status == GTALLY_OK && !tool->needs_files && source->language != GTALLY_LANGUAGE_SPIRV_TEXT)
        status = gtally_mend_debug_text(source, spirv, error);
    gtally_scratch_remove(&folder);
    free(line.words.items);
    gtally_arena_release(&line.arena);
    close(memory);
    return status;
}

gtally_status gtally_translate(const gtally_shader_source *source,
                               const gtally_pipeline_files_params *params, gtally_bytes *spirv,
                               uint32_t *index, gtally_error *error)
{
    gtally_status kept =
        GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED, "%s", if_missing[source->language]);
    for (*index = 0; *index < GTALLY_TRANSLATOR_COUNT; ++*index) {
        const translator *tool = &translators[*index];
        if (tool->language != source->language)
            continue;
        gtally_error fault;
        gtally_status status = translate_with(tool, "vulkan1.2", source, params, spirv, &fault);
        if (status != GTALLY_OK && strstr(fault.message, "targeted SPIR-V version"))
            status = translate_with(tool, "vulkan1.3", source, params, spirv, &fault);
        if (status == GTALLY_OK)
            return status;
        if (status != GTALLY_ERROR_NOT_FOUND && kept == GTALLY_ERROR_UNSUPPORTED)
            kept = GTALLY_FAIL(error, status, "%s", fault.message);
    }
    return kept;
}

const char *gtally_translator_version(uint32_t index, gtally_arena *arena)
{
    const translator *tool = &translators[index];
    gtally_child child = {0};
    char said[160] = "";
    const gtally_child_params params = {
        .words = (const char *[]){tool->program, tool->version_option, NULL}};
    if (gtally_child_start(&child, &params, NULL) == GTALLY_OK &&
        gtally_child_wait(&child, gtally_deadline_after(0)))
        gtally_read_printed(child.printed, GTALLY_EXCERPT_START, said, sizeof said);
    gtally_child_stop(&child);
    /* The first number with a point in it. */
    for (const char *at = said; *at; at++) {
        const int length = (int)strspn(at, "0123456789.");
        if (isdigit((unsigned char)*at) && memchr(at, '.', length))
            return gtally_arena_format(arena, "%s %.*s", tool->name, length, at);
    }
    return tool->name;
}
