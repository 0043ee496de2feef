#include "core/formula/formula.h"

#include "fuzz/harness.h"

#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    char *text = strndup((const char *)bytes, length);
    gtally_arena arena = {0};
    gtally_formula formula;
    char *ini;
    if (gtally_formula_parse(text, &arena, &formula, NULL) == GTALLY_OK &&
        asprintf(&ini, "[counter c]\nformula = %s\n", text) > 0) {
        fuzz_definitions(fuzz_file(ini, strlen(ini)));
        free(ini);
    }
    gtally_arena_release(&arena);
    free(text);
    return 0;
}
