#include "shader/input/fossilize/archive.h"

#include "util/error.h"

#include <endian.h>
#include <gputally/pipeline.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define MAGIC "\201FOSSILIZEDB\0\0\0"

enum {
    START_BYTES = 16, /* the magic number, and a byte for the version */
    OLDEST_VERSION = 5,
    NEWEST_VERSION = 6,
    /* An object's name is in hexadecimal digits, and ends in its tag and its hash. */
    NAME_BYTES = 40,
    NUMBER_DIGITS = 16,
    MOST_PAYLOAD_BYTES = 2 * GTALLY_MAX_SHADER_BYTES
};

enum { STORED = 1, DEFLATED = 2 };

typedef struct payload_header {
    uint32_t bytes, format, checksum, whole_bytes;
} payload_header;

static const struct {
    const char *name, *key, *other_key;
} kinds[] = {
    [GTALLY_FOSSIL_APPLICATION] = {"application", "physicalDeviceFeatures", ""},
    [GTALLY_FOSSIL_SAMPLER] = {"sampler", "samplers", ""},
    [GTALLY_FOSSIL_SET_LAYOUT] = {"set layout", "setLayouts", ""},
    [GTALLY_FOSSIL_LAYOUT] = {"pipeline layout", "pipelineLayouts", ""},
    [GTALLY_FOSSIL_MODULE] = {"shader module", "shaderModules", ""},
    [GTALLY_FOSSIL_RENDER_PASS] = {"render pass", "renderPasses", "renderPasses2"},
    [GTALLY_FOSSIL_GRAPHICS] = {"pipeline", "graphicsPipelines", ""},
    [GTALLY_FOSSIL_COMPUTE] = {"pipeline", "computePipelines", ""},
    [GTALLY_FOSSIL_RAYS] = {"pipeline", "raytracingPipelines", ""},
};

static gtally_status fail_as_damaged(const gtally_fossil *fossil, const char *why,
                                     gtally_error *error)
{
    return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "the %s %016" PRIx64 " in %s is damaged: %s",
                       kinds[fossil->tag].name, fossil->hash, fossil->path, why);
}

static payload_header read_header(const unsigned char *at)
{
    payload_header header;
    memcpy(&header, at, sizeof header);
    return (payload_header){le32toh(header.bytes), le32toh(header.format), le32toh(header.checksum),
                            le32toh(header.whole_bytes)};
}

static uint64_t read_number(const unsigned char *digits)
{
    char text[NUMBER_DIGITS + 1] = "";
    memcpy(text, digits, NUMBER_DIGITS);
    return strtoull(text, NULL, 16);
}

bool gtally_is_fossilize(const void *start, size_t length)
{
    return length >= START_BYTES && memcmp(start, MAGIC, START_BYTES - 1) == 0;
}

gtally_status gtally_fossil_archive_add(gtally_fossil_archive *archive, const char *path,
                                        const void *bytes, size_t length, size_t *lost_bytes,
                                        gtally_error *error)
{
    *lost_bytes = 0;
    if (!gtally_is_fossilize(bytes, length))
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "it is no Fossilize database");
    const unsigned char *at = (const unsigned char *)bytes + START_BYTES,
                        *end = at + (length - START_BYTES);
    if (at[-1] < OLDEST_VERSION || at[-1] > NEWEST_VERSION)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "it is a Fossilize database of version %u, and gputally reads %u to %u",
                           at[-1], OLDEST_VERSION, NEWEST_VERSION);
    while ((size_t)(end - at) >= NAME_BYTES + sizeof(payload_header)) {
        const unsigned char *header = at + NAME_BYTES, *payload = header + sizeof(payload_header);
        const uint32_t payload_bytes = read_header(header).bytes;
        if (payload_bytes > (size_t)(end - payload))
            break;
        const unsigned char *hash = header - NUMBER_DIGITS;
        const uint64_t tag = read_number(hash - NUMBER_DIGITS);
        if (tag < GTALLY_COUNT_OF(kinds) && kinds[tag].name &&
            !GTALLY_APPEND(&archive->fossils,
                           (gtally_fossil){tag, read_number(hash), path, .header = header}))
            return GTALLY_FAIL_MEMORY(error);
        at = payload + payload_bytes;
    }
    *lost_bytes = (size_t)(end - at);
    return GTALLY_OK;
}

static int compare_keys(const void *left, const void *right)
{
    const gtally_fossil *a = *(gtally_fossil *const *)left, *b = *(gtally_fossil *const *)right;
    if (a->tag != b->tag)
        return a->tag < b->tag ? -1 : 1;
    return (a->hash > b->hash) - (a->hash < b->hash);
}

static int compare_places(const void *left, const void *right)
{
    const gtally_fossil *a = *(gtally_fossil *const *)left, *b = *(gtally_fossil *const *)right;
    const int order = compare_keys(left, right);
    return order ? order : (a > b) - (a < b);
}

bool gtally_fossil_archive_sort(gtally_fossil_archive *archive)
{
    const size_t count = archive->fossils.count;
    if (!GTALLY_RESERVE(&archive->sorted, count + 1))
        return false;
    gtally_fossil **sorted = archive->sorted.items;
    for (size_t i = 0; i < count; i++)
        sorted[i] = &archive->fossils.items[i];
    qsort(sorted, count, sizeof *sorted, compare_places);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        sorted[i]->is_repeat = kept && compare_keys(&sorted[kept - 1], &sorted[i]) == 0;
        if (!sorted[i]->is_repeat)
            sorted[kept++] = sorted[i];
    }
    archive->sorted.count = kept;
    return true;
}

void gtally_fossil_archive_release(gtally_fossil_archive *archive)
{
    for (size_t i = 0; i < archive->fossils.count; i++)
        json_decref(archive->fossils.items[i].json);
    free(archive->fossils.items);
    free(archive->sorted.items);
}

