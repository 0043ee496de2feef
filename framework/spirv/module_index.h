/* Where a SPIR-V module defines and names its ids. It takes any words, and reads past none. One
 * thread at a time. */
#ifndef GTALLY_SPIRV_MODULE_INDEX_H
#define GTALLY_SPIRV_MODULE_INDEX_H

#include "spirv/words.h"

#include <stdbool.h>
#include <string.h>
#include <sys/param.h>

enum { GTALLY_MOST_ENTRIES = 64, GTALLY_MOST_CONSTANTS = 256 };
enum { GTALLY_MOST_IDS = 1 << 22 }; /* SPIR-V's own limit */

/* Places are counted in words from the module's start; 0 is none. */
typedef struct gtally_id_info {
    uint32_t definition, name;
    uint32_t binding;     /* with the set in its upper half; or a specialization constant's id */
    uint8_t latest_entry; /* that reached it, from 1 */
    bool is_specialized, is_buffer_block;
} gtally_id_info;

typedef struct gtally_module_index {
    const uint32_t *words;
    uint32_t word_count; /* as far as the instructions are whole */
    uint32_t bound;
    gtally_id_info *ids; /* with one more, which stands for every id that is out of range */
    uint32_t entries[GTALLY_MOST_ENTRIES], entry_count;
    uint32_t sizes[GTALLY_MOST_ENTRIES],
        size_count; /* the execution modes that give a workgroup's */
    uint32_t constants[GTALLY_MOST_CONSTANTS], constant_count;
    uint32_t standard_set, workgroup_constant, source, first_file;
} gtally_module_index;

/* It points into the code. The caller frees `ids`, which is NULL if memory ran out. */
gtally_module_index gtally_index_module(const void *code, size_t bytes);

/* Strings also hold source text, the names of types and printf's formats. */
bool gtally_is_file_name(const char *text);

static const uint32_t gtally_no_instruction = 1 << SpvWordCountShift;

/* 0 past the instruction's end. */
static inline uint32_t gtally_word_at(const uint32_t *at, uint32_t place)
{
    return place < gtally_word_count(at) ? at[place] : 0;
}

static inline const char *gtally_text_operand(const uint32_t *at, uint32_t place)
{
    const uint32_t count = gtally_word_count(at);
    return place < count && memchr(at + place, 0, (count - place) * sizeof *at)
               ? (const char *)(at + place)
               : "";
}

static inline gtally_id_info *gtally_info_of(const gtally_module_index *module, uint32_t id)
{
    return &module->ids[MIN(id, module->bound)];
}

static inline const uint32_t *gtally_definition_of(const gtally_module_index *module, uint32_t id)
{
    const uint32_t place = gtally_info_of(module, id)->definition;
    return place ? module->words + place : &gtally_no_instruction;
}

static inline const char *gtally_name_of_id(const gtally_module_index *module, uint32_t id)
{
    const uint32_t place = gtally_info_of(module, id)->name;
    return place ? gtally_text_operand(module->words + place, 2) : "";
}

#endif
