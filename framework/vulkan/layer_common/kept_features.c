#include "vulkan/layer_common/kept_features.h"

#include "util/array.h"
#include "vulkan/queries/chain.h"

static const struct {
    const char *name;
    uint32_t struct_type;
    uint32_t index;
} rows[] = {
#define KEPT(...) {__VA_ARGS__},
#include "vulkan/registry/generated/kept_features.def"
};
_Static_assert(GTALLY_COUNT_OF(rows) <= 32, "each has a bit");

uint32_t gtally_kept_features_of(const VkDeviceCreateInfo *info)
{
    uint32_t features = 0;
    for (uint32_t i = 0; i < GTALLY_COUNT_OF(rows); i++) {
        const VkBaseInStructure *found = gtally_chain_find(info->pNext, rows[i].struct_type);
        const VkBool32 *values = found ? (const VkBool32 *)(found + 1) : NULL;
        if (!found && rows[i].struct_type == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2)
            values = (const VkBool32 *)info->pEnabledFeatures;
        features |= (uint32_t)(values && values[rows[i].index]) << i;
    }
    return features;
}

json_t *gtally_kept_features_json(uint32_t features)
{
    json_t *names = features ? json_array() : NULL;
    for (uint32_t i = 0; i < GTALLY_COUNT_OF(rows); i++) {
        if (features >> i & 1)
            json_array_append_new(names, json_string(rows[i].name));
    }
    return names;
}
