/* All calls of SPIRV-Tools, whose header defines a constant and so fits only one C file. */
#include "shader/compiler/module.h"

#include "shader/code.h"
#include "spirv/module_index.h"
#include "util/error.h"

#include <spirv-tools/libspirv.h>
#include <stdlib.h>
#include <string.h>

static spv_context tools(void)
{
    static spv_context context;
    if (!context)
        context = spvContextCreate(SPV_ENV_VULKAN_1_3);
    return context;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static spv_result_t validate(const uint32_t *words, size_t count, spv_diagnostic *diagnostic)
{
    /* As lenient as a device with every feature. Layouts cannot harm a compiler. */
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetSkipBlockLayout(options, true);
    spvValidatorOptionsSetAllowLocalSizeId(options, true);
    spvValidatorOptionsSetFriendlyNames(options, false);
    const spv_result_t result =
        spvValidateWithOptions(tools(), options, &(spv_const_binary_t){words, count}, diagnostic);
    spvValidatorOptionsDestroy(options);
    return result;
}

/* SPIRV-Tools tells that only by a warning, which a later message replaces. So it gets a module
 * with no fault to find. */
static bool knows_extension(const char *name)
{
    char text[512];
    const int length =
        snprintf(text, sizeof text,
                 "OpCapability Shader OpExtension \"%.200s\" OpMemoryModel Logical GLSL450"
                 " OpEntryPoint Vertex %%1 \"main\" %%2 = OpTypeVoid %%3 = OpTypeFunction %%2"
                 " %%1 = OpFunction %%2 None %%3 %%4 = OpLabel OpReturn OpFunctionEnd",
                 name);
    const gtally_part code = module_assemble(text, length);
    spv_diagnostic diagnostic = NULL;
    if (code.bytes)
        validate(code.bytes, code.length / sizeof(uint32_t), &diagnostic);
    const bool known = !diagnostic || !strstr(diagnostic->error, "unrecognized extension");
    spvDiagnosticDestroy(diagnostic);
    free((void *)code.bytes);
    return known;
}

/* Whether it has a version, an extension, an opcode or an operand that SPIRV-Tools does not know.
 */
static bool is_newer(const gtally_code *code)
{
    bool newer = code->words[GTALLY_SPIRV_VERSION] > SpvVersion;
    GTALLY_EACH_INSTRUCTION (at, code) {
        if (!newer && gtally_opcode(at) == SpvOpExtension)
            newer = !knows_extension(gtally_text_operand(at, 1));
    }
    spv_diagnostic diagnostic = NULL;
    spvBinaryParse(tools(), NULL, code->words, code->word_count, NULL, NULL, &diagnostic);
    newer |= diagnostic && starts_with(diagnostic->error, "Invalid ");
    spvDiagnosticDestroy(diagnostic);
    return newer;
}

gtally_status module_validate(gtally_part given, gtally_error *error)
{
    /* Debug information changes most often, and means nothing to a compiler. */
    gtally_code code = {0};
    gtally_status status = gtally_strip_debug(given.bytes, given.length, &code, error);
    spv_diagnostic diagnostic = NULL;
    if (status == GTALLY_OK && validate(code.words, code.word_count, &diagnostic) != SPV_SUCCESS &&
        !is_newer(&code)) {
        const char *cause = diagnostic ? diagnostic->error : "no cause given";
        status = GTALLY_FAIL(
            error, GTALLY_ERROR_INPUT,
            "invalid SPIR-V, says SPIRV-Tools %s: %.*s; --unchecked leaves that to the driver",
            spvSoftwareVersionString(), (int)strcspn(cause, "\n"), cause);
    }
    spvDiagnosticDestroy(diagnostic);
    free(code.words);
    return status;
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
