#include "run/privacy/shader_source.h"

#include "run/privacy/folders.h"
#include "run/store/map.h"
#include "util/array.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>
#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_WORDS = 5, STRING_TEXT = 2, SOURCE_FILE = 3, LINE_FILE = 1 };
enum { EXTENDED_SET = 3, EXTENDED_NUMBER = 4, FIRST_OPERAND = 5 };

/* What an id is used as. */
enum { DEBUG_SET = 1 << 0, PATH = 1 << 1, PRIVATE_TEXT = 1 << 2 };

#define DEBUG(name) NonSemanticShaderDebugInfo100Debug##name

/* OpenCL.DebugInfo.100 has the same numbers. */
static const struct {
    uint32_t instruction;
    uint32_t operand;
    uint32_t use;
} debug_strings[] = {
    {DEBUG(Source), 0, PATH},
    {DEBUG(Source), 1, PRIVATE_TEXT},
    {DEBUG(SourceContinued), 0, PRIVATE_TEXT},
    {DEBUG(MacroDef), 3, PRIVATE_TEXT},
    {DEBUG(EntryPoint), 3, PRIVATE_TEXT},
    {DEBUG(StoragePath), 0, PATH},
};

typedef struct stripper {
    gtally_map uses; /* by id */
    bool lacks_memory;
} stripper;

static uint32_t length_of(const uint32_t *instruction)
{
    return *instruction >> SpvWordCountShift;
}

static void mark(stripper *self, const uint32_t *instruction, uint32_t word, uint32_t use)
{
    if (word >= length_of(instruction))
        return;
    uint32_t *uses =
        gtally_map_obtain(&self->uses, (gtally_key){.numbers = {instruction[word]}}, sizeof *uses);
    if (uses)
        *uses |= use;
    self->lacks_memory |= !uses;
}

static uint32_t uses_of(const stripper *self, uint32_t id)
{
    const uint32_t *uses = gtally_map_find(&self->uses, (gtally_key){.numbers = {id}});
    return uses ? *uses : 0;
}

/* "" unless it ends within the instruction. */
static const char *text_of(const uint32_t *instruction)
{
    const uint32_t length = length_of(instruction);
    const char *text = (const char *)(instruction + STRING_TEXT);
    return length > STRING_TEXT && memchr(text, 0, (length - STRING_TEXT) * sizeof *instruction)
               ? text
               : "";
}

static bool is_debug_info(const stripper *self, const uint32_t *instruction)
{
    return (*instruction & SpvOpCodeMask) == SpvOpExtInst &&
           length_of(instruction) > FIRST_OPERAND &&
           (uses_of(self, instruction[EXTENDED_SET]) & DEBUG_SET);
}

static void learn(stripper *self, const uint32_t *instruction)
{
    const SpvOp opcode = *instruction & SpvOpCodeMask;
    if (opcode == SpvOpExtInstImport && strstr(text_of(instruction), ".DebugInfo."))
        mark(self, instruction, 1, DEBUG_SET);
    else if (opcode == SpvOpSource)
        mark(self, instruction, SOURCE_FILE, PATH);
    else if (opcode == SpvOpLine)
        mark(self, instruction, LINE_FILE, PATH);
    if (!is_debug_info(self, instruction))
        return;
    for (size_t i = 0; i < GTALLY_COUNT_OF(debug_strings); i++) {
        if (debug_strings[i].instruction == instruction[EXTENDED_NUMBER])
            mark(self, instruction, FIRST_OPERAND + debug_strings[i].operand, debug_strings[i].use);
    }
}

/* Some compilers leave strings that nothing uses, so a string's looks count too. */
static uint32_t shorten_string(const stripper *self, uint32_t *instruction)
{
    const uint32_t length = length_of(instruction);
    if (length <= STRING_TEXT)
        return length;
    const uint32_t uses = uses_of(self, instruction[1]);
    const char *text = text_of(instruction);
    if ((uses & PRIVATE_TEXT) || strchr(text, '\n'))
        text = "";
    else if ((uses & PATH) || *text == '/' || strstr(text, ":\\"))
        text = gtally_file_name(text);
    const size_t bytes = strlen(text), words = bytes / sizeof *instruction + 1;
    char *place = memmove(instruction + STRING_TEXT, text, bytes);
    memset(place + bytes, 0, words * sizeof *instruction - bytes);
    return STRING_TEXT + (uint32_t)words;
}

/* Returns how many of its words stay. */
static uint32_t shorten(const stripper *self, uint32_t *instruction)
{
    const uint32_t length = length_of(instruction);
    switch (*instruction & SpvOpCodeMask) {
    case SpvOpString:
        return shorten_string(self, instruction);
    case SpvOpSource:
        return length > SOURCE_FILE ? SOURCE_FILE + 1 : length;
    case SpvOpSourceContinued:
    case SpvOpModuleProcessed:
        return 0;
    default:
        break;
    }
    /* An empty text will not do, since validators hold line numbers to it. */
    if (is_debug_info(self, instruction) && instruction[EXTENDED_NUMBER] == DEBUG(Source))
        return FIRST_OPERAND + 1;
    if (is_debug_info(self, instruction) && instruction[EXTENDED_NUMBER] == DEBUG(SourceContinued))
        return 0;
    return length;
}

void *gtally_without_source(const void *spirv, size_t *bytes)
{
    uint32_t *words = malloc(*bytes + 1);
    if (!words)
        return NULL;
    if (*bytes)
        memcpy(words, spirv, *bytes);
    const size_t count = *bytes / sizeof *words;
    if (count <= HEADER_WORDS)
        return words;
    stripper self = {0};
    size_t end = HEADER_WORDS;
    for (; end < count && length_of(words + end) && length_of(words + end) <= count - end;
         end += length_of(words + end))
        learn(&self, words + end);
    size_t kept = HEADER_WORDS;
    for (size_t next = HEADER_WORDS; next < end;) {
        uint32_t *instruction = words + next;
        next += length_of(instruction);
        const uint32_t length = shorten(&self, instruction);
        *instruction = length << SpvWordCountShift | (*instruction & SpvOpCodeMask);
        memmove(words + kept, instruction, length * sizeof *words);
        kept += length;
    }
    *bytes = kept * sizeof *words;
    gtally_map_clear(&self.uses);
    if (!self.lacks_memory)
        return words;
    free(words);
    return NULL;
}
