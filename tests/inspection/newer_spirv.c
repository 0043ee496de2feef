/* Counting blocks in SPIR-V that is newer than any driver here: the module is rewritten, with no
 * driver, and must keep all that it had. */
#include "support/suite.h"
#include "vulkan/inspector_layer/blocks/instrument.h"
#include "vulkan/inspector_layer/log.h"

#define OP(opcode, ...) \
    (uint32_t)(1 + sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)) << SpvWordCountShift | \
        (opcode), \
        __VA_ARGS__
#define BARE(opcode) (1 << SpvWordCountShift | (opcode))

enum { MAIN = 1, NONE, PLAIN, WORD, THREE, BRAIN, MATRIX, FUTURE, START, END, VALUE, OTHER, BOUND };

/* No SPIR-V has these yet. */
enum { FUTURE_CAPABILITY = 60000, FUTURE_ANNOTATION, FUTURE_TYPE, FUTURE_OPERATION, FUTURE_END };

static const uint32_t module[] = {
    SpvMagicNumber,
    0x10700,
    0,
    BOUND,
    0,
    OP(SpvOpCapability, SpvCapabilityShader),
    OP(SpvOpCapability, FUTURE_CAPABILITY),
    OP(SpvOpMemoryModel, SpvAddressingModelLogical, SpvMemoryModelGLSL450),
    OP(SpvOpEntryPoint, SpvExecutionModelGLCompute, MAIN, 'm'),
    OP(SpvOpExecutionMode, MAIN, SpvExecutionModeLocalSize, 1, 1, 1),
    OP(FUTURE_ANNOTATION, VALUE, 1),
    OP(FUTURE_TYPE, FUTURE),
    OP(SpvOpTypeVoid, NONE),
    OP(SpvOpTypeFunction, PLAIN, NONE),
    OP(SpvOpTypeInt, WORD, 32, 0),
    OP(SpvOpConstant, WORD, THREE, 3),
    OP(SpvOpTypeFloat, BRAIN, 16, 0), /* bfloat16 */
    OP(GTALLY_OP_TYPE_COOPERATIVE_MATRIX, MATRIX, BRAIN, THREE, THREE, THREE, THREE),
    OP(SpvOpFunction, NONE, MAIN, 0, PLAIN),
    OP(SpvOpLabel, START),
    OP(FUTURE_OPERATION, MATRIX, VALUE, UINT32_MAX),
    OP(GTALLY_OP_MATRIX_MUL_ADD, MATRIX, OTHER, VALUE, VALUE, VALUE),
    OP(SpvOpBranch, END),
    OP(SpvOpLabel, END),
    BARE(FUTURE_END),
    BARE(SpvOpFunctionEnd),
};

void gtally_log_lack_of_memory(void)
{
    ck_abort_msg("out of memory");
}

START_TEST(what_is_newer_is_counted_and_kept)
{
    gtally_passing_shader shader = {.stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                    .entry_point = "m",
                                    .words = module,
                                    .word_count = COUNT_OF(module)};
    gtally_reflection reflection;
    gtally_spirv_blocks blocks = {0};
    ck_assert(gtally_reflect_passing(&reflection, &shader));
    ck_assert(gtally_list_blocks(&shader, &blocks));
    ck_assert_uint_eq(blocks.count, 2);
    ck_assert_uint_eq(blocks.items[0].instruction_count, 3);
    ck_assert_uint_eq(blocks.items[1].instruction_count, 1);
    const gtally_instrumenting how = {.reflection = &reflection,
                                      .blocks = &blocks,
                                      .source = GTALLY_NO_CELL,
                                      .block_counts = 4096};
    ck_assert(gtally_instrument(&shader, &how));

    /* Only the memory model changes, and the types that counting needs move up. */
    const char *next = (const char *)shader.new_words,
               *end = next + shader.new_word_count * sizeof *module;
    GTALLY_EACH_INSTRUCTION (at, &shader) {
        const SpvOp opcode = gtally_opcode(at);
        if (opcode == SpvOpMemoryModel || opcode == SpvOpTypeVoid || opcode == SpvOpTypeInt)
            continue;
        next = memmem(next, (size_t)(end - next), at, gtally_word_count(at) * sizeof *at);
        ck_assert_msg(next, "the instruction %u is lost, or out of order", opcode);
        next += gtally_word_count(at) * sizeof *at;
        if (opcode == SpvOpLabel)
            ck_assert_uint_eq(gtally_opcode((const uint32_t *)next), SpvOpFunctionCall);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("blocks-newer-spirv");
    tcase_add_test(test_add_case(suite, "rewriting"), what_is_newer_is_counted_and_kept);
    return suite;
}
