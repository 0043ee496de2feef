#include "shader/input/file.h"

#include "shader/code.h"
#include "shader/stages.h"
#include "spirv/module_index.h"
#include "util/array.h"
#include "util/bytes.h"
#include "util/error.h"

#include <byteswap.h>
#include <errno.h>
#include <fcntl.h>
#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static gtally_status read_all(int descriptor, gtally_bytes *bytes, gtally_error *error)
{
    const gtally_status status = gtally_read_to_end(descriptor, GTALLY_MAX_SHADER_BYTES, bytes);
    if (status == GTALLY_ERROR_MEMORY)
        return GTALLY_FAIL_MEMORY(error);
    if (status == GTALLY_ERROR_LIMIT)
        return GTALLY_FAIL(error, status, "it is past the limit of %u MiB",
                           GTALLY_MAX_SHADER_BYTES >> 20);
    if (status != GTALLY_OK)
        return GTALLY_FAIL(error, status, "cannot read it: %s", strerror(errno));
    return bytes->count ? GTALLY_OK : GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "it is empty");
}

static bool is_spirv(const gtally_bytes *bytes)
{
    uint32_t *words = (uint32_t *)bytes->items;
    const size_t count = bytes->count / sizeof *words;
    if (count && words[0] == bswap_32(SpvMagicNumber)) {
        for (size_t i = 0; i < count; i++)
            words[i] = bswap_32(words[i]);
    }
    return count && words[0] == SpvMagicNumber;
}

static gtally_status translate(const char *path, const gtally_pipeline_files_params *params,
                               gtally_bytes *bytes, gtally_error *error)
{
    const char *suffix = strrchr(path, '.');
    if (suffix && strcasecmp(suffix, ".spv") == 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "it does not start with SPIR-V's magic number");
    if (memchr(bytes->items, '\0', bytes->count))
        return GTALLY_FAIL(
            error, GTALLY_ERROR_INPUT,
            "it is neither SPIR-V nor UTF-8 text; if it is UTF-16, save it as UTF-8");
    static const char mark[] = "\xef\xbb\xbf";
    const bool marked =
        bytes->count >= strlen(mark) && memcmp(bytes->items, mark, strlen(mark)) == 0;
    const int output = memfd_create("spirv", MFD_CLOEXEC);
    if (output < 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot make a file in memory: %s",
                           strerror(errno));
    /* glslang refuses a byte-order mark, so it gets such text without one. */
    const size_t length = marked ? bytes->count - strlen(mark) : 0;
    gtally_status status = GTALLY_OK;
    if (marked && pwrite(output, bytes->items + strlen(mark), length, 0) != (ssize_t)length)
        status = GTALLY_FAIL_MEMORY(error);
    if (status == GTALLY_OK)
        status = gtally_run_glslang(path, marked, params, output, error);
    if (status == GTALLY_OK)
        lseek(output, 0, SEEK_SET);
    if (status == GTALLY_OK)
        status = read_all(output, bytes, error);
    close(output);
    return status;
}

static gtally_status choose_entries(const gtally_module_index *module, gtally_pipeline_stage common,
                                    const gtally_pipeline_files_params *params, gtally_arena *arena,
                                    gtally_shader_file *file, gtally_error *error)
{
    const gtally_stage_info *only = params->stage ? gtally_stage_named(params->stage) : NULL;
    const char *others = "";
    file->stages = GTALLY_ARENA_NEW(arena, gtally_pipeline_stage, module->entry_count);
    for (size_t i = 0; i < module->entry_count && !arena->failed; i++) {
        const uint32_t *entry = module->words + module->entries[i];
        common.entry = gtally_text_operand(entry, 3);
        common.stage = gtally_stage_of_entry(entry);
        if (!common.stage)
            continue;
        if ((!only || only->stage == common.stage) &&
            (!params->entry || strcmp(params->entry, common.entry) == 0))
            file->stages[file->stage_count++] = common;
        else if (strlen(others) < sizeof error->message)
            others = gtally_arena_format(arena, "%s%s'%s' (%s)", others, *others ? ", " : "",
                                         common.entry, gtally_stage_of(common.stage)->name);
    }
    if (arena->failed)
        return GTALLY_FAIL_MEMORY(error);
    if (file->stage_count)
        return GTALLY_OK;
    if (!*others)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "it has no entry point of a Vulkan stage");
    return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "it has no %s%sentry point%s%s; it has %s",
                       only ? only->name : "", only ? " " : "", params->entry ? " named " : "",
                       params->entry ? params->entry : "", others);
}

static gtally_status inspect(const gtally_bytes *bytes, const gtally_pipeline_files_params *params,
                             gtally_compiler *inspector, gtally_arena *arena,
                             gtally_shader_file *file, gtally_error *error)
{
    (void)inspector;
    gtally_status status = gtally_check_whole(bytes->items, bytes->count, error);
    if (status != GTALLY_OK)
        return status;
    const gtally_pipeline_stage common = {
        .subgroup_size = params->subgroup_size,
        .spirv = gtally_arena_copy(arena, bytes->items, bytes->count, 1),
        .spirv_bytes = bytes->count};
    if (!common.spirv)
        return GTALLY_FAIL_MEMORY(error);
    gtally_module_index module = gtally_index_module(common.spirv, bytes->count);
    status = choose_entries(&module, common, params, arena, file, error);
    free(module.ids);
    return status;
}

gtally_status gtally_load_shader_file(const char *path, const gtally_pipeline_files_params *params,
                                      gtally_compiler *inspector, gtally_arena *arena,
                                      gtally_shader_file *file, gtally_error *error)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot open it: %s", strerror(errno));
    gtally_bytes bytes = {0};
    gtally_status status = read_all(descriptor, &bytes, error);
    close(descriptor);
    file->translated = status == GTALLY_OK && !is_spirv(&bytes);
    if (file->translated)
        status = translate(path, params, &bytes, error);
    if (status == GTALLY_OK)
        status = inspect(&bytes, params, inspector, arena, file, error);
    free(bytes.items);
    return status;
}
