#include "shader/input/file.h"

#include "shader/code.h"
#include "shader/input/foreign.h"
#include "shader/input/fossilize/archive.h"
#include "shader/input/source.h"
#include "spirv/module_index.h"
#include "util/error.h"

#include <byteswap.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* For a file with none of the shaders that were asked for, which is no fault of one in a folder. */
#define FAIL_EMPTY(error, ...) GTALLY_FAIL((error), GTALLY_ERROR_NOT_FOUND, __VA_ARGS__)

typedef struct file_reader {
    gtally_shader_file *file;
    const gtally_pipeline_files_params *params;
    const gtally_stage_info *only; /* the stage that was asked for, or NULL */
    gtally_arena *arena;
} file_reader;

static bool make_room(const file_reader *self, uint32_t count)
{
    self->file->shaders = GTALLY_ARENA_NEW(self->arena, gtally_file_shader, count);
    return self->file->shaders;
}

static void add_shader(const file_reader *self, gtally_pipeline_stage stage)
{
    stage.subgroup_size = self->params->subgroup_size;
    self->file->shaders[self->file->shader_count++] =
        (gtally_file_shader){.file = self->file, .stage = stage};
}

static gtally_status fail_for_entries(const file_reader *self, const char *others,
                                      gtally_error *error)
{
    const char *entry = self->params->entry;
    return FAIL_EMPTY(error, "it has no %s%sentry point%s%s; it has %s",
                      self->only ? self->only->name : "", self->only ? " " : "",
                      entry ? " named " : "", entry ? entry : "", others);
}

static const char *list_entry(gtally_arena *arena, const char *others, const char *name,
                              const gtally_stage_info *stage)
{
    enum { MOST_BYTES = 600 };
    const char *longer = strlen(others) > MOST_BYTES
                             ? NULL
                             : gtally_arena_format(arena, "%s%s'%.100s' (%s)", others,
                                                   *others ? ", " : "", name, stage->name);
    return longer ? longer : others;
}

static gtally_status take_module(const file_reader *self, const gtally_bytes *bytes,
                                 gtally_error *error)
{
    const gtally_status status = gtally_check_whole(bytes->items, bytes->count, error);
    if (status != GTALLY_OK)
        return status;
    const gtally_code code = {gtally_arena_copy(self->arena, bytes->items, bytes->count, 1),
                              bytes->count / sizeof(uint32_t)};
    if (!code.words)
        return GTALLY_FAIL_MEMORY(error);
    uint32_t count = 0;
    GTALLY_EACH_INSTRUCTION (at, &code)
        count += gtally_opcode(at) == SpvOpEntryPoint;
    if (!make_room(self, count))
        return GTALLY_FAIL_MEMORY(error);
    const char *others = "";
    GTALLY_EACH_INSTRUCTION (at, &code) {
        const gtally_stage_info *stage = gtally_opcode(at) == SpvOpEntryPoint
                                             ? gtally_stage_of(gtally_stage_of_entry(at))
                                             : NULL;
        const char *name = stage ? gtally_text_operand(at, 3) : NULL;
        if (stage && (!self->only || self->only == stage) &&
            (!self->params->entry || strcmp(self->params->entry, name) == 0))
            add_shader(self, (gtally_pipeline_stage){.stage = stage->stage,
                                                     .entry = name,
                                                     .spirv = code.words,
                                                     .spirv_bytes = bytes->count});
        else if (stage)
            others = list_entry(self->arena, others, name, stage);
    }
    if (self->file->shader_count)
        return GTALLY_OK;
    return *others ? fail_for_entries(self, others, error)
                   : GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                                 "it is SPIR-V with no shader of Vulkan's, such as a library, a "
                                 "data graph or a kernel for OpenCL");
}

static void add_source_shader(const file_reader *self, const gtally_stage_info *stage,
                              const char *entry)
{
    add_shader(self, (gtally_pipeline_stage){.stage = stage->stage, .entry = entry});
}

