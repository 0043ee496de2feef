#include "shader/statistics.h"

#include "records/executables.h"

#include <string.h>

/* Gives where the next one starts. */
static const char *unpack_statistic(const char *packed, gtally_driver_statistic *statistic)
{
    memcpy(&statistic->value, packed, sizeof statistic->value);
    statistic->name = packed + sizeof statistic->value;
    statistic->description = strchr(statistic->name, '\0') + 1;
    return strchr(statistic->description, '\0') + 1;
}

static void take(const gtally_backend *backend, gtally_driver_statistic *all, size_t count,
                 gtally_shader *shader)
{
    shader->statistics = all;
    shader->statistic_count = 0;
    for (size_t i = 0; all && i < count; i++) {
        if (!backend->calls->statistic ||
            backend->calls->statistic(backend->handle, &all[i], &shader->usage))
            all[shader->statistic_count++] = all[i];
    }
}

void gtally_take_packed_statistics(const gtally_backend *backend, gtally_arena *arena,
                                   gtally_part packed, gtally_shader *shader)
{
    const char *start =
        packed.length ? gtally_arena_slice(arena, packed.bytes, packed.length) : NULL;
    if (!start)
        return;
    gtally_driver_statistic statistic;
    size_t count = 0;
    for (const char *next = start; next < start + packed.length; count++)
        next = unpack_statistic(next, &statistic);
    gtally_driver_statistic *all = GTALLY_ARENA_NEW(arena, gtally_driver_statistic, count);
    for (size_t i = 0; all && i < count; i++)
        start = unpack_statistic(start, &all[i]);
    take(backend, all, count, shader);
}

const json_t *gtally_recorded_executables(const gtally_shader_profile *profile, const json_t *state)
{
    const json_t *executables = json_object_get(state, "executables");
    return json_array_size(executables) && json_array_size(executables) <= GTALLY_MAX_EXECUTABLES &&
                   gtally_is_recording_adapter(json_object_get(state, "adapter"),
                                               gtally_adapter_describe(profile->adapter))
               ? executables
               : NULL;
}

void gtally_take_recorded_statistics(const gtally_backend *backend, gtally_arena *arena,
                                     const json_t *executable, gtally_shader *shader)
{
    json_t *recorded = json_object_get(executable, "statistics");
    gtally_driver_statistic *all =
        GTALLY_ARENA_NEW(arena, gtally_driver_statistic, json_object_size(recorded));
    size_t count = 0;
    const char *name;
    json_t *value;
    json_object_foreach (all ? recorded : NULL, name, value) {
        gtally_driver_statistic statistic = {gtally_arena_text(arena, name), NULL,
                                             json_number_value(value)};
        for (uint32_t i = 0; i < shader->statistic_count; i++) {
            if (strcmp(shader->statistics[i].name, name) != 0)
                continue;
            statistic.description = shader->statistics[i].description;
            if (shader->statistics[i].value != statistic.value)
                shader->flags |= GTALLY_SHADER_OTHER_LISTING;
        }
        if (statistic.name && json_is_number(value))
            all[count++] = statistic;
    }
    take(backend, all, count, shader);
    shader->flags |= GTALLY_SHADER_RECORDED;
}
