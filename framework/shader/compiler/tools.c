/* All calls of SPIRV-Tools, whose header defines a constant and so fits only one C file. */
#include "shader/compiler/module.h"

#include "util/error.h"

#include <spirv-tools/libspirv.h>
#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

static spv_context tools(void)
{
    static spv_context context;
    if (!context)
        context = spvContextCreate(SPV_ENV_VULKAN_1_3);
    return context;
}

static gtally_status explain(spv_result_t result, spv_diagnostic diagnostic, gtally_error *error)
{
    if (result != SPV_SUCCESS) {
        const char *cause = diagnostic ? diagnostic->error : "no cause given";
        gtally_error_format(error, "invalid SPIR-V, says SPIRV-Tools %s: %.*s",
                            spvSoftwareVersionString(), (int)strcspn(cause, "\n"), cause);
    }
    spvDiagnosticDestroy(diagnostic);
    return result == SPV_SUCCESS ? GTALLY_OK : GTALLY_ERROR_INPUT;
}

/* A copy, which the caller frees, that names no source language: SPIRV-Tools refuses those that are
 * newer than itself, such as WGSL and Slang. */
static uint32_t *without_language(gtally_part code)
{
    enum { HEADER_WORDS = 5 };
    const size_t count = code.length / sizeof(uint32_t);
    uint32_t *words = calloc(count + 1, sizeof *words);
    if (!words)
        return NULL;
    memcpy(words, code.bytes, count * sizeof *words);
    for (size_t i = HEADER_WORDS; i < count && words[i] >> SpvWordCountShift;
         i += words[i] >> SpvWordCountShift)
        if ((words[i] & SpvOpCodeMask) == SpvOpSource)
            words[i + 1] = SpvSourceLanguageUnknown;
    return words;
}

static spv_result_t note_entry(void *entries, const spv_parsed_instruction_t *instruction)
{
    const gtally_stage_info *info = NULL;
    for (uint32_t i = 0; instruction->opcode == SpvOpEntryPoint && (info = gtally_stage_at(i));
         i++) {
        if (info->execution_model == instruction->words[1])
            json_array_append_new(entries,
                                  json_pack("{so si}", "name",
                                            gtally_json_text((const char *)&instruction->words[3]),
                                            "stage", (int)info->stage));
    }
    return SPV_SUCCESS;
}

gtally_status module_list_entries(gtally_part code, json_t *entries, gtally_error *error)
{
    uint32_t *words = without_language(code);
    if (!words)
        return GTALLY_FAIL_MEMORY(error);
    spv_diagnostic diagnostic = NULL;
    const spv_result_t result = spvBinaryParse(
        tools(), entries, words, code.length / sizeof(uint32_t), NULL, note_entry, &diagnostic);
    free(words);
    return explain(result, diagnostic, error);
}

gtally_status module_validate(gtally_part code, gtally_error *error)
{
    uint32_t *words = without_language(code);
    if (!words)
        return GTALLY_FAIL_MEMORY(error);
    /* As lenient as a device with every feature. Layouts cannot harm a compiler. */
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetSkipBlockLayout(options, true);
    spvValidatorOptionsSetAllowLocalSizeId(options, true);
    spvValidatorOptionsSetFriendlyNames(options, false);
    spv_const_binary_t binary = {words, code.length / sizeof(uint32_t)};
    spv_diagnostic diagnostic = NULL;
    const spv_result_t result = spvValidateWithOptions(tools(), options, &binary, &diagnostic);
    spvValidatorOptionsDestroy(options);
    free(words);
    return explain(result, diagnostic, error);
}

gtally_part module_assemble(const char *text, size_t length)
{
    static spv_context oldest;
    if (!oldest)
        oldest = spvContextCreate(SPV_ENV_VULKAN_1_0);
    spv_binary binary = NULL;
    if (spvTextToBinary(oldest, text, length, &binary, NULL) != SPV_SUCCESS)
        return (gtally_part){0};
    const size_t bytes = binary->wordCount * sizeof *binary->code;
    void *code = malloc(bytes);
    if (code)
        memcpy(code, binary->code, bytes);
    spvBinaryDestroy(binary);
    return (gtally_part){code, bytes};
}
