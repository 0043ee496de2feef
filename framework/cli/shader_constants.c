#include "cli/shader_constants.h"

#include "cli/common/messages.h"
#include "shader/constants.h"
#include "shader/stages.h"
#include "util/error.h"
#include "util/json.h"

#include <string.h>

enum { MOST_LINES = 10, MOST_LISTED_BYTES = 300 };

/* "TILE=16, 3=true", of those at their defaults; "" if there are none. */
static const char *list_defaults(const gtally_pipeline *pipeline, gtally_arena *arena)
{
    const char *text = "";
    for (uint32_t i = 0; i < pipeline->stage_count; i++) {
        gtally_stage_constant *all = NULL;
        const uint32_t count = gtally_list_constants(&pipeline->stages[i], arena, &all);
        for (const gtally_stage_constant *one = all; one < all + count && !arena->failed; one++) {
            if (!one->is_default)
                continue;
            if (strlen(text) > MOST_LISTED_BYTES)
                return gtally_arena_format(arena, "%s, and more", text);
            const char *key =
                *one->name ? one->name : gtally_arena_format(arena, "%u", one->value.id);
            text = gtally_arena_format(arena, "%s%s%s=%s", text, *text ? ", " : "", key,
                                       gtally_constant_text(one, arena));
        }
    }
    return text;
}

static gtally_status fail_as_unknown(const char *setting, const gtally_pipeline *pipelines,
                                     uint32_t count, gtally_arena *arena, gtally_error *error)
{
    for (uint32_t i = 0; i < count; i++) {
        const char *known = list_defaults(&pipelines[i], arena);
        if (known && *known)
            return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND,
                               "--constant %s: no shader has such a constant; %s has %s", setting,
                               pipelines[i].name, known);
    }
    return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND,
                       "--constant %s: no shader has such a constant", setting);
}

gtally_status gtally_set_shader_constants(const gtally_word_list *settings,
                                          gtally_pipeline *pipelines, uint32_t count,
                                          gtally_arena *arena, gtally_error *error)
{
    bool *is_used = GTALLY_ARENA_NEW(arena, bool, settings->count);
    bool has_problem = false;
    for (gtally_pipeline *one = pipelines; settings->count && one < pipelines + count; one++) {
        gtally_pipeline_stage *stages =
            one->stage_count
                ? gtally_arena_copy(arena, one->stages, one->stage_count, sizeof *stages)
                : NULL;
        for (uint32_t i = 0; i < one->stage_count && !one->problem && !arena->failed; i++) {
            gtally_error fault;
            if (gtally_specialize(&stages[i], settings->items, settings->count, is_used, arena,
                                  &fault) != GTALLY_OK)
                one->problem = gtally_arena_format(arena, "--constant %s", fault.message);
        }
        one->stages = stages;
        has_problem |= one->problem != NULL;
    }
    if (arena->failed)
        return GTALLY_FAIL_MEMORY(error);
    /* A shader that failed may be the one that has it. */
    for (size_t i = 0; !has_problem && i < settings->count; i++) {
        if (!is_used[i])
            return fail_as_unknown(settings->items[i], pipelines, count, arena, error);
    }
    return GTALLY_OK;
}

void gtally_say_default_constants(const gtally_pipeline *pipelines, uint32_t count)
{
    uint32_t found = 0;
    for (const gtally_pipeline *one = pipelines; one < pipelines + count; one++) {
        gtally_arena arena = {0};
        const char *defaults = one->state || one->problem ? NULL : list_defaults(one, &arena);
        if (defaults && *defaults && found++ < MOST_LINES)
            gtally_say("%s: these specialization constants have their defaults: %s%s", one->name,
                       defaults, found == 1 ? "; --constant sets them" : "");
        gtally_arena_release(&arena);
    }
    if (found > MOST_LINES)
        gtally_say("so do those of %u more pipelines; --format json lists them",
                   found - MOST_LINES);
}

static bool add_stage_json(json_t *list, const gtally_pipeline_stage *stage)
{
    gtally_arena arena = {0};
    gtally_stage_constant *all = NULL;
    const uint32_t count = gtally_list_constants(stage, &arena, &all);
    for (const gtally_stage_constant *one = all; one < all + count; one++) {
        arena.failed |=
            json_array_append_new(
                list, json_pack("{sI so ss sb}", "id", (json_int_t)one->value.id, "name",
                                *one->name ? gtally_json_text(one->name) : json_null(), "value",
                                gtally_constant_text(one, &arena), "default", one->is_default)) !=
            0;
    }
    const bool is_whole = !arena.failed;
    gtally_arena_release(&arena);
    return is_whole;
}

bool gtally_add_constants_json(json_t *target, const gtally_shader_profile *profile,
                               const gtally_pipeline *pipelines)
{
    bool is_whole = true;
    const gtally_shader *shader = NULL;
    for (uint32_t i = 0; is_whole && (shader = gtally_shader_profile_shader(profile, i)); i++) {
        const gtally_pipeline *pipeline = &pipelines[shader->pipeline];
        json_t *list = json_array();
        for (uint32_t k = 0; !shader->problem && k < pipeline->stage_count; k++) {
            if (pipeline->stages[k].stage & shader->stages)
                is_whole &= add_stage_json(list, &pipeline->stages[k]);
        }
        is_whole &= json_object_set_new(json_array_get(json_object_get(target, "shaders"), i),
                                        "constants", list) == 0;
    }
    return is_whole;
}
