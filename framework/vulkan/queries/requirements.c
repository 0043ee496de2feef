#include <gputally/requirements.h>

#include "core/plan/planned.h"
#include "util/array.h"
#include "util/error.h"
#include "vulkan/queries/needs.h"

#include <errno.h>
#include <stdlib.h>

struct gtally_requirements {
    GTALLY_ARRAY(const gtally_need *) needs;
    VkDeviceCreateInfo amended;
    VkPhysicalDeviceFeatures core_features;
    GTALLY_ARRAY(const char *) extensions;
    GTALLY_ARRAY(void *) own_links; /* the structs of the amended chain that may be written to */
};

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* A sampler that is described wrongly needs nothing, as it will not be opened. */
static bool add_needs(gtally_requirements *requirements, const gtally_range_info *info)
{
    if (!info || gtally_range_fault(info))
        return true;
    for (uint32_t i = 0; i < info->need_count; i++) {
        const gtally_need *need = &info->needs[i];
        bool known = false;
        for (size_t j = 0; j < requirements->needs.count && !known; j++) {
            const gtally_need *other = requirements->needs.items[j];
            known = same_text(other->extension, need->extension) &&
                    same_text(other->feature_name, need->feature_name);
        }
        if (!known && !GTALLY_APPEND(&requirements->needs, need))
            return false;
    }
    return true;
}

/* A sampler that cannot be found needs nothing. Opening it says what is wrong. */
static bool add_plan_needs(gtally_requirements *requirements, gtally_adapter *adapter,
                           const gtally_plan *plan)
{
    const gtally_pass *pass;
    for (uint32_t p = 0; (pass = gtally_plan_pass(plan, p)); p++) {
        for (uint32_t i = 0; i < pass->sampler_count; i++) {
            const gtally_pass_sampler *planned = &pass->samplers[i];
            gtally_planned_sampler found;
            if (gtally_uses_range(planned->delivery, planned->flags) &&
                gtally_planned_find_range(adapter, planned, &found, NULL) == GTALLY_OK &&
                !add_needs(requirements, found.info))
                return false;
        }
    }
    return true;
}

static bool add_all_needs(gtally_requirements *requirements, gtally_adapter *adapter)
{
    const gtally_binding *binding;
    for (uint32_t b = 0; (binding = gtally_adapter_binding(adapter, b)); b++) {
        const gtally_ext_range *range = binding->plugin->extension(GTALLY_EXT_RANGE);
        const gtally_counter_table *table;
        if (!range || gtally_binding_table(binding, &table, NULL) != GTALLY_OK)
            continue;
        for (uint32_t i = 0; i < table->sampler_count; i++) {
            const gtally_sampler_info *sampler = &table->samplers[i];
            if (gtally_uses_range(sampler->delivery, sampler->flags) && !sampler->unavailable &&
                !add_needs(requirements, range->describe(binding->source, i)))
                return false;
        }
    }
    return true;
}

gtally_status gtally_requirements_create(gtally_adapter *adapter, const gtally_plan *plan,
                                         gtally_requirements **requirements, gtally_error *error)
{
    if (!adapter || !requirements)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "requirements need an adapter and a place for the result");
    gtally_requirements *made = calloc(1, sizeof *made);
    if (!made || !(plan ? add_plan_needs(made, adapter, plan) : add_all_needs(made, adapter))) {
        gtally_requirements_destroy(made);
        return GTALLY_FAIL_MEMORY(error);
    }
    *requirements = made;
    return GTALLY_OK;
}

gtally_requirements *gtally_requirements_of(const gtally_need *const *needs, size_t count)
{
    gtally_requirements *made = calloc(1, sizeof *made);
    if (!made || !GTALLY_RESERVE(&made->needs, count)) {
        free(made);
        return NULL;
    }
    for (size_t i = 0; i < count; i++)
        made->needs.items[made->needs.count++] = needs[i];
    return made;
}

static void forget_amended(gtally_requirements *requirements)
{
    while (requirements->own_links.count)
        free(requirements->own_links.items[--requirements->own_links.count]);
    requirements->extensions.count = 0;
}

void gtally_requirements_destroy(gtally_requirements *requirements)
{
    if (!requirements)
        return;
    forget_amended(requirements);
    free(requirements->own_links.items);
    free(requirements->extensions.items);
    free(requirements->needs.items);
    free(requirements);
}

const gtally_need *gtally_requirements_need(const gtally_requirements *requirements, uint32_t index)
{
    return requirements && index < requirements->needs.count ? requirements->needs.items[index]
                                                             : NULL;
}

