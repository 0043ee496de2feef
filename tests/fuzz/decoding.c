#include "fuzz/decoding.h"

#include "fuzz/harness.h"
#include "shader/analysis/listing.h"
#include "shader/profile.h"

gtally_shader_profile *fuzz_open_profile(const char *target)
{
    static const gtally_context_params params = {sizeof params, .plugin_path = TEST_BUILD_DIR
                                                                "/lib/gputally/plugins"};
    static gtally_context *context;
    gtally_adapter *adapter;
    gtally_shader_profile *profile;
    REQUIRE(context || gtally_context_create(&params, &context, NULL) == GTALLY_OK);
    REQUIRE(gtally_adapter_open_target(context, target, &adapter, NULL) == GTALLY_OK &&
            gtally_shader_profile_create(adapter, NULL, &profile, NULL) == GTALLY_OK);
    return profile;
}

static void require_indices_below(gtally_indices indices, uint32_t count)
{
    for (uint32_t i = 0; i < indices.count; i++)
        REQUIRE(indices.items[i] < count);
}

static void require_links_below(gtally_links links, uint32_t count)
{
    for (uint32_t i = 0; i < links.count; i++)
        REQUIRE(links.items[i].index < count);
}

static void require_whole(const gtally_shader *shader)
{
    for (uint32_t i = 0; i < shader->instruction_count; i++) {
        const gtally_instruction *instruction = &shader->instructions[i];
        REQUIRE(instruction->block < shader->block_count);
        require_indices_below(instruction->reads, shader->register_count);
        require_indices_below(instruction->writes, shader->register_count);
        require_indices_below(instruction->freed, shader->register_count);
        require_links_below(instruction->waits_for, shader->instruction_count);
    }
    for (uint32_t i = 0; i < shader->block_count; i++) {
        const gtally_block *block = &shader->blocks[i];
        REQUIRE(block->loop == GTALLY_NONE || block->loop < shader->loop_count);
        require_links_below(block->successors, shader->block_count);
    }
}

void fuzz_decode(const gtally_shader_profile *profile, const gtally_shader_code *code)
{
    const gtally_backend *decoder = &profile->decoder;
    gtally_arena arena = {0};
    gtally_shader shader = {0};
    gtally_shader_listing listing;
    gtally_error error = {""};
    gtally_shader_usage_init(&shader.usage);
    gtally_shader_listing_start(&listing, profile->info.isa, &arena);
    gtally_status status =
        decoder->calls->decode(decoder->handle, code, &listing.sink, &shader.usage, &error);
    if (status == GTALLY_OK)
        status = gtally_shader_listing_finish(&listing, &shader, &error);
    gtally_shader_listing_release(&listing);
    REQUIRE(status == GTALLY_OK || error.message[0]);
    if (status == GTALLY_OK)
        require_whole(&shader);
    gtally_arena_release(&arena);
}
