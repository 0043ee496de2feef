#include "stand_ins.h"

#include "isa.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Each trial parses the module again, and finds one more kind of instruction to stand in for. */
enum { HEADER_WORDS = 5, VERSION_WORD = 1, BOUND_WORD = 3, MOST_TRIALS = 1000 };

typedef enum treatment { KEPT, AS_UNDEF, AS_NOP } treatment;

typedef struct instruction {
    const uint32_t *words;
    treatment treatment;
    bool is_local; /* to a function */
    bool has_typed_result;
} instruction;

static uint32_t opcode_of(const uint32_t *words)
{
    return *words & SpvOpCodeMask;
}

static uint32_t count_of(const uint32_t *words)
{
    return *words >> SpvWordCountShift;
}

/* A newer instruction declares a type if it is outside the functions and does not start with one,
 * and has a result if it starts with a type. Gives how many there are, or 0 if it is cut short. */
static size_t split(const uint32_t *words, size_t word_count, instruction *all, bool *is_type)
{
    const uint32_t bound = words[BOUND_WORD];
    size_t count = 0;
    bool is_local = false, is_open = false;
    for (const uint32_t *at = words + HEADER_WORDS; at < words + word_count; at += count_of(at)) {
        if (!count_of(at) || count_of(at) > (size_t)(words + word_count - at))
            return 0;
        const uint32_t opcode = opcode_of(at), first = count_of(at) > 1 ? MIN(at[1], bound) : 0;
        const bool is_newer = spirv_instruction_type((uint16_t)opcode) == TYPE_UNKNOWN;
        is_local |= opcode == SpvOpFunction;
        is_open = opcode == SpvOpFunction || (is_open && opcode != SpvOpFunctionEnd);
        all[count++] = (instruction){at, is_newer ? AS_UNDEF : KEPT, is_local,
                                     is_local && count_of(at) > 2 && is_type[first]};
        is_type[first] |=
            !is_local && (is_newer || (opcode >= SpvOpTypeVoid && opcode <= SpvOpTypeFunction));
    }
    return is_open ? 0 : count;
}

static size_t write_copy(const instruction *all, size_t count, uint32_t *copy)
{
    uint32_t *end = copy + HEADER_WORDS;
    for (const instruction *at = all; at < all + count; at++) {
        const bool is_undef = at->treatment == AS_UNDEF && at->has_typed_result;
        const uint32_t length = at->treatment == KEPT ? count_of(at->words) : is_undef ? 3 : 1;
        memcpy(end, at->words, length * sizeof *end);
        if (at->treatment != KEPT)
            *end = length << SpvWordCountShift | (is_undef ? SpvOpUndef : SpvOpNop);
        else if (opcode_of(end) == SpvOpSource && length > 1 && end[1] > SpvSourceLanguageHLSL)
            end[1] = SpvSourceLanguageUnknown;
        end += length;
    }
    return (size_t)(end - copy);
}

/* Whether what made SPIRV-Tools refuse the one is likely to be in the other. */
static bool is_alike(const instruction *refused, const instruction *other)
{
    const uint32_t *a = refused->words, *b = other->words;
    const uint32_t opcode = opcode_of(a);
    const uint32_t place = opcode == SpvOpDecorate         ? 2
                           : opcode == SpvOpMemberDecorate ? 3
                           : opcode == SpvOpExtInst        ? 4
                           : opcode == SpvOpTypePointer    ? 2
                           : opcode == SpvOpVariable       ? 3
                                                           : 1;
    const bool is_by_operand =
        !refused->is_local || opcode == SpvOpExtInst || opcode == SpvOpSwitch;
    return *a == *b && refused->is_local == other->is_local &&
           (!is_by_operand || place >= count_of(a) || a[place] == b[place]);
}

/* A module cannot do without those that give it its shape. */
static bool stand_in(instruction *refused, const instruction *end)
{
    const uint32_t opcode = opcode_of(refused->words);
    if (refused->treatment == AS_NOP || opcode == SpvOpLabel || opcode == SpvOpFunctionEnd ||
        opcode == SpvOpEntryPoint || opcode == SpvOpFunction)
        return false;
    if (refused->treatment == AS_UNDEF) {
        refused->treatment = AS_NOP;
        return true;
    }
    for (instruction *other = refused; other < end; other++) {
        if (other->treatment == KEPT && is_alike(refused, other))
            other->treatment = AS_UNDEF;
    }
    return true;
}

uint32_t *spirv_copy_for_tools(const uint32_t *words, size_t *word_count, spirv_trial try_parsing)
{
    uint32_t *copy = malloc(*word_count * sizeof *copy);
    instruction *all = calloc(*word_count, sizeof *all);
    bool *is_type = calloc((size_t)words[BOUND_WORD] + 1, sizeof *is_type);
    const size_t count = copy && all && is_type ? split(words, *word_count, all, is_type) : 0;
    size_t taken = 0;
    for (int trial = 0; count && trial < MOST_TRIALS; trial++) {
        memcpy(copy, words, HEADER_WORDS * sizeof *copy);
        copy[VERSION_WORD] = MIN(copy[VERSION_WORD], SpvVersion);
        *word_count = write_copy(all, count, copy);
        taken = try_parsing(copy, *word_count);
        if (taken >= count || !stand_in(&all[taken], all + count))
            break;
    }
    free(all);
    free(is_type);
    if (taken == SIZE_MAX)
        return copy;
    free(copy);
    return NULL;
}
