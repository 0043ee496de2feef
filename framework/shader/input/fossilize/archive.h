/* Fossilize's container: objects of Vulkan, each under a tag and a hash, as JSON that may be
 * deflated. It takes any bytes. For one thread at a time. */
#ifndef GTALLY_SHADER_INPUT_FOSSILIZE_ARCHIVE_H
#define GTALLY_SHADER_INPUT_FOSSILIZE_ARCHIVE_H

#include "util/arena.h"
#include "util/array.h"
#include "util/json.h"

typedef enum gtally_fossil_tag {
    GTALLY_FOSSIL_APPLICATION = 0,
    GTALLY_FOSSIL_SAMPLER = 1,
    GTALLY_FOSSIL_SET_LAYOUT = 2,
    GTALLY_FOSSIL_LAYOUT = 3,
    GTALLY_FOSSIL_MODULE = 4,
    GTALLY_FOSSIL_RENDER_PASS = 5,
    GTALLY_FOSSIL_GRAPHICS = 6,
    GTALLY_FOSSIL_COMPUTE = 7,
    GTALLY_FOSSIL_RAYS = 9
} gtally_fossil_tag;

typedef struct gtally_fossil {
    gtally_fossil_tag tag;
    uint64_t hash;
    const char *path;
    const unsigned char *header; /* its payload follows */
    bool is_repeat;              /* of an earlier one */
    bool is_linked;              /* for the caller: a library that a pipeline has taken in */
    /* Once they have been asked for. */
    json_t *json;
    const uint32_t *spirv;
    size_t spirv_bytes;
} gtally_fossil;

/* Zeroed, it is empty. */
typedef struct gtally_fossil_archive {
    GTALLY_ARRAY(gtally_fossil) fossils; /* as the files have them */
    GTALLY_ARRAY(gtally_fossil *) sorted;
} gtally_fossil_archive;

bool gtally_is_fossilize(const void *start, size_t length);

/* `path` and `bytes` must outlive the archive. A file may end within an object, if the program that
 * wrote it was killed; `lost_bytes` tells how much of one. Sort once all files are added. */
gtally_status gtally_fossil_archive_add(gtally_fossil_archive *archive, const char *path,
                                        const void *bytes, size_t length, size_t *lost_bytes,
                                        gtally_error *error);
bool gtally_fossil_archive_sort(gtally_fossil_archive *archive);
void gtally_fossil_archive_release(gtally_fossil_archive *archive);

/* The object that `hash`, a JSON string, refers to. For the null handle that is NULL. */
gtally_status gtally_find_fossil(const gtally_fossil_archive *archive, gtally_fossil_tag tag,
                                 const json_t *hash, gtally_fossil **found, gtally_error *error);

/* Sets `json`, to the create info itself. For an application it is the device's features. */
gtally_status gtally_parse_fossil(gtally_fossil *fossil, gtally_error *error);

/* Sets `spirv`, which goes into `arena`. */
gtally_status gtally_decode_fossil_module(gtally_fossil *fossil, gtally_arena *arena,
                                          gtally_error *error);

#endif