/* With the one entry point that was asked for, or `main`, which may be in an included file. */
static gtally_status take_one_entry(const file_reader *self, const gtally_source_outline *outline,
                                    gtally_error *error)
{
    const gtally_shader_file *file = self->file;
    const bool is_glsl = file->source.language == GTALLY_LANGUAGE_GLSL;
    const char *name = self->params->entry ? self->params->entry : "main";
    const gtally_source_entry *found = outline->entries, *end = found + outline->entry_count;
    while (found < end && !(found->name_length == strlen(name) &&
                            memcmp(found->name, name, found->name_length) == 0))
        found++;
    const gtally_stage_info *told = is_glsl       ? outline->glsl_stage
                                    : found < end ? found->stage
                                                  : NULL;
    const gtally_stage_info *stage = file->name.stage ? file->name.stage
                                     : told           ? told
                                                      : file->name.hinted_stage;
    const bool is_whole = found < end || (file->name.stage && outline->has_version);
    if (file->where.found_in && (!is_whole || (self->only && stage && stage != self->only)))
        return FAIL_EMPTY(error, "it has no such entry point");
    if (self->only || (stage && (found < end || file->name.stage || self->params->entry))) {
        add_source_shader(self, self->only ? self->only : stage,
                          gtally_arena_text(self->arena, name));
        return GTALLY_OK;
    }
    if (found < end || self->params->entry)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "neither its name nor its text gives its stage; name it like a.comp or "
                           "a.frag.glsl, or give the stage");
    if (!file->name.language && !outline->language)
        return FAIL_EMPTY(error, "it is text, but does not look like GLSL, HLSL or SPIR-V; if it "
                                 "is a shader, give its stage");
    return FAIL_EMPTY(error, "it has no entry point, and so looks like a file that shaders "
                             "include; if it is a shader, give its entry point and its stage");
}

static gtally_status take_entries(const file_reader *self, const gtally_source_outline *outline,
                                  gtally_error *error)
{
    const gtally_shader_file *file = self->file;
    if (!make_room(self, outline->entry_count + 1))
        return GTALLY_FAIL_MEMORY(error);
    const gtally_stage_info *only = self->only ? self->only : file->name.stage;
    bool has_main = false;
    for (uint32_t i = 0; i < outline->entry_count; i++)
        has_main |=
            outline->entries[i].name_length == 4 && !memcmp(outline->entries[i].name, "main", 4);
    const bool is_open =
        !has_main && !self->params->entry && file->source.language != GTALLY_LANGUAGE_GLSL;
    for (uint32_t i = 0; is_open && i < outline->entry_count; i++) {
        const gtally_source_entry *entry = &outline->entries[i];
        if (!only || entry->stage == only)
            add_source_shader(self, entry->stage,
                              gtally_arena_slice(self->arena, entry->name, entry->name_length));
    }
    return file->shader_count ? GTALLY_OK : take_one_entry(self, outline, error);
}

/* Without the header that spirv-dis writes: from 1.4 on, an entry point lists all its variables,
 * and BufferBlock is gone. translate_text goes back to 1.3 for a module that is not written so. */
static const char *version_of_text(const char *text, gtally_arena *arena)
{
    static const char label[] = "; Version: ";
    const char *line = strstr(text, label);
    const char *version = line ? line + strlen(label) : "1.6";
    return gtally_arena_slice(arena, version, strspn(version, "0123456789."));
}

static bool lists_its_variables(const gtally_code *code)
{
    gtally_module_index module =
        gtally_index_module(code->words, code->word_count * sizeof *code->words);
    bool has_others = false, lists_others = false;
    GTALLY_EACH_INSTRUCTION (at, &module) {
        const uint32_t storage =
            gtally_opcode(at) == SpvOpVariable ? gtally_word_at(at, 3) : SpvStorageClassInput;
        if (!module.ids || storage == SpvStorageClassInput || storage == SpvStorageClassOutput ||
            storage == SpvStorageClassFunction)
            continue;
        has_others = true;
        for (uint32_t i = 0; i < module.entry_count; i++) {
            const uint32_t *entry = module.words + module.entries[i];
            for (const uint32_t *id = gtally_interface_of(entry);
                 id < entry + gtally_word_count(entry); id++)
                lists_others |= *id == at[2];
        }
    }
    free(module.ids);
    return lists_others || !has_others;
}

