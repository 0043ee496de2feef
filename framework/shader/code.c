#include "shader/code.h"

#include "records/pipeline_description.h"
#include "spirv/module_index.h"
#include "util/error.h"

#include <stdlib.h>

#define INVALID(error, ...) GTALLY_FAIL((error), GTALLY_ERROR_INPUT, "invalid SPIR-V: " __VA_ARGS__)

gtally_status gtally_check_whole(const void *spirv, size_t bytes, gtally_error *error)
{
    const uint32_t *words = spirv;
    const size_t count = bytes / sizeof *words;
    if (bytes % sizeof *words)
        return INVALID(error, "it is cut short, as %zu bytes are no whole number of words", bytes);
    if (count <= GTALLY_SPIRV_HEADER_WORDS || words[0] != SpvMagicNumber)
        return INVALID(error, "its header is cut short or damaged");
    if (!words[GTALLY_SPIRV_BOUND] || words[GTALLY_SPIRV_BOUND] > GTALLY_MOST_IDS)
        return INVALID(error, "its bound on ids is out of range");
    bool in_function = false;
    for (size_t place = GTALLY_SPIRV_HEADER_WORDS; place < count;) {
        const uint32_t *at = words + place;
        if (!gtally_word_count(at) || gtally_word_count(at) > count - place)
            return INVALID(error, "it is cut short or damaged at byte %zu", place * sizeof *words);
        in_function = gtally_opcode(at) == SpvOpFunction ||
                      (in_function && gtally_opcode(at) != SpvOpFunctionEnd);
        place += gtally_word_count(at);
    }
    return in_function ? INVALID(error, "it is cut short within a function") : GTALLY_OK;
}

static bool starts_with(const uint32_t *at, uint32_t place, const char *start)
{
    return strncmp(gtally_text_operand(at, place), start, strlen(start)) == 0;
}

/* `debug_sets` has a place for each id up to `bound`, and for that too. */
static bool is_debug(const uint32_t *at, bool *debug_sets, uint32_t bound)
{
    switch ((uint32_t)gtally_opcode(at)) {
    case SpvOpSourceContinued:
    case SpvOpSource:
    case SpvOpSourceExtension:
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpString:
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpModuleProcessed:
        return true;
    case SpvOpExtension:
        return starts_with(at, 1, "SPV_KHR_non_semantic_info") ||
               starts_with(at, 1, "SPV_KHR_relaxed_extended_instruction");
    case SpvOpExtInstImport:
        return debug_sets[MIN(gtally_word_at(at, 1), bound)] =
                   starts_with(at, 2, "NonSemantic.") || starts_with(at, 2, "OpenCL.DebugInfo");
    case SpvOpExtInst:
    case GTALLY_OP_EXT_INST_WITH_FORWARD_REFS:
        return debug_sets[MIN(gtally_word_at(at, 3), bound)];
    default:
        return false;
    }
}

gtally_status gtally_strip_debug(const void *spirv, size_t bytes, gtally_code *code,
                                 gtally_error *error)
{
    *code = (gtally_code){0};
    const gtally_status status = gtally_check_whole(spirv, bytes, error);
    if (status != GTALLY_OK)
        return status;
    const gtally_code given = {(uint32_t *)spirv, bytes / sizeof *given.words};
    const uint32_t bound = given.words[GTALLY_SPIRV_BOUND];
    bool *debug_sets = calloc(bound + 1, sizeof *debug_sets);
    code->words = debug_sets ? malloc(bytes) : NULL;
    if (!code->words) {
        free(debug_sets);
        return GTALLY_FAIL_MEMORY(error);
    }
    uint32_t *end = mempcpy(code->words, spirv, GTALLY_SPIRV_HEADER_WORDS * sizeof *end);
    GTALLY_EACH_INSTRUCTION (at, &given) {
        if (!is_debug(at, debug_sets, bound))
            end = mempcpy(end, at, gtally_word_count(at) * sizeof *at);
    }
    code->word_count = (size_t)(end - code->words);
    free(debug_sets);
    return GTALLY_OK;
}

uint64_t gtally_code_hash(const void *spirv, size_t bytes)
{
    gtally_code code;
    if (gtally_strip_debug(spirv, bytes, &code, NULL) != GTALLY_OK)
        return gtally_module_hash(spirv, bytes);
    const uint64_t hash = gtally_module_hash(code.words, code.word_count * sizeof *code.words);
    free(code.words);
    return hash;
}