gtally_status gtally_find_fossil(const gtally_fossil_archive *archive, gtally_fossil_tag tag,
                                 const json_t *hash, gtally_fossil **found, gtally_error *error)
{
    const gtally_fossil wanted = {tag, .hash = json_is_string(hash)
                                                   ? strtoull(json_string_value(hash), NULL, 16)
                                                   : 0},
                        *key = &wanted;
    gtally_fossil **place = wanted.hash
                                ? bsearch(&key, archive->sorted.items, archive->sorted.count,
                                          sizeof *place, compare_keys)
                                : NULL;
    *found = place ? *place : NULL;
    if (wanted.hash && !place)
        return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND,
                           "its %s %016" PRIx64
                           " is in none of these databases; give the game's other .foz files too",
                           kinds[tag].name, wanted.hash);
    return GTALLY_OK;
}

/* The caller frees the bytes, even after a failure. */
static gtally_status unpack(const gtally_fossil *fossil, char **bytes, size_t *length,
                            gtally_error *error)
{
    const payload_header header = read_header(fossil->header);
    const unsigned char *payload = fossil->header + sizeof header;
    *length = header.whole_bytes;
    if (header.checksum && crc32(0, payload, header.bytes) != header.checksum)
        return fail_as_damaged(fossil, "its checksum is wrong", error);
    if (*length > MOST_PAYLOAD_BYTES)
        return fail_as_damaged(fossil, "it is too large", error);
    *bytes = malloc(*length + 1);
    if (!*bytes)
        return GTALLY_FAIL_MEMORY(error);
    uLongf inflated = *length;
    if (header.format == STORED && header.bytes == *length)
        memcpy(*bytes, payload, *length);
    else if (header.format != DEFLATED ||
             uncompress((Bytef *)*bytes, &inflated, payload, header.bytes) != Z_OK ||
             inflated != *length)
        return fail_as_damaged(fossil, "it cannot be unpacked", error);
    return GTALLY_OK;
}

static gtally_status parse_text(gtally_fossil *fossil, const char *text, size_t length,
                                gtally_error *error)
{
    json_t *root = NULL;
    gtally_error syntax;
    const gtally_status status = gtally_json_parse(text, length, &root, &syntax);
    if (status != GTALLY_OK)
        return status == GTALLY_ERROR_MEMORY ? GTALLY_FAIL_MEMORY(error)
                                             : fail_as_damaged(fossil, syntax.message, error);
    json_t *all = json_object_get(root, kinds[fossil->tag].key);
    all = all ? all : json_object_get(root, kinds[fossil->tag].other_key);
    json_decref(fossil->json);
    fossil->json = json_incref(fossil->tag == GTALLY_FOSSIL_APPLICATION
                                   ? all
                                   : json_object_iter_value(json_object_iter(all)));
    json_decref(root);
    return fossil->json ? GTALLY_OK : fail_as_damaged(fossil, "it describes no such object", error);
}

gtally_status gtally_parse_fossil(gtally_fossil *fossil, gtally_error *error)
{
    if (fossil->json)
        return GTALLY_OK;
    char *bytes = NULL;
    size_t length = 0;
    gtally_status status = unpack(fossil, &bytes, &length, error);
    if (status == GTALLY_OK)
        status = parse_text(fossil, bytes, strnlen(bytes, length), error);
    free(bytes);
    return status;
}

/* A word takes as many bytes as it needs. Each has 7 bits of it, from the lowest, and its top bit
 * is set if another follows. */
static bool decode_words(const unsigned char *at, const unsigned char *end, uint32_t *words,
                         size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (uint32_t shift = 0, more = 1; more; shift += 7, more = *at++ >> 7) {
            if (at == end || shift >= 32)
                return false;
            words[i] |= (uint32_t)(*at & 0x7f) << shift;
        }
    }
    return at == end;
}

static gtally_status decode_code(gtally_fossil *fossil, const unsigned char *after_text,
                                 size_t length, gtally_arena *arena, gtally_error *error)
{
    const size_t offset = gtally_json_word(fossil->json, "varintOffset");
    const size_t packed = gtally_json_word(fossil->json, "varintSize");
    const size_t count = gtally_json_word(fossil->json, "codeSize") / sizeof(uint32_t);
    if (offset > length || packed > length - offset || !count || count > packed)
        return fail_as_damaged(fossil, "its sizes do not agree", error);
    uint32_t *words = GTALLY_ARENA_NEW(arena, uint32_t, count);
    if (!words)
        return GTALLY_FAIL_MEMORY(error);
    if (!decode_words(after_text + offset, after_text + offset + packed, words, count))
        return fail_as_damaged(fossil, "its code cannot be unpacked", error);
    fossil->spirv = words;
    fossil->spirv_bytes = count * sizeof *words;
    return GTALLY_OK;
}

gtally_status gtally_decode_fossil_module(gtally_fossil *fossil, gtally_arena *arena,
                                          gtally_error *error)
{
    if (fossil->spirv)
        return GTALLY_OK;
    char *bytes = NULL;
    size_t length = 0;
    gtally_status status = unpack(fossil, &bytes, &length, error);
    const size_t text_length = status == GTALLY_OK ? strnlen(bytes, length) : 0;
    const size_t skipped = text_length + (text_length < length);
    if (status == GTALLY_OK)
        status = parse_text(fossil, bytes, text_length, error);
    if (status == GTALLY_OK)
        status =
            decode_code(fossil, (unsigned char *)bytes + skipped, length - skipped, arena, error);
    json_decref(fossil->json);
    fossil->json = NULL;
    free(bytes);
    return status;
}