/* Which shaders it has is known only once it is assembled. */
static gtally_status translate_text(const file_reader *self, const char *text, gtally_error *error)
{
    enum { VERSION_1_3 = 0x10300 };
    gtally_shader_file *file = self->file;
    file->source.spirv_version = version_of_text(text, self->arena);
    gtally_bytes spirv = {0};
    uint32_t translator = 0;
    gtally_status status = self->arena->failed ? GTALLY_FAIL_MEMORY(error)
                                               : gtally_translate(&file->source, self->params,
                                                                  &spirv, &translator, error);
    if (status == GTALLY_OK)
        status = gtally_check_whole(spirv.items, spirv.count, error);
    const gtally_code code = {(uint32_t *)spirv.items, spirv.count / sizeof(uint32_t)};
    if (status == GTALLY_OK && !lists_its_variables(&code))
        code.words[GTALLY_SPIRV_VERSION] = MIN(code.words[GTALLY_SPIRV_VERSION], VERSION_1_3);
    if (status == GTALLY_OK)
        status = take_module(self, &spirv, error);
    for (uint32_t i = 0; i < file->shader_count; i++)
        file->shaders[i].translator = translator;
    free(spirv.items);
    return status;
}

/* Takes away what compilers stumble on: a byte-order mark, carriage returns that end lines by
 * themselves, and the zeros or the Ctrl-Z that some tools end a file with. True if there was any.
 */
static bool tidy_text(gtally_bytes *bytes)
{
    static const char mark[] = "\xef\xbb\xbf";
    char *text = bytes->items;
    const size_t given = bytes->count;
    while (bytes->count && (!text[bytes->count - 1] || text[bytes->count - 1] == '\x1a'))
        bytes->count--;
    text[bytes->count] = '\0';
    if (strncmp(text, mark, strlen(mark)) == 0) {
        bytes->count -= strlen(mark);
        memmove(text, text + strlen(mark), bytes->count + 1);
    }
    bool changed = bytes->count != given, before_line_feed = false;
    for (size_t i = bytes->count; i--;) {
        if (text[i] != '\r') {
            before_line_feed = text[i] == '\n';
        } else if (!before_line_feed) {
            text[i] = '\n';
            changed = true;
        }
    }
    return changed;
}

static gtally_status take_text(const file_reader *self, gtally_bytes *bytes, bool is_pipe,
                               gtally_error *error)
{
    gtally_shader_file *file = self->file;
    const bool is_changed = tidy_text(bytes);
    const char *text = bytes->items;
    if (!bytes->count || strlen(text) != bytes->count)
        return FAIL_EMPTY(error, "it is neither SPIR-V nor UTF-8 text");
    gtally_source_outline outline;
    gtally_outline_source(text, &outline);
    const gtally_language named = file->name.language, seen = outline.language;
    /* Slang looks like HLSL, and may be written as GLSL. So may GLSL, with macros for HLSL's types.
     */
    const bool is_as_named = named == GTALLY_LANGUAGE_SLANG ||
                             (named == GTALLY_LANGUAGE_GLSL && seen == GTALLY_LANGUAGE_HLSL) ||
                             !seen;
    file->source = (gtally_shader_source){
        .path = file->where.path,
        .language = !is_as_named ? seen
                    : named      ? named
                                 : GTALLY_LANGUAGE_GLSL,
        .text = is_pipe || is_changed ? gtally_arena_text(self->arena, text) : NULL,
        .has_include = outline.has_include};
    return gtally_is_source(file) ? take_entries(self, &outline, error)
                                  : translate_text(self, text, error);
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

static gtally_status take_bytes(const file_reader *self, gtally_bytes *bytes, bool is_pipe,
                                gtally_error *error)
{
    gtally_shader_file *file = self->file;
    if (is_spirv(bytes)) {
        file->source.language = GTALLY_LANGUAGE_SPIRV;
        return take_module(self, bytes, error);
    }
    const char *kind = gtally_foreign_kind(file->where.path, bytes->items, bytes->count);
    if (kind)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED, "it is %s", kind);
    if (gtally_is_fossilize(bytes->items, bytes->count))
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "a Fossilize database must be a file, and not a pipe");
    if (file->name.language == GTALLY_LANGUAGE_SPIRV ||
        file->name.language == GTALLY_LANGUAGE_FOSSILIZE)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "it does not start with %s's magic number",
                           file->name.language == GTALLY_LANGUAGE_SPIRV ? "SPIR-V" : "Fossilize");
    return take_text(self, bytes, is_pipe, error);
}

