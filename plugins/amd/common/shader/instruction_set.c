#include "common/shader/instruction_set.h"

#include "common/generation.h"

#include <fnmatch.h>
#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <string.h>

#define ENTRY(word, text) \
    { \
        .name = (word), .description = (text) \
    }
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const gtally_isa_entry categories[AMD_GROUP_COUNT] = {
    [AMD_VALU] = ENTRY("valu", "Vector arithmetic and logic"),
    [AMD_VALU_TRANS] = ENTRY("valu_trans", "Reciprocals, roots, exponentials and trigonometry"),
    [AMD_VALU_DUAL] = ENTRY("valu_dual", "Two vector operations issued as one"),
    [AMD_VALU_MATRIX] = ENTRY("valu_matrix", "Matrix multiplication across a wave"),
    [AMD_INTERP] = ENTRY("interp", "Interpolation of a fragment's inputs"),
    [AMD_SALU] = ENTRY("salu", "Scalar arithmetic and logic"),
    [AMD_SMEM] = ENTRY("smem", "Scalar memory access"),
    [AMD_VMEM_BUFFER] = ENTRY("vmem_buffer", "Vector memory access through a buffer descriptor"),
    [AMD_VMEM_GLOBAL] = ENTRY("vmem_global", "Vector memory access by address"),
    [AMD_VMEM_SCRATCH] = ENTRY("vmem_scratch", "Access to a thread's private memory"),
    [AMD_VMEM_FLAT] = ENTRY("vmem_flat", "Access by an address that may be in LDS"),
    [AMD_VMEM_IMAGE] = ENTRY("vmem_image", "Image access with no sampler"),
    [AMD_VMEM_SAMPLE] = ENTRY("vmem_sample", "Image sampling"),
    [AMD_VMEM_BVH] = ENTRY("vmem_bvh", "Ray intersection"),
    [AMD_LDS] = ENTRY("lds", "Shared memory access, and exchange between lanes"),
    [AMD_LDS_PARAM] = ENTRY("lds_param", "Loads of a fragment's inputs"),
    [AMD_EXPORT] = ENTRY("export", "Output of positions, parameters and colours"),
    [AMD_BRANCH] = ENTRY("branch", "Jumps and calls"),
    [AMD_WAIT] = ENTRY("wait", "Waits for counters, and scheduling hints"),
    [AMD_BARRIER] = ENTRY("barrier", "Workgroup barriers"),
    [AMD_MESSAGE] = ENTRY("message", "Messages to other parts of the GPU"),
    [AMD_CONTROL] = ENTRY("control", "Pauses, clauses and changes of mode"),
    [AMD_END] = ENTRY("end", "The end of the program"),
};

static const gtally_isa_entry register_types[] = {
    [REGISTER_VECTOR] = {"VGPR", "32 bits for each thread", .prefix = "v",
                         .resource = GTALLY_RESOURCE_VECTOR_REGISTERS},
    [REGISTER_SCALAR] = {"SGPR", "32 bits for each wave", .prefix = "s",
                         .resource = GTALLY_RESOURCE_SCALAR_REGISTERS},
    [REGISTER_SPECIAL] = {"special", "Masks and flags",
                          .names = WORDS("vcc_lo", "vcc_hi", "exec_lo", "exec_hi", "scc", "m0"),
                          .resource = GTALLY_NONE},
    [REGISTER_TRAP] = {"TTMP", "The trap handler's, which also bring workgroup ids on gfx12",
                       .prefix = "ttmp", .resource = GTALLY_NONE},
};

static const gtally_isa_entry branch_types[] = {
    [BRANCH_NEXT] = ENTRY("next", "On to the code that follows"),
    [BRANCH_JUMP] = ENTRY("jump", "Always taken"),
    [BRANCH_ON_SCC] = ENTRY("on SCC", "Taken by a scalar condition"),
    [BRANCH_ON_VCC] = ENTRY("on VCC", "Taken by whether any thread met a vector condition"),
    [BRANCH_ON_EXEC] = ENTRY("on EXEC", "Taken by whether any thread is active"),
    [BRANCH_INDIRECT] = ENTRY("far jump", "To an address in registers"),
};

#define REGISTER_DEPENDENCY ENTRY("register", "It reads what the other instruction wrote")
#define ALU_DEPENDENCY ENTRY("ALU delay", "An s_delay_alu holds it back for the other's result")

static const gtally_isa_entry joint_counters[] = {
    REGISTER_DEPENDENCY,
    [COUNTER_LOAD] = ENTRY("vmcnt", "Vector memory loads, and on gfx9 stores"),
    [COUNTER_LDS] = ENTRY("lgkmcnt", "LDS, scalar memory and messages"),
    [COUNTER_EXPORT] = ENTRY("expcnt", "Exports, and from gfx11 loads of inputs"),
    [COUNTER_STORE] = ENTRY("vscnt", "Vector memory stores"),
    [DEPENDS_ON_ALU] = ALU_DEPENDENCY,
};

