#include "remote/api/inspection.h"
#include "util/params.h"

#include <stdlib.h>

struct gtally_live_profile {
    gtally_arena arena;
    GTALLY_ARRAY(gtally_live_shader) shaders;
};

static bool same_shader(const json_t *a, const json_t *b)
{
    static const char *const keys[] = {"hash", "stage", "entry"};
    bool same = true;
    for (size_t i = 0; i < GTALLY_COUNT_OF(keys); i++)
        same &= json_equal(json_object_get(a, keys[i]), json_object_get(b, keys[i])) != 0;
    return same;
}

static bool read_rows(gtally_live_profile *profile, const json_t *rows)
{
    gtally_arena *arena = &profile->arena;
    gtally_live_instruction *instructions =
        GTALLY_ARENA_NEW(arena, gtally_live_instruction, json_array_size(rows));
    for (size_t i = 0; instructions && i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (i == 0 || !same_shader(row, json_array_get(rows, i - 1))) {
            const gtally_live_shader next = {
                .struct_size = sizeof next,
                .instructions = &instructions[i],
                .hash = strtoull(gtally_member_text(row, "hash"), NULL, 16),
                .stage = gtally_copy_member(arena, row, "stage"),
                .entry = gtally_copy_member(arena, row, "entry")};
            if (!GTALLY_APPEND(&profile->shaders, next))
                return false;
        }
        instructions[i] = (gtally_live_instruction){sizeof *instructions,
                                                    (uint32_t)gtally_member_number(row, "block"),
                                                    (uint32_t)gtally_member_number(row, "offset"),
                                                    (uint32_t)gtally_member_number(row, "line"),
                                                    gtally_copy_member(arena, row, "file"),
                                                    gtally_copy_member(arena, row, "text"),
                                                    gtally_member_number(row, "executions")};
        gtally_live_shader *shader = &profile->shaders.items[profile->shaders.count - 1];
        shader->instruction_count++;
        shader->executed_instructions += instructions[i].executions;
    }
    return !arena->failed;
}

gtally_status gtally_analysis_profile_shaders(gtally_analysis *analysis,
                                              const gtally_event_params *params,
                                              gtally_live_profile **result, gtally_error *error)
{
    if (!analysis || !result)
        return GTALLY_FAIL_NULL(error);
    gtally_live_profile *profile = calloc(1, sizeof *profile);
    json_t *document = NULL;
    gtally_status status = profile ? gtally_analysis_inspect(analysis, "blocks", "--by=instruction",
                                                             params, &document, error)
                                   : GTALLY_FAIL_MEMORY(error);
    if (status == GTALLY_OK && !read_rows(profile, json_object_get(document, "rows")))
        status = GTALLY_FAIL_MEMORY(error);
    json_decref(document);
    if (status == GTALLY_OK)
        *result = profile;
    else
        gtally_live_profile_destroy(profile);
    return status;
}

void gtally_live_profile_destroy(gtally_live_profile *profile)
{
    if (profile) {
        free(profile->shaders.items);
        gtally_arena_release(&profile->arena);
    }
    free(profile);
}

const gtally_live_shader *gtally_live_profile_shader(const gtally_live_profile *profile,
                                                     uint32_t index)
{
    return profile && index < profile->shaders.count ? &profile->shaders.items[index] : NULL;
}
