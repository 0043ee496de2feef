/* The listing of SPIR-V that nothing has validated, as with a run's shaders. */
#include "fuzz/decoding.h"
#include "fuzz/harness.h"

#include <spirv/unified1/spirv.h>
#include <vulkan/vulkan_core.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    enum { HEADER_WORDS = 5 };
    static gtally_shader_profile *profile;
    if (!profile)
        profile = fuzz_open_profile("vulkan");
    const size_t word_count = length / sizeof(uint32_t);
    if (word_count < HEADER_WORDS)
        return 0;
    uint32_t *words = calloc(word_count, sizeof *words);
    memcpy(words, bytes, word_count * sizeof *words);
    words[0] = SpvMagicNumber; /* the host refuses any other */
    const gtally_shader_code code = {
        sizeof code, VK_SHADER_STAGE_COMPUTE_BIT, "main",
        words,       word_count * sizeof *words,  .wave_size = GTALLY_NONE};
    fuzz_decode(profile, &code);
    free(words);
    return 0;
}
