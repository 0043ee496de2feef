/* What limits occupancy and what would raise it, worked out from a plugin's rules. */
#include "shader/profile.h"

#include "shader/stages.h"
#include "util/params.h"

#include <stdio.h>

/* The resources before this one are amounts that a shader can use less of. */
enum { AMOUNTS = GTALLY_RESOURCE_WORKGROUPS };

void gtally_shader_usage_init(gtally_shader_usage *usage)
{
    if (usage)
        memset(usage, 0xff, sizeof *usage);
}

static uint32_t *amount_of(gtally_shader_usage *usage, gtally_shader_resource resource)
{
    uint32_t *const amounts[AMOUNTS] = {&usage->vector_registers, &usage->scalar_registers,
                                        &usage->shared_bytes};
    return amounts[resource];
}

static uint32_t fewest(const gtally_wave_limits *limits)
{
    uint32_t waves = limits->most;
    for (gtally_shader_resource resource = 0; resource < GTALLY_RESOURCE_COUNT; resource++)
        waves = limits->by_resource[resource] < waves ? limits->by_resource[resource] : waves;
    return waves;
}

/* All zeros for a usage that the plugin refuses. */
static gtally_wave_limits limits_for(const gtally_backend *backend,
                                     const gtally_shader_usage *usage)
{
    gtally_wave_limits limits = {0};
    gtally_error ignored;
    const gtally_status status =
        backend->calls->occupancy(backend->handle, usage, &limits, &ignored);
    return status == GTALLY_OK ? limits : (gtally_wave_limits){0};
}

/* The most of one resource with which it alone allows more than `waves`; 0 if none does. */
static uint32_t most_for_more(const gtally_backend *backend, gtally_shader_usage usage,
                              gtally_shader_resource resource, uint32_t waves)
{
    uint32_t *amount = amount_of(&usage, resource);
    uint32_t enough = 0;
    for (uint32_t too_much = *amount; too_much - enough > 1;) {
        *amount = enough + (too_much - enough) / 2;
        *(limits_for(backend, &usage).by_resource[resource] > waves ? &enough : &too_much) =
            *amount;
    }
    return enough;
}

static void advise(const gtally_backend *backend, gtally_shader_usage usage,
                   gtally_occupancy *occupancy)
{
    const gtally_shader_target *target = backend->target;
    char savings[140] = "";
    size_t length = 0;
    for (gtally_shader_resource resource = 0; resource < AMOUNTS; resource++) {
        uint32_t *amount = amount_of(&usage, resource);
        if (!(occupancy->limited_by >> resource & 1) || !*amount || *amount == GTALLY_NONE)
            continue;
        const uint32_t most = most_for_more(backend, usage, resource, occupancy->waves);
        occupancy->savings[resource] = *amount - most;
        *amount = most;
        length += snprintf(savings + length, sizeof savings - length, "%s%u fewer %.24s",
                           length ? " and " : "", occupancy->savings[resource],
                           target->resource_names[resource]);
    }
    const gtally_wave_limits after = limits_for(backend, &usage);
    if (fewest(&after) > occupancy->waves) {
        occupancy->waves_after = fewest(&after);
        const uint32_t gain = occupancy->waves_after - occupancy->waves;
        snprintf(occupancy->advice, sizeof occupancy->advice, "%s give %u more %.12s%s", savings,
                 gain, target->wave_name, gain == 1 ? "" : "s");
        return;
    }
    memset(occupancy->savings, 0, sizeof occupancy->savings);
    if (usage.workgroup_size == GTALLY_NONE) {
        snprintf(occupancy->advice, sizeof occupancy->advice,
                 "its inputs and outputs take too many %.24s for more %.12ss",
                 target->resource_names[GTALLY_RESOURCE_SHARED_BYTES], target->wave_name);
        return;
    }
    snprintf(occupancy->advice, sizeof occupancy->advice,
             "only another workgroup size than %u gives more %.12ss", usage.workgroup_size,
             target->wave_name);
}

gtally_status gtally_shader_profile_occupancy(const gtally_shader_profile *profile,
                                              const gtally_shader_usage *usage,
                                              gtally_occupancy *occupancy, gtally_error *error)
{
    if (!profile || !usage || !occupancy)
        return GTALLY_FAIL_NULL(error);
    *occupancy = (gtally_occupancy){.waves = GTALLY_NONE, .waves_after = GTALLY_NONE};
    const gtally_backend *backend = &profile->backend;
    if (!backend->calls->occupancy)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED, "no plugin knows this GPU's rules");
    if (usage->vector_registers == GTALLY_NONE)
        return GTALLY_FAIL(
            error, GTALLY_ERROR_UNSUPPORTED,
            profile->info.back_end
                ? "the driver does not say how many registers it takes"
                : "only the GPU's own driver can tell how many registers a shader takes");
    gtally_error failure;
    const gtally_status status =
        backend->calls->occupancy(backend->handle, usage, &occupancy->limits, &failure);
    if (status != GTALLY_OK)
        return GTALLY_FAIL(error, status, "%s", failure.message);
    occupancy->waves = occupancy->waves_after = fewest(&occupancy->limits);
    if (occupancy->waves == occupancy->limits.most)
        return GTALLY_OK;
    for (gtally_shader_resource resource = 0; resource < GTALLY_RESOURCE_COUNT; resource++)
        occupancy->limited_by |= (occupancy->limits.by_resource[resource] == occupancy->waves)
                                 << resource;
    advise(backend, *usage, occupancy);
    return GTALLY_OK;
}

/* A driver rounds registers up to what it allocates, but a saving starts from those in use. */
static uint32_t vector_registers_in_use(const gtally_isa *isa, const gtally_shader *shader)
{
    uint32_t count = 0;
    for (uint32_t i = 0; isa->representation && i < shader->register_count; i++) {
        const gtally_register *reg = &shader->registers[i];
        if (isa->entries[GTALLY_ISA_REGISTER_TYPES][reg->type].resource ==
                GTALLY_RESOURCE_VECTOR_REGISTERS &&
            reg->ordinal >= count)
            count = reg->ordinal + 1;
    }
    return count;
}

void gtally_assess_occupancy(const gtally_shader_profile *profile, gtally_shader *shader)
{
    gtally_error error;
    if (gtally_shader_profile_occupancy(profile, &shader->usage, &shader->occupancy, &error) !=
        GTALLY_OK) {
        snprintf(shader->occupancy.advice, sizeof shader->occupancy.advice, "%.199s",
                 error.message);
        return;
    }
    if (shader->stages & GTALLY_RAY_STAGES && shader->occupancy.limited_by &&
        shader->occupancy.waves_after == shader->occupancy.waves)
        snprintf(shader->occupancy.advice, sizeof shader->occupancy.advice,
                 "the driver's stack for tracing rays allows no more %.12ss",
                 profile->backend.target->wave_name);
    gtally_shader_usage in_use = shader->usage;
    in_use.vector_registers = vector_registers_in_use(profile->info.isa, shader);
    gtally_occupancy closer;
    if (shader->occupancy.limited_by && in_use.vector_registers &&
        gtally_shader_profile_occupancy(profile, &in_use, &closer, NULL) == GTALLY_OK &&
        memcmp(&closer.limits, &shader->occupancy.limits, sizeof closer.limits) == 0)
        shader->occupancy = closer;
}
