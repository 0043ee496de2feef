/* What is read of SPIR-V with no library: a stage's interface, bindings and constants. */
#include "fuzz/harness.h"
#include "shader/code.h"
#include "shader/constants.h"
#include "shader/reflect.h"
#include "spirv/words.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    uint32_t *words = malloc(length + !length);
    memcpy(words, bytes, length);
    /* Tables for millions of ids would take all the time. */
    if (length > GTALLY_SPIRV_HEADER_WORDS * sizeof *words)
        words[GTALLY_SPIRV_BOUND] %= 1024;
    gtally_code_hash(words, length);
    const gtally_stage_info *info = NULL;
    for (uint32_t i = 0; (info = gtally_stage_at(i)); i++) {
        shader_stage stage = {.info = info, .entry = "main", .code = {words, length}};
        if (gtally_reflect_stage(&stage, NULL) == GTALLY_OK)
            gtally_check_bindings(&stage, &stage, NULL);
        free(stage.bindings.items);
    }
    gtally_arena arena = {0};
    gtally_pipeline_stage stage = {.spirv = words, .spirv_bytes = length};
    const char *const settings[] = {"0=1", "local_size_x=64", "1=-0.5"};
    bool is_used[GTALLY_COUNT_OF(settings)];
    gtally_specialize(&stage, settings, GTALLY_COUNT_OF(settings), is_used, &arena, NULL);
    gtally_stage_constant *constants = NULL;
    for (uint32_t i = gtally_list_constants(&stage, &arena, &constants); i--;)
        REQUIRE(gtally_constant_text(&constants[i], &arena));
    gtally_arena_release(&arena);
    free(words);
    return 0;
}
