/* The plan that a run file or the layer is handed. */
#include "core/plan/plan_json.h"
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    gtally_plan *plan;
    if (gtally_plan_from_json((const char *)bytes, length, &plan, NULL) != GTALLY_OK)
        return 0;
    fuzz_evaluate(plan);
    gtally_plan_destroy(plan);
    return 0;
}
