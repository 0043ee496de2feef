/* A shader's figures as counters. */
#include "shader/profile.h"
#include "shader/recorded.h"

typedef enum figure {
    INSTRUCTIONS,
    BYTES,
    BRANCHES,
    LOOPS,
    VECTOR_REGISTERS,
    SCALAR_REGISTERS,
    LIVE_REGISTERS,
    SPILLS,
    SCRATCH_BYTES,
    SHARED_BYTES,
    WAVES,
    OCCUPANCY
} figure;

#define COUNTER(name, unit, combine, description) \
    { \
        sizeof(gtally_shader_counter), "code." name, unit, description, GTALLY_COMBINE_##combine \
    }

static const gtally_shader_counter counters[] = {
    [INSTRUCTIONS] =
        COUNTER("instructions", "count", SUM, "Instructions in the listing, without padding"),
    [BYTES] = COUNTER("bytes", "bytes", SUM, "Size of the code"),
    [BRANCHES] = COUNTER("branches", "count", SUM, "Branch instructions"),
    [LOOPS] = COUNTER("loops", "count", SUM, "Loops"),
    [VECTOR_REGISTERS] =
        COUNTER("vector_registers", "count", MAX, "Registers allocated to each thread"),
    [SCALAR_REGISTERS] =
        COUNTER("scalar_registers", "count", MAX, "Registers allocated to each wave"),
    [LIVE_REGISTERS] = COUNTER("live_registers", "count", MAX,
                               "The most 32-bit words that a thread needs at once"),
    [SPILLS] = COUNTER("spills", "count", SUM, "Vector and scalar registers that were spilled"),
    [SCRATCH_BYTES] =
        COUNTER("scratch_bytes", "bytes", MAX, "Memory for each wave's spills and arrays"),
    [SHARED_BYTES] = COUNTER("shared_bytes", "bytes", MAX, "Shared memory for each workgroup"),
    [WAVES] = COUNTER("waves", "waves", MIN, "Waves that one SIMD or SM can hold"),
    [OCCUPANCY] =
        COUNTER("occupancy", "%", MIN, "Those waves, as a share of what the hardware holds"),
};

const gtally_shader_counter *gtally_shader_counter_at(uint32_t index)
{
    return index < GTALLY_COUNT_OF(counters) ? &counters[index] : NULL;
}

static uint32_t count_flagged(const gtally_shader *shader, uint32_t flag)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < shader->instruction_count; i++)
        count += (shader->instructions[i].flags & flag) != 0;
    return count;
}

static uint32_t peak_vector_words(const gtally_isa *isa, const gtally_shader *shader)
{
    uint32_t peak = 0;
    for (uint32_t i = 0; i < shader->instruction_count; i++) {
        uint32_t words = 0;
        for (uint32_t type = 0; type < isa->entry_counts[GTALLY_ISA_REGISTER_TYPES]; type++) {
            if (isa->entries[GTALLY_ISA_REGISTER_TYPES][type].resource ==
                GTALLY_RESOURCE_VECTOR_REGISTERS)
                words += shader->instructions[i].live[type];
        }
        peak = words > peak ? words : peak;
    }
    return peak;
}

static uint32_t count_of(const gtally_isa *isa, const gtally_shader *shader, uint32_t counter)
{
    const gtally_shader_usage *usage = &shader->usage;
    switch (counter) {
    case INSTRUCTIONS:
        return shader->instruction_count - count_flagged(shader, GTALLY_INSTRUCTION_PADDING);
    case BYTES:
        return usage->code_bytes;
    case BRANCHES:
        return count_flagged(shader, GTALLY_INSTRUCTION_BRANCH);
    case LOOPS:
        return shader->loop_count;
    case VECTOR_REGISTERS:
        return usage->vector_registers;
    case SCALAR_REGISTERS:
        return usage->scalar_registers;
    case LIVE_REGISTERS:
        return peak_vector_words(isa, shader);
    case SPILLS:
        if (usage->spilled_vector_registers == GTALLY_NONE ||
            usage->spilled_scalar_registers == GTALLY_NONE)
            return usage->spilled_vector_registers;
        return usage->spilled_vector_registers + usage->spilled_scalar_registers;
    case SCRATCH_BYTES:
        return usage->scratch_bytes;
    case SHARED_BYTES:
        return usage->shared_bytes;
    case WAVES:
    case OCCUPANCY:
        return shader->occupancy.waves;
    default:
        return GTALLY_NONE;
    }
}

/* SPIR-V's figure would be taken for the GPU's: its live values for registers, and its size for
 * that of the machine code which other rows have. */
static bool would_mislead(const gtally_shader_profile_info *info, const gtally_shader *shader,
                          uint32_t counter)
{
    return !gtally_lists_own_code(info) &&
           (counter == LIVE_REGISTERS ||
            (counter == BYTES && info->back_end && !shader->statistic_count));
}

gtally_value gtally_shader_value(const gtally_shader_profile *profile, const gtally_shader *shader,
                                 uint32_t counter)
{
    if (!profile || !shader || shader->problem)
        return (gtally_value){.missing = GTALLY_MISSING_DRIVER};
    const uint32_t count = count_of(profile->info.isa, shader, counter);
    if (count == GTALLY_NONE || would_mislead(&profile->info, shader, counter))
        return (gtally_value){.missing = GTALLY_MISSING_UNSUPPORTED};
    const uint32_t most = shader->occupancy.limits.most;
    return (gtally_value){.number = counter == OCCUPANCY && most ? 100.0 * count / most : count};
}