static const gtally_isa_entry split_counters[] = {
    REGISTER_DEPENDENCY,
    [COUNTER_LOAD] = ENTRY("loadcnt", "Vector memory loads"),
    [COUNTER_LDS] = ENTRY("dscnt", "LDS"),
    [COUNTER_EXPORT] = ENTRY("expcnt", "Exports, and loads of inputs"),
    [COUNTER_STORE] = ENTRY("storecnt", "Vector memory stores"),
    [DEPENDS_ON_ALU] = ALU_DEPENDENCY,
    [COUNTER_SCALAR] = ENTRY("kmcnt", "Scalar memory and messages"),
    [COUNTER_SAMPLE] = ENTRY("samplecnt", "Image sampling"),
    [COUNTER_BVH] = ENTRY("bvhcnt", "Ray intersection"),
};

static const uint32_t dependency_counts[] = {[AMD_GFX9] = COUNTER_STORE,
                                             [AMD_GFX10] = DEPENDS_ON_ALU,
                                             [AMD_GFX103] = DEPENDS_ON_ALU,
                                             [AMD_GFX11] = GTALLY_COUNT_OF(joint_counters),
                                             [AMD_GFX12] = GTALLY_COUNT_OF(split_counters)};

typedef struct rule {
    uint32_t value;
    const char *const *patterns;
} rule;

/* For instructions that are newer than the tables. The first that matches holds. */
static const rule group_rules[] = {
    {AMD_BRANCH, WORDS("s_branch*", "s_cbranch*", "s_setpc*", "s_swappc*", "s_call*")},
    {AMD_WAIT, WORDS("s_wait*")},
    {AMD_BARRIER, WORDS("s_barrier*")},
    {AMD_MESSAGE, WORDS("s_sendmsg*")},
    {AMD_SMEM, WORDS("s_load*", "s_buffer_*", "s_store*", "s_atomic*", "s_prefetch*")},
    {AMD_SALU, WORDS("s_*")},
    {AMD_LDS, WORDS("ds_*")},
    {AMD_VMEM_BUFFER, WORDS("buffer_*", "tbuffer_*")},
    {AMD_VMEM_GLOBAL, WORDS("global_*")},
    {AMD_VMEM_SCRATCH, WORDS("scratch_*")},
    {AMD_VMEM_FLAT, WORDS("flat_*")},
    {AMD_VMEM_BVH, WORDS("image_bvh*")},
    {AMD_VMEM_SAMPLE, WORDS("image_sample*", "image_gather*")},
    {AMD_VMEM_IMAGE, WORDS("image_*")},
    {AMD_VALU_MATRIX, WORDS("v_wmma*", "v_swmmac*")},
    {AMD_VALU_DUAL, WORDS("v_dual_*")},
    {AMD_VALU, WORDS("*")},
};

/* All that match hold. */
static const rule effect_rules[] = {
    {WRITES_FIRST,
     WORDS("*_load*", "ds_read*", "*_rtn*", "ds_*permute*", "ds_swizzle*", "ds_append",
           "ds_consume", "ds_ordered_count", "image_sample*", "image_gather*", "image_get*",
           "image_bvh*", "s_mem*time", "s_get*", "s_swappc*", "s_call*")},
    {WRITES_SECOND, WORDS("v_*_co_*", "v_div_scale*", "v_mad_[iu]64_*", "v_swap*")},
    {NO_RESULT, WORDS("s_cmp*", "s_bitcmp*", "s_set*", "s_wait*")},
    {READS_RESULT,
     WORDS("*mac_*", "v_dot?c_*", "*dot2acc*", "*_mixlo_*", "*_mixhi_*", "v_writelane*", "v_swap*",
           "v_permlane*16*", "v_cvt_pkaccum*", "v_movreld*", "*load*_d16*", "ds_read*_d16*",
           "s_cmov*", "s_bitset*", "s_addk*", "s_mulk*")},
    {READS_SCC,
     WORDS("s_cselect*", "s_cmov*", "s_addc*", "s_subb*", "s_*_co_ci_*", "s_cbranch_scc*")},
    {WRITES_SCC,
     WORDS("s_add*_[iu]32", "s_sub*_[iu]32", "s_m[ia][nx]_[iu]32", "s_abs*", "s_and*", "s_or*",
           "s_xor*", "s_nand*", "s_nor*", "s_xnor*", "s_not*", "s_lsh*", "s_ashr*", "s_bfe*",
           "s_bcnt*", "s_wqm*", "s_quadmask*", "s_cmp*", "s_bitcmp*")},
    {READS_EXEC | WRITES_EXEC, WORDS("s_*saveexec*", "s_*wrexec*", "v_cmpx*")},
    {READS_EXEC, WORDS("s_cbranch_exec*")},
    {READS_VCC, WORDS("s_cbranch_vcc*", "v_div_fmas*", "v_dual_cndmask*")},
    {READS_M0, WORDS("s_sendmsg", "*_movrel*", "*_param_load", "*_direct_load", "*_addtid*")},
    {STORES, WORDS("*_store*")},
    {IS_ATOMIC, WORDS("*_atomic*")},
    {JUMPS, WORDS("s_branch", "s_cbranch_[sve]*", "s_cbranch_cdbg*")},
    {ENDS_PATH, WORDS("s_branch", "s_setpc*", "s_rfe*", "s_endpgm*", "s_code_end")},
};

