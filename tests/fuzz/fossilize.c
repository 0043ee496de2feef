/* A Fossilize database, as far as its pipelines. */
#include "fuzz/harness.h"
#include "shader/input/fossilize/pipelines.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    const char *path = fuzz_file(bytes, length);
    gtally_arena arena = {0};
    gtally_pipeline_array pipelines = {0};
    gtally_input_notes notes = {0};
    gtally_read_fossilize(&path, 1, &arena, &pipelines, &notes);
    REQUIRE(pipelines.count);
    for (const gtally_pipeline *one = pipelines.items; one < pipelines.items + pipelines.count;
         one++)
        REQUIRE(one->problem || (one->stage_count && one->stages->spirv && one->state));
    free(pipelines.items);
    free(notes.items);
    gtally_arena_release(&arena);
    return 0;
}
