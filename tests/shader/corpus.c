/* The shaders that ffmpeg, libplacebo and glmark2 make at run time, held against RADV's own
 * statistics and against what any correct code must satisfy. */
#include "programs/display.h"
#include "run/recorded_pipelines.h"
#include "shader/support.h"
#include "support/drivers.h"
#include "support/radv.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <sys/param.h>

typedef struct judge {
    const char *target;
    const gtally_isa *isa;
    const gtally_shader *shader;
    uint32_t delays;
    uint32_t delays_on_operands;
} judge;

#define REQUIRE(at, holds, format, ...) \
    do { \
        if (!(holds)) \
            ck_abort_msg("%s, %s shader, on %s: " format, (at)->shader->name, (at)->shader->stage, \
                         (at)->target, __VA_ARGS__); \
    } while (0)

static const char *category_of(const judge *at, const gtally_instruction *instruction)
{
    const uint32_t category =
        at->isa->entries[GTALLY_ISA_INSTRUCTION_TYPES][instruction->type].category;
    return at->isa->entries[GTALLY_ISA_CATEGORIES][category].name;
}

static bool is_like(const char *text, const char *pattern)
{
    return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

static uint32_t in_categories(const judge *at, const char *pattern)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < at->isa->entry_counts[GTALLY_ISA_CATEGORIES]; i++)
        count += is_like(at->isa->entries[GTALLY_ISA_CATEGORIES][i].name, pattern)
                     ? at->shader->mix[i]
                     : 0;
    return count;
}

static uint32_t starting_with(const judge *at, const char *start)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < at->shader->instruction_count; i++) {
        const gtally_instruction *instruction = &at->shader->instructions[i];
        count += !(instruction->flags & GTALLY_INSTRUCTION_PADDING) &&
                 strncmp(instruction->text, start, strlen(start)) == 0;
    }
    return count;
}

/* GTALLY_NONE if this RADV has none of that name. */
static uint32_t statistic(const judge *at, const char *name)
{
    for (uint32_t i = 0; i < at->shader->statistic_count; i++) {
        if (strcmp(at->shader->statistics[i].name, name) == 0)
            return (uint32_t)at->shader->statistics[i].value;
    }
    return GTALLY_NONE;
}

static void compare(const judge *at, const char *name, uint32_t ours)
{
    REQUIRE(at, statistic(at, name) == ours, "RADV has %u for %s, and we have %u",
            statistic(at, name), name, ours);
}

/* RDNA 1 mishandles a branch over 63 words, so the assembler makes it 64 with an s_nop. */
static uint32_t lengthened_branches(const judge *at)
{
    const gtally_shader *shader = at->shader;
    uint32_t count = 0;
    for (uint32_t i = 0; strcmp(at->target, "gfx10") == 0 && i + 1 < shader->block_count; i++) {
        const gtally_instruction *next =
            &shader->instructions[shader->blocks[i + 1].first_instruction];
        const gtally_links successors = shader->blocks[i].successors;
        for (uint32_t k = 0; k < successors.count; k++)
            count += shader->blocks[successors.items[k].index].id == next->offset + 64 * 4 &&
                     is_like(next->text, "s_nop*");
    }
    return count;
}

static void compare_statistics(const judge *at, bool has_categories)
{
    const gtally_shader *shader = at->shader;
    compare(at, "Code size", shader->usage.code_bytes);
    /* RADV counts a library's jump to its epilog as SALU. */
    const uint32_t jumps = starting_with(at, "s_setpc");
    compare(at, "Branches", in_categories(at, "branch") - jumps);
    /* RADV counts before its assembler aligns loops, and tunes the prefetching for them. */
    const uint32_t ours = in_categories(at, "*");
    const uint32_t late = starting_with(at, "s_nop") + starting_with(at, "s_inst_prefetch") +
                          starting_with(at, "s_set_inst_prefetch");
    const uint32_t theirs = statistic(at, "Instructions");
    REQUIRE(at,
            ours >= theirs &&
                ours - theirs <= (shader->loop_count ? late : lengthened_branches(at)),
            "RADV has %u instructions, and we have %u", theirs, ours);
    if (!has_categories)
        return;
    compare(at, "VALU", in_categories(at, "@(valu*|interp)"));
    compare(at, "VOPD", in_categories(at, "valu_dual"));
    compare(at, "VMEM", in_categories(at, "vmem*"));
    compare(at, "SMEM", in_categories(at, "smem"));
    /* RADV goes by the encoding, and we by the purpose. */
    compare(at, "SALU", in_categories(at, "salu") + starting_with(at, "s_barrier_signal") + jumps);
}

/* RADV counts a wave of 64 twice from gfx10 on. On gfx9 it counts parts of workgroups too, which
 * LLVM does not. It knows no limit on the number of workgroups. */
static void compare_occupancy(const judge *at)
{
    const gtally_shader *shader = at->shader;
    const bool vega = strcmp(at->target, "gfx9") == 0;
    const uint32_t *limits = shader->occupancy.limits.by_resource;
    const bool by_resources = vega || shader->occupancy.waves == limits[GTALLY_RESOURCE_WORKGROUPS];
    const uint32_t waves = by_resources ? MIN(MIN(limits[GTALLY_RESOURCE_VECTOR_REGISTERS],
                                                  limits[GTALLY_RESOURCE_SCALAR_REGISTERS]),
                                              limits[GTALLY_RESOURCE_SHARED_BYTES])
                                        : shader->occupancy.waves;
    compare(at, "Subgroups per SIMD", !vega && shader->usage.wave_size == 64 ? 2 * waves : waves);
}