static bool matches(const char *const *patterns, const char *name)
{
    for (; *patterns; patterns++) {
        if ((**patterns == '*' || **patterns == *name) && fnmatch(*patterns, name, 0) == 0)
            return true;
    }
    return false;
}

static uint32_t effects_of(const char *name, amd_group group)
{
    const amd_isa_level level = amd_this_isa.level;
    uint32_t effects = amd_is_vector_alu(group) || group == AMD_SALU ? WRITES_FIRST : 0;
    if (amd_is_vector_alu(group) || (group >= AMD_VMEM_BUFFER && group <= AMD_EXPORT))
        effects |= READS_EXEC;
    for (size_t i = 0; i < GTALLY_COUNT_OF(effect_rules); i++)
        effects |= matches(effect_rules[i].patterns, name) ? effect_rules[i].value : 0;
    if (group == AMD_INTERP && level < AMD_GFX11)
        effects |= READS_M0 | (strcmp(name, "v_interp_p2_f32") == 0 ? READS_RESULT : 0);
    /* Only Vega's v_cmpx has a result besides the mask. */
    if (effects & NO_RESULT || (group == AMD_VALU && effects & WRITES_EXEC && level > AMD_GFX9))
        effects &= ~(uint32_t)WRITES_FIRST;
    return effects;
}

static uint32_t cycles_of(const char *name, amd_group group)
{
    const amd_isa *isa = &amd_this_isa;
    if (strcmp(name, "v_fma_f64") == 0)
        return isa->cycles.double_fma;
    if (matches(WORDS("v_mul_lo_[iu]32", "v_mul_hi_[iu]32"), name))
        return isa->cycles.multiply;
    if (group == AMD_SALU)
        return matches(WORDS("*_f16*", "*_f32*", "s_mul*"), name) ? 0 : isa->cycles.scalar;
    if (strstr(name, "64"))
        return 0;
    return group == AMD_VALU         ? isa->cycles.vector
           : group == AMD_VALU_TRANS ? isa->cycles.transcendental
                                     : 0;
}

bool amd_instruction_set_init(amd_instruction_set *set)
{
    const amd_isa *isa = &amd_this_isa;
    const amd_tables *tables = &amd_this_tables;
    const uint32_t count = tables->instruction_count + AMD_GROUP_COUNT;
    set->types = calloc(count, sizeof *set->types);
    set->effects = calloc(tables->instruction_count, sizeof *set->effects);
    if (!set->types || !set->effects)
        return false;
    for (uint32_t i = 0; i < tables->instruction_count; i++) {
        const amd_instruction_row *row = &tables->instructions[i];
        set->types[i] = (gtally_isa_entry){.name = row->mnemonic,
                                           .category = row->group,
                                           .cycles = cycles_of(row->mnemonic, row->group)};
        set->effects[i] = effects_of(row->mnemonic, row->group);
    }
    for (uint32_t group = 0; group < AMD_GROUP_COUNT; group++)
        set->types[tables->instruction_count + group] = (gtally_isa_entry){
            "unknown", "Not in the table; sorted by its name", .category = group};
    set->isa = (gtally_isa){
        .struct_size = sizeof set->isa,
        .name = isa->name,
        .url = isa->url,
        .representation = "Assembly",
        .entries = {categories, set->types, register_types, branch_types,
                    isa->level == AMD_GFX12 ? split_counters : joint_counters},
        .entry_counts = {AMD_GROUP_COUNT, count, GTALLY_COUNT_OF(register_types),
                         GTALLY_COUNT_OF(branch_types), dependency_counts[isa->level]}};
    return true;
}

void amd_instruction_set_release(amd_instruction_set *set)
{
    free(set->types);
    free(set->effects);
}

static int compare_mnemonic(const void *name, const void *row)
{
    return strcmp(name, ((const amd_instruction_row *)row)->mnemonic);
}

amd_operation amd_operation_named(const amd_instruction_set *set, const char *mnemonic,
                                  size_t length)
{
    static const char *const suffixes[] = {"_dpp", "_sdwa", "_e32", "_e64"};
    for (size_t i = 0; i < GTALLY_COUNT_OF(suffixes); i++) {
        const size_t cut = strlen(suffixes[i]);
        if (length > cut && memcmp(mnemonic + length - cut, suffixes[i], cut) == 0)
            length -= cut;
    }
    char name[64];
    length = length < sizeof name ? length : sizeof name - 1;
    memcpy(name, mnemonic, length);
    name[length] = '\0';
    const amd_tables *tables = &amd_this_tables;
    const amd_instruction_row *row = bsearch(name, tables->instructions, tables->instruction_count,
                                             sizeof *row, compare_mnemonic);
    if (row)
        return (amd_operation){row - tables->instructions, row->group,
                               set->effects[row - tables->instructions], false};
    const rule *guess = group_rules;
    while (!matches(guess->patterns, name))
        guess++;
    return (amd_operation){tables->instruction_count + guess->value, guess->value,
                           effects_of(name, guess->value), true};
}
