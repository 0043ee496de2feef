/* RADV's disassembly, as each of AMD's generations reads it. */
#include "fuzz/decoding.h"
#include "fuzz/harness.h"

#include <stdbool.h>

static const char *const targets[] = {"gfx9", "gfx10", "gfx103", "gfx11", "gfx12"};
enum { TARGET_COUNT = sizeof targets / sizeof *targets };

/* One such line can stand for millions of instructions, which is slow and no fault. */
static bool repeats_much(const char *text)
{
    static const char repeated[] = "(then repeated ";
    for (const char *at = text; (at = strstr(at, repeated)); at++) {
        if (strtoul(at + strlen(repeated), NULL, 10) > 100)
            return true;
    }
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    static gtally_shader_profile *profiles[TARGET_COUNT];
    char *text = strndup((const char *)bytes, length);
    const gtally_shader_code code = {sizeof code, .text = text, .wave_size = length % 2 ? 32 : 64};
    for (int i = 0; i < TARGET_COUNT && !repeats_much(text); i++) {
        if (!profiles[i])
            profiles[i] = fuzz_open_profile(targets[i]);
        fuzz_decode(profiles[i], &code);
    }
    free(text);
    return 0;
}
