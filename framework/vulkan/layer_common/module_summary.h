/* What a shader module says of itself, kept so that its code need not be. Any thread.
 *
 * The walk passes over what it does not know and stops at what makes no sense, so a module that is
 * newer than our headers, or is no SPIR-V at all, only says less. */
#ifndef GTALLY_VULKAN_LAYER_COMMON_MODULE_SUMMARY_H
#define GTALLY_VULKAN_LAYER_COMMON_MODULE_SUMMARY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* One side of a workgroup. */
typedef struct gtally_workgroup_side {
    uint32_t size; /* 0 if unknown */
    bool is_specialized;
    uint32_t constant_id;
} gtally_workgroup_side;

/* Of the code that an entry point can reach. Its texts are facts (records/pipeline_facts.h). */
typedef struct gtally_entry_summary {
    uint32_t model; /* SpvExecutionModel */
    uint32_t instruction_count;
    gtally_workgroup_side workgroup[3];
    char name[64];
    char function[32];
    char variables[64];
    char operations[64];
    char resources[48];
} gtally_entry_summary;

typedef struct gtally_constant_summary {
    uint32_t id;
    enum { GTALLY_UNSIGNED_CONSTANT, GTALLY_SIGNED_CONSTANT, GTALLY_FLOAT_CONSTANT } type;
    char name[24]; /* may be empty */
} gtally_constant_summary;

typedef struct gtally_module_summary {
    uint64_t hash; /* XXH3 of the code */
    /* Of its VK_EXT_shader_module_identifier, for the caller to set; 0 if that is not known. */
    uint64_t identifier_hash;
    char name[64]; /* for the caller to set, if the program names the module */
    char source[128];
    uint32_t entry_count, constant_count;
    gtally_constant_summary *constants; /* the specialization constants by id, after the entries */
    gtally_entry_summary entries[];
} gtally_module_summary;

/* Each gives one block, which the caller frees. NULL if memory ran out. */
gtally_module_summary *gtally_summarize_module(const void *code, size_t bytes);
gtally_module_summary *gtally_copy_summary(const gtally_module_summary *summary);

/* Adds a word of the program's to a list, if it fits, with '_' for what would split it. */
void gtally_append_word(char *list, size_t list_bytes, const char *word, size_t length);

/* False for "main", "fs_main" and their like. */
bool gtally_is_telling_entry(const char *name);

#endif
