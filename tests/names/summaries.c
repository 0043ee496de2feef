/* The walk through a module takes any words: a layer sees them before anything has checked them. */
#include "records/pipeline_names.h"
#include "support/guarded.h"
#include "support/shell.h"
#include "support/suite.h"
#include "vulkan/layer_common/module_summary.h"

#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan_core.h>

static uint32_t words[1 << 14];
static size_t word_count;

static void load(void)
{
    test_run_ok("glslangValidator --quiet -V -g -o a.spv a.comp");
    FILE *file = fopen("a.spv", "rb");
    word_count = fread(words, sizeof *words, COUNT_OF(words), file);
    fclose(file);
}

static void compile(void)
{
    test_write_file("a.comp", "#version 450\n"
                              "layout(local_size_x_id = 3, local_size_y = 4) in;\n"
                              "layout(binding = 0) uniform sampler2D albedo[2];\n"
                              "layout(binding = 1) uniform sampler2D never_read;\n"
                              "layout(binding = 2) writeonly uniform image2D result;\n"
                              "layout(binding = 3) buffer Words { uint words[]; };\n"
                              "layout(binding = 3) buffer Reals { float reals[]; };\n"
                              "vec4 shade() { return exp(texture(albedo[1], vec2(reals[0]))); }\n"
                              "void main() { imageStore(result, ivec2(words[0]), shade()); }\n");
    load();
}

static gtally_module_summary *summarize(size_t count)
{
    gtally_module_summary *summary = gtally_summarize_module(
        test_guarded_copy(words, count * sizeof *words), count * sizeof *words);
    ck_assert_ptr_nonnull(summary);
    return summary;
}

/* SPIR-V 1.9, and an instruction that no version has yet. */
START_TEST(a_newer_module_says_as_much)
{
    enum { HEADER_WORDS = 5 };
    words[1] = 0x10900;
    memmove(words + HEADER_WORDS + 2, words + HEADER_WORDS,
            (word_count - HEADER_WORDS) * sizeof *words);
    words[HEADER_WORDS] = 2 << 16 | 0xfff0;
    const gtally_module_summary *summary = summarize(word_count + 2);
    ck_assert_str_eq(summary->source, "a.comp");
    ck_assert_uint_eq(summary->entry_count, 1);
    const gtally_entry_summary *entry = summary->entries;
    ck_assert_str_eq(entry->function, "shade");
    ck_assert_str_eq(entry->operations, "exp");
    ck_assert_str_eq(entry->resources, "1 texture, 1 image, 1 buffer");
    ck_assert(entry->workgroup[0].is_specialized);
    ck_assert_uint_eq(entry->workgroup[0].constant_id, 3);
    ck_assert_uint_eq(entry->workgroup[1].size, 4);
}

/* Debian 12's compiler has only NVIDIA's cooperative matrices. */
START_TEST(a_matrix_product_is_called_that)
{
    test_write_file("a.comp",
                    "#version 450\n"
                    "#extension GL_KHR_memory_scope_semantics : require\n"
                    "#extension GL_NV_cooperative_matrix : require\n"
                    "fcoopmatNV<32, gl_ScopeSubgroup, 16, 16> tile;\n"
                    "void load_tile() { tile = tile * 2.0 + tile; }\n"
                    "void main() { load_tile(); tile = coopMatMulAddNV(tile, tile, tile); }\n");
    load();
    const gtally_entry_summary *entry = summarize(word_count)->entries;
    gtally_pipeline_traits traits = {.stages = VK_SHADER_STAGE_COMPUTE_BIT,
                                     .facts = {[GTALLY_FACT_FUNCTION] = entry->function,
                                               [GTALLY_FACT_OPERATIONS] = entry->operations}};
    gtally_arena arena = {0};
    ck_assert(gtally_name_pipelines(&traits, 1, NULL, &arena));
    ck_assert_str_eq(entry->function, "load_tile");
    ck_assert_str_eq(traits.name, "compute matrix");
}

START_TEST(damage_is_never_read_past)
{
    static const uint32_t values[] = {0, 1, 7, 0x10036, 0x10005, 0x1000f, 0x7fff0000, UINT32_MAX};
    for (size_t i = 0; i < word_count; i++) {
        free(summarize(i));
        const uint32_t whole = words[i];
        for (int v = 0; v < COUNT_OF(values); v++) {
            words[i] = values[v];
            free(summarize(word_count));
        }
        words[i] = whole;
    }
}

Suite *test_suite(void)
{
    Suite *suite = suite_create("module-summaries");
    TCase *walk = test_add_case(suite, "walk");
    tcase_add_checked_fixture(walk, compile, NULL);
    tcase_add_test(walk, a_newer_module_says_as_much);
    tcase_add_test(walk, a_matrix_product_is_called_that);
    tcase_add_test(walk, damage_is_never_read_past);
    return suite;
}
