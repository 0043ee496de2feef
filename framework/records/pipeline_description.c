#include "records/pipeline_description.h"

#include "util/json.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

json_t *gtally_stage_to_json(const gtally_pipeline_stage *stage)
{
    json_t *constants = json_array();
    int failed = 0;
    for (uint32_t i = 0; i < stage->constant_count; i++) {
        const gtally_specialization *constant = &stage->constants[i];
        failed |= json_array_append_new(
            constants, json_pack("[IIII]", (json_int_t)constant->id, (json_int_t)constant->bytes,
                                 (json_int_t)(constant->bits & UINT32_MAX),
                                 (json_int_t)(constant->bits >> 32)));
    }
    json_t *json =
        json_pack("{sI so sI so}", "stage", (json_int_t)stage->stage, "entry",
                  gtally_json_text(stage->entry ? stage->entry : "main"), "subgroup_size",
                  (json_int_t)stage->subgroup_size, "constants", constants);
    if (!failed)
        return json;
    json_decref(json);
    return NULL;
}

gtally_pipeline_stage gtally_stage_from_json(const json_t *json, gtally_arena *arena)
{
    const json_t *rows = json_object_get(json, "constants");
    gtally_specialization *constants =
        GTALLY_ARENA_NEW(arena, gtally_specialization, json_array_size(rows));
    const size_t count = constants ? json_array_size(rows) : 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t words[4];
        for (size_t k = 0; k < 4; k++)
            words[k] = json_integer_value(json_array_get(json_array_get(rows, i), k));
        constants[i] =
            (gtally_specialization){words[0], words[1], words[2] | (uint64_t)words[3] << 32};
    }
    return (gtally_pipeline_stage){.stage = gtally_json_word(json, "stage"),
                                   .subgroup_size = gtally_json_word(json, "subgroup_size"),
                                   .entry =
                                       gtally_arena_text(arena, gtally_json_string(json, "entry")),
                                   .constants = constants,
                                   .constant_count = count};
}

uint64_t gtally_module_hash(const void *spirv, size_t bytes)
{
    return XXH3_64bits(spirv, bytes);
}
