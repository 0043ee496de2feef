/* The registers that an instruction reads and writes: those in its text, and those it implies. */
#include "common/shader/instruction.h"

#include <gputally/abi/helpers.h>
#include <string.h>
#include <sys/param.h>

typedef struct operand_scanner {
    amd_instruction *instruction;
    uint32_t effects;
    uint32_t position; /* of the operand being read */
} operand_scanner;

const char *amd_find_in_text(const amd_instruction *instruction, const char *part)
{
    const size_t length = strlen(part);
    const char *found =
        memmem(instruction->decoded.text, instruction->decoded.text_length, part, length);
    return found ? found + length : NULL;
}

static void add(amd_instruction *instruction, bool writes, uint32_t type, uint32_t ordinal,
                uint32_t count)
{
    uint32_t *used = writes ? &instruction->decoded.write_count : &instruction->decoded.read_count;
    if (*used < AMD_MAX_OPERANDS)
        (writes ? instruction->writes : instruction->reads)[(*used)++] =
            (gtally_operand){type, ordinal, count, 1, GTALLY_NONE};
}

static void add_named(const operand_scanner *scan, uint32_t type, uint32_t ordinal, uint32_t count,
                      bool half)
{
    const bool writes = (scan->position == 0 && scan->effects & WRITES_FIRST) ||
                        (scan->position == 1 && scan->effects & WRITES_SECOND);
    if (!writes || half || scan->effects & READS_RESULT)
        add(scan->instruction, false, type, ordinal, count);
    if (writes)
        add(scan->instruction, true, type, ordinal, count);
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static bool is_in_word(char letter)
{
    return is_digit(letter) || letter == '_' || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
}

static uint32_t read_number(const char **text)
{
    uint32_t number = 0;
    for (; is_digit(**text); ++*text)
        number = number * 10 + (**text - '0');
    return number;
}

/* "v3", "v3.h" or "s[4:7]", after the letters. */
static bool read_numbered(const operand_scanner *scan, uint32_t type, const char *text)
{
    const bool range = *text == '[';
    text += range;
    if (!is_digit(*text))
        return false;
    const uint32_t first = read_number(&text);
    const bool has_last = range && *text == ':';
    text += has_last;
    const uint32_t last = has_last ? read_number(&text) : first;
    add_named(scan, type, first, last - first + 1, *text == '.');
    return true;
}

static void read_word(const operand_scanner *scan, const char *word, size_t length)
{
    static const struct {
        char name[8];
        uint32_t ordinal;
        uint32_t count;
    } specials[] = {
        {"vcc", SPECIAL_VCC, 2},   {"vcc_lo", SPECIAL_VCC, 1},   {"vcc_hi", SPECIAL_VCC + 1, 1},
        {"exec", SPECIAL_EXEC, 2}, {"exec_lo", SPECIAL_EXEC, 1}, {"exec_hi", SPECIAL_EXEC + 1, 1},
        {"scc", SPECIAL_SCC, 1},   {"src_scc", SPECIAL_SCC, 1},  {"m0", SPECIAL_M0, 1}};
    if ((*word == 'v' && read_numbered(scan, REGISTER_VECTOR, word + 1)) ||
        (*word == 's' && read_numbered(scan, REGISTER_SCALAR, word + 1)) ||
        (strncmp(word, "ttmp", 4) == 0 && read_numbered(scan, REGISTER_TRAP, word + 4)))
        return;
    for (size_t i = 0; length < sizeof specials->name && i < GTALLY_COUNT_OF(specials); i++) {
        if (*specials[i].name == *word && !specials[i].name[length] &&
            memcmp(specials[i].name, word, length) == 0)
            add_named(scan, REGISTER_SPECIAL, specials[i].ordinal, specials[i].count, false);
    }
}

static void read_list(operand_scanner *scan, const char *text, const char *end)
{
    for (int depth = 0; text < end;) {
        const char *word = text;
        while (text < end && is_in_word(*text))
            text++;
        if (text > word) {
            if (!is_digit(*word))
                read_word(scan, word, text - word);
            continue;
        }
        depth += (*text == '[' || *text == '(') - (*text == ']' || *text == ')');
        scan->position += *text++ == ',' && !depth;
    }
}

static void add_implied(amd_instruction *instruction, uint32_t effects, uint32_t wave_size)
{
    const uint32_t mask_words = wave_size == 32 ? 1 : 2;
    const struct {
        uint32_t effect;
        uint32_t ordinal;
        uint32_t count;
    } implied[] = {{READS_SCC, SPECIAL_SCC, 1},
                   {WRITES_SCC, SPECIAL_SCC, 1},
                   {READS_EXEC, SPECIAL_EXEC, mask_words},
                   {WRITES_EXEC, SPECIAL_EXEC, mask_words},
                   {READS_VCC, SPECIAL_VCC, mask_words},
                   {READS_M0, SPECIAL_M0, 1}};
    for (size_t i = 0; i < GTALLY_COUNT_OF(implied); i++) {
        if (effects & implied[i].effect)
            add(instruction, implied[i].effect & (WRITES_SCC | WRITES_EXEC), REGISTER_SPECIAL,
                implied[i].ordinal, implied[i].count);
    }
}

/* What depends on the modifiers after the operands. */
static uint32_t modified_effects(const amd_instruction *instruction, amd_operation operation)
{
    const amd_group group = operation.group;
    if (operation.effects & IS_ATOMIC) {
        if (!amd_find_in_text(instruction, " glc") && !amd_find_in_text(instruction, "_RETURN"))
            return STORES;
        const bool separate_result = group == AMD_VMEM_GLOBAL || group == AMD_VMEM_FLAT;
        return separate_result ? WRITES_FIRST : WRITES_FIRST | READS_RESULT;
    }
    /* These modifiers have a colon, and most instructions have none. */
    if (!amd_is_vector_alu(group) ||
        !memchr(instruction->decoded.text, ':', instruction->decoded.text_length))
        return 0;
    const bool skips_lanes =
        amd_find_in_text(instruction, "row_mask:") &&
        !amd_find_in_text(instruction, "row_mask:0xf bank_mask:0xf bound_ctrl");
    const bool keeps_bytes = amd_find_in_text(instruction, "UNUSED_PRESERVE") &&
                             !amd_find_in_text(instruction, "dst_sel:DWORD");
    return skips_lanes || keeps_bytes ? READS_RESULT : 0;
}

/* The registers that an image's address takes, or more if its parts have 16 bits. Vega's text does
 * not say how many dimensions the image has, and gets two. */
static uint32_t image_address_words(const amd_instruction *instruction)
{
    static const struct {
        const char *name;
        uint32_t coordinates;
        uint32_t gradients;
    } shapes[] = {{"_1D_ARRAY", 2, 2}, {"_1D", 1, 2},   {"_2D_MSAA_ARRAY", 4, 4},
                  {"_2D_", 3, 4},      {"_CUBE", 3, 4}, {"_3D", 3, 6},
                  {" da", 3, 4},       {"", 2, 4}};
    static const char *const extras[] = {"_c_", "_c ", "_l_", "_l ", "_b_",
                                         "_b ", "_o ", "_cl", "_mip"};
    if (instruction->operation.group == AMD_VMEM_BVH)
        return amd_find_in_text(instruction, "bvh64") ? 12 : 11;
    size_t shape = 0;
    while (!amd_find_in_text(instruction, shapes[shape].name))
        shape++;
    uint32_t count = shapes[shape].coordinates;
    if (amd_find_in_text(instruction, "_d_") || amd_find_in_text(instruction, "_d "))
        count += shapes[shape].gradients;
    for (size_t i = 0; i < GTALLY_COUNT_OF(extras); i++)
        count += amd_find_in_text(instruction, extras[i]) != NULL;
    return count;
}

/* The encoding has only an address's first register. For Vega the text then names too few, and for
 * later chips an older LLVM rounds their number up to 8 or 16. */
static void fit_image_address(amd_instruction *instruction)
{
    const uint32_t effects = instruction->operation.effects;
    const uint32_t position = !(effects & WRITES_FIRST) || effects & READS_RESULT;
    if (position >= instruction->decoded.read_count)
        return;
    gtally_operand *address = &instruction->reads[position];
    if (amd_this_isa.level > AMD_GFX9 && address->count >= 8)
        address->count = MIN(address->count, image_address_words(instruction));
    if (amd_this_isa.level == AMD_GFX9 && !amd_find_in_text(instruction, "resinfo") &&
        !amd_find_in_text(instruction, " a16"))
        address->count = MAX(address->count, image_address_words(instruction));
}

static amd_operation read_operation(const amd_instruction_set *set, uint32_t wave_size,
                                    amd_instruction *instruction, const char *text, const char *end)
{
    const char *blank = memchr(text, ' ', end - text);
    const char *operands = blank ? blank : end;
    amd_operation operation = amd_operation_named(set, text, operands - text);
    operation.effects |= modified_effects(instruction, operation);
    read_list(&(operand_scanner){instruction, operation.effects, 0}, operands, end);
    add_implied(instruction, operation.effects, wave_size);
    return operation;
}

void amd_read_operands(const amd_instruction_set *set, uint32_t wave_size,
                       amd_instruction *instruction)
{
    static const char divider[] = " :: ";
    const char *text = instruction->decoded.text;
    const char *end = text + instruction->decoded.text_length;
    const char *second =
        strncmp(text, "v_dual", 6) == 0 ? amd_find_in_text(instruction, divider) : NULL;
    instruction->operation =
        read_operation(set, wave_size, instruction, text, second ? second - strlen(divider) : end);
    const amd_group group = instruction->operation.group;
    if (group == AMD_VMEM_IMAGE || group == AMD_VMEM_SAMPLE || group == AMD_VMEM_BVH)
        fit_image_address(instruction);
    if (second)
        instruction->operation.unknown |=
            read_operation(set, wave_size, instruction, second, end).unknown;
}
