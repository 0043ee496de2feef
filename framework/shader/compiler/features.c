#include "shader/compiler/features.h"

#include "util/array.h"
#include "util/error.h"

#include <spirv/unified1/spirv.h>
#include <string.h>

enum { MAX_EXTENSIONS = 1024, HEADER_WORDS = 5 };

static const struct feature_row {
    const char *name;
    uint32_t struct_type;
    uint32_t index;
    const char *extension; /* "" in Vulkan 1.3. A feature has a row for each that brings it. */
    enum { ALWAYS, DECLARED, KEPT } when;
} rows[] = {
#define FEATURE(name, struct_type, index, extension, when) \
    {name, struct_type, index, extension, when},
#define EXTENSION(name) {name, 0, 0, name, ALWAYS},
#include "shader/compiler/generated/features.def"
};
_Static_assert(GTALLY_COUNT_OF(rows) <= MAX_FEATURE_ROWS, "a set has room for each row");

/* Any one of a capability's rows allows it, and one with no row is always allowed. */
static const struct capability_row {
    uint32_t capability;
    const char *name;
    const char *need;
    uint32_t struct_type; /* 0 if it needs an extension */
    uint32_t index;
} capabilities[] = {
#define CAPABILITY(...) {__VA_ARGS__},
#include "shader/compiler/generated/capabilities.def"
};

static struct any_features *struct_in(feature_chain *chain, uint32_t type)
{
    for (uint32_t i = 0; i < chain->count; i++) {
        if ((uint32_t)chain->structs[i].sType == type)
            return &chain->structs[i];
    }
    struct any_features *added = &chain->structs[chain->count++];
    *added = (struct any_features){.sType = (VkStructureType)type};
    if (added > chain->structs)
        added[-1].pNext = added;
    return added;
}

static void add_extension(feature_offers *offers, const char *name)
{
    uint32_t i = 0;
    while (i < offers->extension_count && strcmp(offers->extensions[i], name) != 0)
        i++;
    if (i == offers->extension_count && *name)
        offers->extensions[offers->extension_count++] = name;
}

static bool is_listed(const char *name, const VkExtensionProperties *extensions, uint32_t count)
{
    while (count && strcmp(extensions[count - 1].extensionName, name) != 0)
        count--;
    return count;
}

void features_read(feature_offers *offers, VkPhysicalDevice adapter,
                   PFN_vkEnumerateDeviceExtensionProperties list_extensions,
                   PFN_vkGetPhysicalDeviceFeatures2 get_features)
{
    static VkExtensionProperties listed[MAX_EXTENSIONS];
    uint32_t count = MAX_EXTENSIONS;
    if (list_extensions(adapter, NULL, &count, listed) < 0)
        count = 0;
    bool *has = offers->features.has;
    struct_in(&offers->chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    for (size_t i = 0; i < GTALLY_COUNT_OF(rows); i++) {
        has[i] = (!*rows[i].extension || is_listed(rows[i].extension, listed, count)) &&
                 offers->chain.count < MAX_FEATURE_STRUCTS;
        if (has[i])
            add_extension(offers, rows[i].extension);
        if (has[i] && rows[i].struct_type)
            struct_in(&offers->chain, rows[i].struct_type);
    }
    get_features(adapter, (VkPhysicalDeviceFeatures2 *)offers->chain.structs);
    for (size_t i = 0; i < GTALLY_COUNT_OF(rows); i++) {
        if (has[i] && rows[i].struct_type)
            has[i] = struct_in(&offers->chain, rows[i].struct_type)->features[rows[i].index];
    }
}

bool features_have(const feature_set *set, const char *name)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(rows); i++) {
        if (set->has[i] && strcmp(rows[i].name, name) == 0)
            return true;
    }
    return false;
}

static bool is_named(const char *name, const json_t *names)
{
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *given = json_string_value(json_array_get(names, i));
        if (given && strcmp(given, name) == 0)
            return true;
    }
    return false;
}

feature_set features_of_program(const feature_offers *offers, const json_t *names)
{
    feature_set set = {0};
    for (size_t i = 0; i < GTALLY_COUNT_OF(rows); i++)
        set.has[i] =
            offers->features.has[i] &&
            (rows[i].when == ALWAYS || (rows[i].when == KEPT && is_named(rows[i].name, names)));
    return set;
}

/* False if the driver lacks it. */
static bool add_need(feature_set *set, const feature_offers *offers,
                     const struct capability_row *row)
{
    bool is_met = false;
    for (size_t i = 0; i < GTALLY_COUNT_OF(rows); i++) {
        if (offers->features.has[i] && rows[i].struct_type == row->struct_type &&
            rows[i].index == row->index && strcmp(rows[i].name, row->need) == 0)
            is_met = set->has[i] = true;
    }
    return is_met;
}

gtally_status features_add_module(feature_set *set, const feature_offers *offers, gtally_part code,
                                  const char *stage_name, gtally_error *error)
{
    const uint32_t *words = code.bytes;
    const uint32_t declaration = 2 << SpvWordCountShift | SpvOpCapability;
    for (size_t at = HEADER_WORDS; at + 1 < code.length / sizeof *words && words[at] == declaration;
         at += 2) {
        const struct capability_row *first = NULL;
        bool is_met = false;
        for (size_t i = 0; i < GTALLY_COUNT_OF(capabilities); i++) {
            if (capabilities[i].capability != words[at + 1])
                continue;
            first = first ? first : &capabilities[i];
            is_met |= add_need(set, offers, &capabilities[i]);
        }
        if (first && !is_met)
            return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                               "this GPU lacks %s, or its driver does; the %s shader declares %s, "
                               "which needs that. Try another target, or a newer driver",
                               first->need, stage_name, first->name);
    }
    return GTALLY_OK;
}

void features_chain(const feature_set *set, const feature_offers *offers, feature_chain *chain)
{
    chain->count = 0;
    struct_in(chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    /* The tables name only some of Vulkan 1.3's own features, and the rest are wanted too. */
    for (size_t i = 0; i < GTALLY_COUNT_OF(rows); i++) {
        for (uint32_t k = 0; !*rows[i].extension && k < offers->chain.count; k++) {
            const struct any_features *offered = &offers->chain.structs[k];
            if ((uint32_t)offered->sType == rows[i].struct_type)
                memcpy(struct_in(chain, offered->sType)->features, offered->features,
                       sizeof offered->features);
        }
    }
    for (size_t i = 0; i < GTALLY_COUNT_OF(rows); i++) {
        if (rows[i].struct_type && (set->has[i] || !*rows[i].extension))
            struct_in(chain, rows[i].struct_type)->features[rows[i].index] = set->has[i];
    }
}