static void check_registers(const judge *at)
{
    const gtally_shader *shader = at->shader;
    const uint32_t allocated[] = {statistic(at, "VGPRs"), statistic(at, "SGPRs")};
    for (uint32_t type = 0; type < 2; type++)
        REQUIRE(at, shader->peak_live[type] <= allocated[type], "%u live of %u",
                shader->peak_live[type], allocated[type]);
    for (const gtally_register *reg = shader->registers;
         reg < shader->registers + shader->register_count; reg++)
        REQUIRE(at, reg->type > 1 || reg->ordinal < allocated[reg->type], "%s is not allocated",
                reg->name);
}

static bool depends_on(const gtally_instruction *instruction, uint32_t writer)
{
    for (uint32_t i = 0; i < instruction->waits_for.count; i++) {
        const gtally_link link = instruction->waits_for.items[i];
        if (link.type == GTALLY_DEPENDS_ON_REGISTER && link.index == writer)
            return true;
    }
    return false;
}

/* The compiler waits for each load that it uses, and delays for results that it needs. So the
 * waits, which are decoded apart from the operands, must agree with them. */
static void check_dependencies(judge *at)
{
    enum { READ = 1, AWAITED = 2 };
    const gtally_shader *shader = at->shader;
    uint8_t *uses = calloc(shader->instruction_count + 1, 1);
    for (uint32_t i = 0; i < shader->instruction_count; i++) {
        const gtally_instruction *instruction = &shader->instructions[i];
        for (uint32_t k = 0; k < instruction->waits_for.count; k++) {
            const gtally_link link = instruction->waits_for.items[k];
            const bool delay = strcmp(at->isa->entries[GTALLY_ISA_DEPENDENCY_TYPES][link.type].name,
                                      "ALU delay") == 0;
            at->delays += delay;
            at->delays_on_operands += delay && depends_on(instruction, link.index);
            uses[link.index] |= link.type == GTALLY_DEPENDS_ON_REGISTER ? READ
                                : delay                                 ? 0
                                                                        : AWAITED;
        }
    }
    for (uint32_t i = 0; i < shader->instruction_count; i++) {
        const gtally_instruction *instruction = &shader->instructions[i];
        const char *category = category_of(at, instruction);
        const bool is_memory = strstr(category, "mem") || strstr(category, "lds");
        REQUIRE(at, !(instruction->flags & GTALLY_INSTRUCTION_UNKNOWN), "%s is unknown",
                instruction->text);
        REQUIRE(at, !is_memory || uses[i] != READ, "nothing waits for %s", instruction->text);
    }
    free(uses);
}

static int compare_hashes(const void *left, const void *right)
{
    return memcmp(left, right, sizeof(uint64_t));
}

static void judge_target(const char *target, const gtally_recorded_pipelines *corpus,
                         bool has_categories)
{
    gtally_shader_profile *profile = open_profile(target);
    gtally_error error;
    ck_assert_msg(gtally_shader_profile_add(profile, corpus->pipelines, corpus->count, &error) ==
                      GTALLY_OK,
                  "%s", error.message);
    judge at = {.target = target, .isa = gtally_shader_profile_describe(profile)->isa};
    uint64_t hashes[1024];
    uint32_t count = 0;
    uint32_t instructions = 0;
    for (; count < 1024 && (at.shader = gtally_shader_profile_shader(profile, count)); count++) {
        REQUIRE(&at, !at.shader->problem, "%s", at.shader->problem);
        compare_statistics(&at, has_categories);
        compare_occupancy(&at);
        check_registers(&at);
        check_dependencies(&at);
        hashes[count] = at.shader->hash;
        instructions += at.shader->instruction_count;
    }
    qsort(hashes, count, sizeof *hashes, compare_hashes);
    uint32_t different = 0;
    for (uint32_t i = 0; i < count; i++)
        different += i == 0 || hashes[i] != hashes[i - 1];
    printf("%s: %u shaders of %u different modules, %u instructions; %u of %u delays are for an "
           "operand\n",
           gtally_shader_profile_describe(profile)->back_end, count, different, instructions,
           at.delays_on_operands, at.delays);
    fflush(stdout);
    ck_assert_uint_ge(different, 100);
    ck_assert(!has_categories || at.delays_on_operands >= at.delays * 0.98);
    gtally_shader_profile_destroy(profile);
}

static bool has_new_mesa;

START_TEST(agrees_with_radv_on_real_shaders)
{
    test_use_driver(0);
    start_display();
    test_run_ok("gputally record -c gpu.time -o corpus.gtally -- '" TEST_SOURCE_DIR
                "/tests/shader/corpus-programs.sh'");
    gtally_recorded_pipelines corpus = {0};
    gtally_run *run = NULL;
    gtally_error error;
    ck_assert_msg(gtally_run_open("corpus.gtally", &run, &error) == GTALLY_OK &&
                      gtally_load_recorded_pipelines(run, &corpus, &error) == GTALLY_OK,
                  "%s", error.message);
    gtally_run_close(run);
    static const char *const targets[] = {"gfx9", "gfx10", "gfx103", "gfx11", "gfx12"};
    for (int i = 0; i < 4; i++)
        judge_target(targets[i], &corpus, false);
    if (has_new_mesa)
        use_new_mesa();
    for (int i = 0; has_new_mesa && i < 5; i++)
        judge_target(targets[i], &corpus, true);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("shader-corpus");
    has_new_mesa = test_has_radv("real shaders on a new RADV");
    TCase *tests = test_add_case(suite, "corpus");
    tcase_set_timeout(tests, 400);
    tcase_add_test(tests, agrees_with_radv_on_real_shaders);
    return suite;
}
