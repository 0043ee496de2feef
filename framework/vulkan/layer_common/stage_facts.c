#include "vulkan/layer_common/stage_facts.h"

#include "spirv/words.h"
#include "util/array.h"
#include "util/utf8.h"
#include "vulkan/layer_common/cached.h"
#include "vulkan/queries/chain.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

static uint64_t hash_stage(const VkPipelineShaderStageCreateInfo *stage, uint64_t code_hash)
{
    const VkSpecializationInfo *constants = stage->pSpecializationInfo;
    uint64_t hash =
        XXH3_64bits_withSeed(stage->pName, strlen(stage->pName), code_hash + stage->stage);
    /* Entry by entry, since the bytes between them may be anything. */
    for (uint32_t i = 0; constants && i < constants->mapEntryCount; i++) {
        const VkSpecializationMapEntry *entry = &constants->pMapEntries[i];
        hash = XXH3_64bits_withSeed((const char *)constants->pData + entry->offset, entry->size,
                                    hash + entry->constantID);
    }
    return hash;
}

/* Gives its size in bytes, or 0 if the program leaves it at its default. */
static size_t read_constant(const VkSpecializationInfo *given, uint32_t id, uint64_t *bits)
{
    for (uint32_t i = 0; given && i < given->mapEntryCount; i++) {
        const VkSpecializationMapEntry *entry = &given->pMapEntries[i];
        if (entry->constantID == id && entry->size <= sizeof *bits) {
            *bits = 0;
            memcpy(bits, (const char *)given->pData + entry->offset, entry->size);
            return entry->size;
        }
    }
    return 0;
}

/* The program's locale may write a decimal comma. */
static void write_real(char *text, size_t bytes, double number)
{
    snprintf(text, bytes, "%g", number);
    for (; *text; text++) {
        if (*text == ',')
            *text = '.';
    }
}

static void write_value(char *text, size_t bytes, const gtally_constant_summary *constant,
                        uint64_t bits, size_t size)
{
    const union {
        uint64_t bits;
        float narrow;
        double wide;
    } value = {bits};
    const unsigned unused = (unsigned)(sizeof bits - size) * CHAR_BIT;
    if (constant->type == GTALLY_SIGNED_CONSTANT)
        snprintf(text, bytes, "%" PRId64, (int64_t)(bits << unused) >> unused);
    else if (constant->type == GTALLY_UNSIGNED_CONSTANT)
        snprintf(text, bytes, "%" PRIu64, bits);
    else if (size >= sizeof(float))
        write_real(text, bytes, size == sizeof(float) ? value.narrow : value.wide);
    else
        snprintf(text, bytes, "%#" PRIx64, bits);
}

/* Those that the module has and the program sets. */
static void write_constants(char *list, const gtally_module_summary *module,
                            const VkSpecializationInfo *given)
{
    for (uint32_t i = 0; i < module->constant_count; i++) {
        const gtally_constant_summary *constant = &module->constants[i];
        uint64_t bits;
        const size_t size = read_constant(given, constant->id, &bits);
        if (!size)
            continue;
        char word[64];
        const size_t length =
            (size_t)(*constant->name ? snprintf(word, sizeof word, "%s=", constant->name)
                                     : snprintf(word, sizeof word, "c%u=", constant->id));
        write_value(word + length, sizeof word - length, constant, bits, size);
        gtally_append_word(list, GTALLY_FACT_BYTES, word, strlen(word));
    }
}

static void write_workgroup(char *text, size_t bytes, const gtally_entry_summary *entry,
                            const VkSpecializationInfo *given)
{
    uint64_t sizes[3];
    for (int i = 0; i < 3; i++) {
        sizes[i] = entry->workgroup[i].size;
        if (entry->workgroup[i].is_specialized)
            read_constant(given, entry->workgroup[i].constant_id, &sizes[i]);
    }
    if (sizes[0] && sizes[1] && sizes[2])
        snprintf(text, bytes, "%ux%ux%u", (uint32_t)sizes[0], (uint32_t)sizes[1],
                 (uint32_t)sizes[2]);
}

static const gtally_entry_summary *entry_of(const gtally_module_summary *module,
                                            const VkPipelineShaderStageCreateInfo *stage)
{
    static const gtally_entry_summary unknown;
    const gtally_entry_summary *found = &unknown;
    for (const gtally_entry_summary *entry = module->entries;
         entry < module->entries + module->entry_count; entry++) {
        if (strncmp(entry->name, stage->pName, sizeof entry->name - 1) == 0 &&
            (found == &unknown || entry->model == gtally_execution_model_of(stage->stage)))
            found = entry;
    }
    return found;
}