static gtally_status read_file(const file_reader *self, int descriptor, gtally_error *error)
{
    /* A capture or a database may be past the limit for shaders. */
    char start[32];
    const ssize_t length = pread(descriptor, start, sizeof start, 0);
    if (length > 0 && gtally_is_fossilize(start, length)) {
        self->file->source.language = GTALLY_LANGUAGE_FOSSILIZE;
        return GTALLY_OK;
    }
    const char *kind = length > 0 ? gtally_foreign_kind("", start, length) : NULL;
    if (kind)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED, "it is %s", kind);
    gtally_bytes bytes = {0};
    gtally_status status = gtally_read_to_end(descriptor, GTALLY_MAX_SHADER_BYTES, &bytes);
    if (status == GTALLY_ERROR_MEMORY)
        status = GTALLY_FAIL_MEMORY(error);
    else if (status == GTALLY_ERROR_LIMIT)
        gtally_error_format(error, "it is past the limit of %u MiB", GTALLY_MAX_SHADER_BYTES >> 20);
    else if (status != GTALLY_OK)
        gtally_error_format(error, "cannot read it: %s", strerror(errno));
    else if (!bytes.count)
        status = GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "it is empty");
    else /* a child's /dev/stdin is not ours */
        status = take_bytes(self, &bytes,
                            length < 0 || strncmp(self->file->where.path, "/dev/", 5) == 0, error);
    free(bytes.items);
    return status;
}

void gtally_read_shader_file(gtally_shader_file *file, const gtally_pipeline_files_params *params,
                             gtally_arena *arena)
{
    file->name = gtally_read_shader_name(file->where.path);
    file->problem = file->where.problem;
    if (file->problem)
        return;
    const file_reader self = {file, params,
                              params->stage ? gtally_stage_named(params->stage) : NULL, arena};
    gtally_error error;
    const int descriptor = open(file->where.path, O_RDONLY | O_CLOEXEC);
    const gtally_status status =
        descriptor < 0 ? GTALLY_FAIL(&error, GTALLY_ERROR_IO, "cannot open it: %s", strerror(errno))
                       : read_file(&self, descriptor, &error);
    if (descriptor >= 0)
        close(descriptor);
    if (status != GTALLY_OK && !(status == GTALLY_ERROR_NOT_FOUND && file->where.found_in))
        file->problem = gtally_arena_text(arena, error.message);
}

void gtally_translate_shader_file(gtally_shader_file *file,
                                  const gtally_pipeline_files_params *params, gtally_arena *arena)
{
    gtally_bytes spirv = {0};
    for (uint32_t i = 0; i < file->shader_count && !arena->failed; i++) {
        gtally_file_shader *shader = &file->shaders[i];
        if (shader->is_left_out || shader->stage.spirv)
            continue;
        gtally_shader_source source = file->source;
        source.stage = gtally_stage_of(shader->stage.stage);
        source.entry = shader->stage.entry;
        gtally_error error;
        if (gtally_translate(&source, params, &spirv, &shader->translator, &error) != GTALLY_OK) {
            shader->problem = gtally_arena_text(arena, error.message);
            continue;
        }
        shader->stage.spirv = gtally_arena_copy(arena, spirv.items, spirv.count, 1);
        shader->stage.spirv_bytes = spirv.count;
    }
    free(spirv.items);
}
