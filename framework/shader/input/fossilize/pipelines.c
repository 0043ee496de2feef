#include "shader/input/fossilize/pipelines.h"

#include "shader/input/fossilize/state.h"
#include "util/error.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

/* A damaged library may link itself. */
enum { MOST_LIBRARIES = 4096, MOST_DEPTH = 8 };

typedef struct database_reader {
    gtally_fossil_archive archive;
    gtally_arena *arena;
    gtally_pipeline_array *pipelines;
    const json_t *features; /* of the latest application, or NULL */
    /* Of the pipeline that is being gathered. */
    GTALLY_ARRAY(gtally_pipeline_stage) stages;
    json_t *state;
    uint32_t library_count;
} database_reader;

static void add(const database_reader *self, gtally_pipeline pipeline)
{
    /* As with a run, a driver has taken these already. */
    pipeline.struct_size = sizeof pipeline;
    pipeline.flags = GTALLY_PIPELINE_UNCHECKED;
    self->arena->failed |= !GTALLY_APPEND(self->pipelines, pipeline);
}

/* Gives the length. libresolv has this, but the host library may need only libc. */
static size_t decode_base64(const char *text, unsigned char *bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t length = 0;
    uint32_t bits = 0, bit_count = 0;
    for (const char *digit; *text && (digit = strchr(digits, *text)); text++) {
        bits = bits << 6 | (uint32_t)(digit - digits);
        bit_count += 6;
        if (bit_count >= 8)
            bytes[length++] = (unsigned char)(bits >> (bit_count -= 8));
    }
    return length;
}

static gtally_status read_constants(gtally_arena *arena, const json_t *info,
                                    gtally_pipeline_stage *stage, gtally_error *error)
{
    const json_t *entries = json_object_get(info, "mapEntries");
    const char *text = gtally_json_string(info, "data");
    const size_t room = text ? strlen(text) : 0;
    unsigned char *data = malloc(room + 1);
    gtally_specialization *constants =
        GTALLY_ARENA_NEW(arena, gtally_specialization, json_array_size(entries));
    const size_t length = data && room ? decode_base64(text, data) : 0;
    gtally_status status = data && constants ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
    for (size_t i = 0; data && constants && status == GTALLY_OK && i < json_array_size(entries);
         i++) {
        const json_t *entry = json_array_get(entries, i);
        const uint64_t offset = gtally_json_word(entry, "offset");
        gtally_specialization *constant = &constants[stage->constant_count++];
        *constant = (gtally_specialization){gtally_json_word(entry, "constantID"),
                                            gtally_json_word(entry, "size"), 0};
        if (constant->bytes <= sizeof constant->bits && offset + constant->bytes <= length)
            memcpy(&constant->bits, data + offset, constant->bytes);
        else
            status = GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                                 "its specialization constant %u is damaged", constant->id);
    }
    stage->constants = constants;
    free(data);
    return status;
}

static gtally_status gather_stage(database_reader *self, const json_t *info, gtally_error *error)
{
    gtally_fossil *module = NULL;
    gtally_status status = gtally_find_fossil(&self->archive, GTALLY_FOSSIL_MODULE,
                                              json_object_get(info, "module"), &module, error);
    if (!module)
        return status != GTALLY_OK
                   ? status
                   : GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "one of its stages has no module");
    status = gtally_decode_fossil_module(module, self->arena, error);
    const json_t *subgroup = gtally_fossil_chained(
        info, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
    gtally_pipeline_stage stage = {
        .stage = gtally_json_word(info, "stage"),
        .subgroup_size = gtally_json_word(subgroup, "requiredSubgroupSize"),
        .entry = gtally_arena_text(self->arena, gtally_json_string(info, "name")),
        .spirv = module->spirv,
        .spirv_bytes = module->spirv_bytes};
    if (status == GTALLY_OK)
        status =
            read_constants(self->arena, json_object_get(info, "specializationInfo"), &stage, error);
    return status != GTALLY_OK || GTALLY_APPEND(&self->stages, stage) ? status
                                                                      : GTALLY_FAIL_MEMORY(error);
}

static gtally_status gather(database_reader *self, gtally_fossil *fossil, uint32_t depth,
                            gtally_error *error)
{
    if (depth > MOST_DEPTH || self->library_count++ > MOST_LIBRARIES)
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT, "it links too many libraries");
    gtally_status status = gtally_parse_fossil(fossil, error);
    const json_t *info = fossil->json, *stages = json_object_get(info, "stages");
    if (status == GTALLY_OK)
        status = gtally_add_fossil_state(&self->archive, fossil->tag, info, self->state, error);
    if (status == GTALLY_OK && fossil->tag == GTALLY_FOSSIL_COMPUTE)
        status = gather_stage(self, json_object_get(info, "stage"), error);
    for (size_t i = 0; status == GTALLY_OK && i < json_array_size(stages); i++)
        status = gather_stage(self, json_array_get(stages, i), error);
    const json_t *libraries = gtally_fossil_libraries(info);
    for (size_t i = 0; status == GTALLY_OK && i < json_array_size(libraries); i++) {
        gtally_fossil *library = NULL;
        status = gtally_find_fossil(&self->archive, fossil->tag, json_array_get(libraries, i),
                                    &library, error);
        if (library) {
            library->is_linked = true;
            status = gather(self, library, depth + 1, error);
        }
    }
    return status;
}