static VkBaseOutStructure *new_link(gtally_requirements *requirements, size_t bytes)
{
    void *link = calloc(1, bytes);
    if (link && GTALLY_APPEND(&requirements->own_links, link))
        return link;
    free(link);
    return NULL;
}

static bool is_own_link(const gtally_requirements *requirements, const void *link)
{
    for (size_t i = 0; i < requirements->own_links.count; i++) {
        if (requirements->own_links.items[i] == link)
            return true;
    }
    return false;
}

/* The program's chain may be read-only, so it is copied as far as the struct to be changed. */
static gtally_status own_chain_through(gtally_requirements *requirements,
                                       const gtally_feature *feature, void **owned,
                                       gtally_error *error)
{
    VkBaseOutStructure *link = NULL;
    for (const void **next = &requirements->amended.pNext;; next = (const void **)&link->pNext) {
        const VkBaseInStructure *original = *next;
        const bool wanted = (uint32_t)original->sType == feature->structure_type;
        if (is_own_link(requirements, original)) {
            link = (VkBaseOutStructure *)original;
        } else {
            link = new_link(requirements, wanted ? feature->structure_bytes : GTALLY_LINK_BYTES);
            if (!link)
                return GTALLY_FAIL_MEMORY(error);
            if (wanted)
                memcpy(link, original, feature->structure_bytes);
            else if (!gtally_chain_copy_link(link, original))
                return GTALLY_FAIL(error, GTALLY_ERROR_PERMISSION,
                                   "cannot copy the program's device features: %s; allow "
                                   "process_vm_readv in its sandbox",
                                   strerror(errno));
            *next = link;
        }
        if (wanted) {
            *owned = link;
            return GTALLY_OK;
        }
    }
}

static gtally_status enable_feature(gtally_requirements *requirements, const gtally_need *need,
                                    gtally_error *error)
{
    VkDeviceCreateInfo *info = &requirements->amended;
    /* Vulkan forbids a feature's own struct beside the one that it was promoted to. */
    const bool promoted = need->promoted.structure_bytes &&
                          gtally_chain_find(info->pNext, need->promoted.structure_type);
    const gtally_feature *feature = promoted ? &need->promoted : &need->feature;
    size_t offset = feature->offset;
    void *features = NULL;

    if (gtally_chain_find(info->pNext, feature->structure_type)) {
        const gtally_status status = own_chain_through(requirements, feature, &features, error);
        if (status != GTALLY_OK)
            return status;
    } else if (feature->structure_type == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2) {
        features = &requirements->core_features;
        info->pEnabledFeatures = features;
        offset -= offsetof(VkPhysicalDeviceFeatures2, features);
    } else {
        VkBaseOutStructure *link = new_link(requirements, feature->structure_bytes);
        if (!link)
            return GTALLY_FAIL_MEMORY(error);
        link->sType = (VkStructureType)feature->structure_type;
        link->pNext = (VkBaseOutStructure *)info->pNext;
        info->pNext = features = link;
    }
    *(VkBool32 *)((char *)features + offset) = VK_TRUE;
    return GTALLY_OK;
}

gtally_status gtally_requirements_apply(gtally_requirements *requirements,
                                        const VkDeviceCreateInfo *info,
                                        const VkDeviceCreateInfo **amended, gtally_error *error)
{
    if (!requirements || !info || !amended || info == &requirements->amended)
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                           "applying requirements needs the program's own VkDeviceCreateInfo and a "
                           "place for the result");
    forget_amended(requirements);
    if (!GTALLY_RESERVE(&requirements->extensions,
                        info->enabledExtensionCount + requirements->needs.count))
        return GTALLY_FAIL_MEMORY(error);

    VkDeviceCreateInfo *copy = &requirements->amended;
    *copy = *info;
    requirements->core_features =
        info->pEnabledFeatures ? *info->pEnabledFeatures : (VkPhysicalDeviceFeatures){0};
    const char **extensions = requirements->extensions.items;
    for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
        extensions[i] = info->ppEnabledExtensionNames[i];
    copy->ppEnabledExtensionNames = extensions;

    for (size_t i = 0; i < requirements->needs.count; i++) {
        const gtally_need *need = requirements->needs.items[i];
        if (need->extension && !gtally_device_has_extension(copy, need->extension)) {
            if (need->flags & GTALLY_NEED_IF_PROGRAM_HAS_EXTENSION)
                continue;
            extensions[copy->enabledExtensionCount++] = need->extension;
        }
        if (gtally_device_has_feature(copy, need))
            continue;
        const gtally_status status = enable_feature(requirements, need, error);
        if (status != GTALLY_OK)
            return status;
    }
    *amended = copy;
    return GTALLY_OK;
}
