/* A shader's source text, and its file's name. */
#include "fuzz/harness.h"
#include "shader/input/source.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    char *text = strndup(length ? (const char *)bytes : "", length);
    const char *end = strchr(text, '\0');
    gtally_source_outline outline;
    gtally_outline_source(text, &outline);
    for (const gtally_source_entry *one = outline.entries;
         one < outline.entries + outline.entry_count; one++)
        REQUIRE(one->name >= text && one->name + one->name_length <= end);
    const gtally_shader_name name = gtally_read_shader_name(text);
    REQUIRE(name.unhinted_length <= name.stem_length && name.stem_length <= strlen(basename(text)));
    free(text);
    return 0;
}