void gtally_write_vertex_fact(char *word, size_t bytes, const gtally_pipeline_traits *part)
{
    if (gtally_stage_rank(part->stages) != gtally_stage_rank(VK_SHADER_STAGE_VERTEX_BIT))
        return;
    const char *folder_end = strrchr(part->facts[GTALLY_FACT_SOURCE], '/');
    const char *const names[] = {part->given_name, part->facts[GTALLY_FACT_ENTRY],
                                 part->facts[GTALLY_FACT_MODULE],
                                 folder_end ? folder_end + 1 : part->facts[GTALLY_FACT_SOURCE]};
    for (size_t i = 0; i < GTALLY_COUNT_OF(names) && !*word; i++)
        gtally_append_word(word, bytes, names[i],
                           names[i] ? gtally_utf8_fit(names[i], bytes - 1) : 0);
}

static const VkShaderModuleCreateInfo *inline_code_of(const VkPipelineShaderStageCreateInfo *stage)
{
    return gtally_chain_find(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
}

/* That of its module, or of one that had its identifier. */
static const gtally_module_summary *known_summary_of(gtally_device *device,
                                                     const VkPipelineShaderStageCreateInfo *stage)
{
    return stage->module
               ? gtally_handle_map_find(&device->module_summaries, GTALLY_KEY(stage->module))
               : gtally_handle_map_find(&device->identified_modules,
                                        gtally_identifier_hash_of(stage));
}

uint64_t gtally_code_hash_of(gtally_device *device, const VkPipelineShaderStageCreateInfo *stage)
{
    const gtally_module_summary *module = known_summary_of(device, stage);
    if (module)
        return module->hash;
    const VkShaderModuleCreateInfo *code = inline_code_of(stage);
    return code ? XXH3_64bits(code->pCode, code->codeSize) : gtally_identifier_hash_of(stage);
}

static void describe(const VkPipelineShaderStageCreateInfo *stage,
                     const gtally_module_summary *module, gtally_stage_facts *facts)
{
    const gtally_entry_summary *entry = entry_of(module, stage);
    const VkDebugUtilsObjectNameInfoEXT *named =
        gtally_chain_find(stage->pNext, VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT);
    write_workgroup(facts->workgroup, sizeof facts->workgroup, entry, stage->pSpecializationInfo);
    write_constants(facts->constants, module, stage->pSpecializationInfo);
    facts->code = (gtally_code_facts){
        .instruction_count = entry->instruction_count,
        .cached_hash =
            hash_stage(stage, module->identifier_hash ? module->identifier_hash : module->hash),
        .lacks_spirv = !module->entry_count};
    facts->traits = (gtally_pipeline_traits){
        hash_stage(stage, module->hash), stage->stage,
        .facts = {[GTALLY_FACT_MODULE] = named ? named->pObjectName : module->name,
                  [GTALLY_FACT_SOURCE] = module->source,
                  [GTALLY_FACT_ENTRY] = gtally_is_telling_entry(stage->pName) ? stage->pName : "",
                  [GTALLY_FACT_FUNCTION] = entry->function,
                  [GTALLY_FACT_VARIABLES] = entry->variables,
                  [GTALLY_FACT_OPERATIONS] = entry->operations,
                  [GTALLY_FACT_RESOURCES] = entry->resources,
                  [GTALLY_FACT_WORKGROUP] = facts->workgroup,
                  [GTALLY_FACT_VERTEX] = facts->vertex,
                  [GTALLY_FACT_CONSTANTS] = facts->constants}};
    gtally_write_vertex_fact(facts->vertex, sizeof facts->vertex, &facts->traits);
}

bool gtally_find_stage_facts(gtally_device *device, const VkPipelineShaderStageCreateInfo *stage,
                             gtally_stage_facts *facts)
{
    *facts = (gtally_stage_facts){0};
    const gtally_module_summary *module = known_summary_of(device, stage);
    const VkShaderModuleCreateInfo *code = inline_code_of(stage);
    if (!module) {
        module = facts->own_summary =
            gtally_summarize_module(code ? code->pCode : NULL, code ? code->codeSize : 0);
        if (!module)
            return false;
        /* A shader object's code is given in the same way, and has no identifier. */
        if (code && stage->sType == VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO)
            gtally_remember_identifier(device, code, facts->own_summary);
        else if (!code)
            facts->own_summary->hash = gtally_identifier_hash_of(stage);
    }
    describe(stage, module, facts);
    return true;
}