static bool is_library(const gtally_fossil *fossil)
{
    return gtally_fossil_flags(fossil->json) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
}

static void add_pipeline(database_reader *self, gtally_fossil *fossil)
{
    gtally_arena *arena = self->arena;
    self->stages.count = self->library_count = 0;
    self->state = json_object();
    gtally_error error;
    const gtally_status status = gather(self, fossil, 0, &error);
    gtally_add_fossil_features(self->features, self->state);
    /* One that nothing links lacks parts, which are then made up. */
    if (is_library(fossil)) {
        json_object_del(self->state, "library_parts");
        json_object_del(self->state, "ray_parts");
    }
    char *state = json_dumps(self->state, JSON_COMPACT);
    arena->failed |= !state;
    const char *name = gtally_arena_format(arena, "%s:%016" PRIx64, fossil->path, fossil->hash);
    if (status != GTALLY_OK)
        add(self,
            (gtally_pipeline){.name = name, .problem = gtally_arena_text(arena, error.message)});
    else if (self->stages.count)
        add(self, (gtally_pipeline){.name = name,
                                    .stages = gtally_arena_copy(arena, self->stages.items,
                                                                self->stages.count,
                                                                sizeof *self->stages.items),
                                    .stage_count = self->stages.count,
                                    .state = gtally_arena_text(arena, state)});
    free(state);
    json_decref(self->state);
}

static void add_pipelines(database_reader *self, bool libraries)
{
    for (size_t i = 0; i < self->archive.fossils.count && !self->arena->failed; i++) {
        gtally_fossil *fossil = &self->archive.fossils.items[i];
        if (fossil->tag == GTALLY_FOSSIL_APPLICATION &&
            gtally_parse_fossil(fossil, NULL) == GTALLY_OK)
            self->features = fossil->json;
        if (fossil->tag < GTALLY_FOSSIL_GRAPHICS || fossil->is_repeat || fossil->is_linked)
            continue;
        if (!libraries)
            gtally_parse_fossil(fossil, NULL);
        if (is_library(fossil) == libraries)
            add_pipeline(self, fossil);
        /* A game may have a million, and only libraries are needed again. */
        if (!is_library(fossil)) {
            json_decref(fossil->json);
            fossil->json = NULL;
        }
    }
}

static gtally_status map_file(const char *path, struct iovec *file, gtally_error *error)
{
    struct stat about = {0};
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    void *bytes = descriptor >= 0 && fstat(descriptor, &about) == 0
                      ? mmap(NULL, about.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0)
                      : MAP_FAILED;
    const int cause = errno;
    if (descriptor >= 0)
        close(descriptor);
    if (bytes == MAP_FAILED)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot read it: %s", strerror(cause));
    *file = (struct iovec){bytes, about.st_size};
    return GTALLY_OK;
}

void gtally_read_fossilize(const char *const *paths, uint32_t count, gtally_arena *arena,
                           gtally_pipeline_array *pipelines, gtally_input_notes *notes)
{
    database_reader self = {.arena = arena, .pipelines = pipelines};
    struct iovec *files = GTALLY_ARENA_NEW(arena, struct iovec, count);
    const size_t before = pipelines->count;
    for (uint32_t i = 0; files && i < count; i++) {
        gtally_error error;
        size_t lost_bytes = 0;
        if (map_file(paths[i], &files[i], &error) != GTALLY_OK ||
            gtally_fossil_archive_add(&self.archive, paths[i], files[i].iov_base, files[i].iov_len,
                                      &lost_bytes, &error) != GTALLY_OK)
            add(&self, (gtally_pipeline){.name = paths[i],
                                         .problem = gtally_arena_text(arena, error.message)});
        if (lost_bytes)
            arena->failed |= !GTALLY_APPEND(
                notes, gtally_arena_format(
                           arena, "%s is cut short or damaged: its last %zu bytes are left out",
                           paths[i], lost_bytes));
    }
    arena->failed |= !gtally_fossil_archive_sort(&self.archive);
    add_pipelines(&self, false);
    add_pipelines(&self, true);
    if (pipelines->count == before)
        add(&self,
            (gtally_pipeline){
                .name = paths[0],
                .problem = "it is a Fossilize database with no pipelines; Steam keeps those in "
                           "fozpipelinesv6, and the files of Mesa's cache have only machine code"});
    gtally_fossil_archive_release(&self.archive);
    free(self.stages.items);
    for (uint32_t i = 0; files && i < count; i++) {
        if (files[i].iov_base)
            munmap(files[i].iov_base, files[i].iov_len);
    }
}
