/* A mapping of VK_EXT_descriptor_heap as 32-bit words, which are the same on every machine. An
 * embedded sampler is left out. */
#ifndef GTALLY_VULKAN_REGISTRY_HEAP_MAPPINGS_H
#define GTALLY_VULKAN_REGISTRY_HEAP_MAPPINGS_H

#include <stddef.h>
#include <string.h>
#include <sys/param.h>
#include <vulkan/vulkan_core.h>
/* It adds to the one above. */
#include "vulkan/registry/generated/declarations.h"

typedef struct gtally_mapping_row {
    uint32_t set, first_binding, binding_count, resources, source;
    uint32_t words[11]; /* the members of its source's struct */
} gtally_mapping_row;

/* Where a source's words are, around its pointer. */
typedef struct gtally_mapping_shape {
    size_t bytes_before, bytes_after, start_after;
} gtally_mapping_shape;

static inline gtally_mapping_shape gtally_mapping_shape_of(uint32_t source)
{
    /* In the order of VkDescriptorMappingSourceEXT. */
    static const struct {
        uint8_t words_before, words_after;
    } shapes[] = {{2, 2}, {4, 5}, {5, 6}, {4, 5}, {2, 0}, {1, 0},
                  {1, 0}, {2, 0}, {4, 5}, {1, 0}, {1, 0}};
    if (source >= sizeof shapes / sizeof *shapes)
        return (gtally_mapping_shape){0};
    const size_t before = shapes[source].words_before * sizeof(uint32_t);
    return (gtally_mapping_shape){before, shapes[source].words_after * sizeof(uint32_t),
                                  roundup(before, sizeof(void *)) + sizeof(void *)};
}

static inline gtally_mapping_row
gtally_mapping_to_row(const VkDescriptorSetAndBindingMappingEXT *mapping)
{
    gtally_mapping_row row = {mapping->descriptorSet, mapping->firstBinding, mapping->bindingCount,
                              mapping->resourceMask,  mapping->source,       {0}};
    const gtally_mapping_shape shape = gtally_mapping_shape_of(row.source);
    const char *data = (const char *)&mapping->sourceData;
    memcpy(mempcpy(row.words, data, shape.bytes_before), data + shape.start_after,
           shape.bytes_after);
    return row;
}

static inline VkDescriptorSetAndBindingMappingEXT
gtally_mapping_from_row(const gtally_mapping_row *row)
{
    VkDescriptorSetAndBindingMappingEXT mapping = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_AND_BINDING_MAPPING_EXT,
        .descriptorSet = row->set,
        .firstBinding = row->first_binding,
        .bindingCount = row->binding_count,
        .resourceMask = row->resources,
        .source = row->source};
    const gtally_mapping_shape shape = gtally_mapping_shape_of(row->source);
    char *data = (char *)&mapping.sourceData;
    memcpy(data, row->words, shape.bytes_before);
    memcpy(data + shape.start_after, (const char *)row->words + shape.bytes_before,
           shape.bytes_after);
    return mapping;
}

#endif
