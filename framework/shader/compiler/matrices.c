/* Whether the chip has a pipeline's cooperative matrices. RADV crashes on a shape that it lacks. */
#include "shader/compiler/pipeline.h"

#include "util/error.h"

#include <spirv/unified1/spirv.h>

enum { MOST_OFFERS = 256, USE_A = 0, USE_B = 1 };

/* VkCooperativeMatrixPropertiesKHR, which is newer than Debian 12's headers. */
enum { OFFER_TYPE = 1000506001 };
typedef struct matrix_offer {
    VkStructureType sType;
    void *pNext;
    uint32_t m, n, k;
    uint32_t types[4];
    VkBool32 saturates;
    uint32_t scope;
} matrix_offer;

typedef VkResult (*list_offers)(VkPhysicalDevice adapter, uint32_t *count, matrix_offer *offers);

static bool fits(matrix_shape shape, const matrix_offer *offer)
{
    return shape.scope == offer->scope &&
           shape.rows == (shape.use == USE_B ? offer->k : offer->m) &&
           shape.columns == (shape.use == USE_A ? offer->k : offer->n);
}

gtally_status pipeline_check_matrices(const pipeline_job *job, gtally_error *error)
{
    /* A driver with NVIDIA's second extension also takes shapes that it does not list. */
    if (!device_has(job->device, "cooperativeMatrix") ||
        device_offers(job->device, "cooperativeMatrixTensorAddressing"))
        return GTALLY_OK;
    matrix_offer offers[MOST_OFFERS];
    for (uint32_t i = 0; i < MOST_OFFERS; i++)
        offers[i] = (matrix_offer){.sType = (VkStructureType)OFFER_TYPE};
    uint32_t count = MOST_OFFERS;
    VkPhysicalDevice adapter = NULL;
    const list_offers list = (list_offers)device_adapter_function(
        job->device, "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR", &adapter);
    if (!list || list(adapter, &count, offers) != VK_SUCCESS || !count)
        return GTALLY_OK;
    for (const shader_stage *stage = job->stages; stage < job->stages + job->stage_count; stage++) {
        for (const matrix_shape *shape = stage->matrices;
             shape < stage->matrices + stage->matrix_count; shape++) {
            bool is_offered = false;
            for (uint32_t i = 0; i < count; i++)
                is_offered |= fits(*shape, &offers[i]);
            if (!is_offered)
                return GTALLY_FAIL(
                    error, GTALLY_ERROR_UNSUPPORTED,
                    "this GPU lacks cooperative matrices of %u by %u for a %s, and has such as "
                    "M=%u, N=%u, K=%u for a subgroup. "
                    "If specialization constants give the shape, set them; or try another target",
                    shape->rows, shape->columns,
                    shape->scope == SpvScopeSubgroup ? "subgroup" : "workgroup", offers->m,
                    offers->n, offers->k);
        }
    }
    return GTALLY_OK;
}
