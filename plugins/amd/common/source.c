#include "common/source.h"

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct amd_allocation {
    struct amd_allocation *next;
    max_align_t bytes[];
} amd_allocation;

gtally_source *amd_source_create(const gtally_host *host, const amd_device *device,
                                 const gtally_adapter_info *adapter,
                                 const gtally_vulkan_adapter *vulkan)
{
    gtally_source *source = calloc(1, sizeof *source);
    if (source) {
        source->host = host;
        source->adapter = adapter;
        source->vulkan = vulkan;
        source->device = *device;
    }
    return source;
}

void amd_source_destroy(gtally_source *source)
{
    for (uint32_t i = 0; i < source->table.sampler_count; i++) {
        if (source->sampler_kinds[i]->source_destroyed)
            source->sampler_kinds[i]->source_destroyed(source);
    }
    while (source->allocations) {
        amd_allocation *first = source->allocations;
        source->allocations = first->next;
        free(first);
    }
    free(source->counters);
    free(source);
}

void *amd_source_allocate(gtally_source *source, size_t bytes)
{
    amd_allocation *made = calloc(1, sizeof *made + bytes);
    if (!made)
        return NULL;
    made->next = source->allocations;
    source->allocations = made;
    return made->bytes;
}

char *amd_source_format(gtally_source *source, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0)
        return NULL;
    char *kept = amd_source_allocate(source, (size_t)length + 1);
    if (kept)
        memcpy(kept, text, (size_t)length + 1);
    free(text);
    return kept;
}

uint32_t amd_source_add_sampler(gtally_source *source, gtally_sampler_info info,
                                const amd_sampler_kind *kind)
{
    const uint32_t index = source->table.sampler_count++;
    info.struct_size = sizeof info;
    source->samplers[index] = info;
    source->sampler_kinds[index] = kind;
    return index;
}

uint32_t amd_source_add_refusal(gtally_source *source, const char *name, const char *problem)
{
    static const amd_sampler_kind no_kind = {0};
    const gtally_sampler_info info = {.name = name,
                                      .delivery = GTALLY_DELIVERY_HOST_READ,
                                      .unavailable = GTALLY_MISSING_UNSUPPORTED,
                                      .problem = problem};
    return amd_source_add_sampler(source, info, &no_kind);
}

gtally_block_info *amd_source_add_block(gtally_source *source, gtally_block_info info,
                                        amd_block_origin origin)
{
    const uint32_t index = source->table.block_count++;
    info.struct_size = sizeof info;
    source->blocks[index] = info;
    source->block_origins[index] = origin;
    return &source->blocks[index];
}

gtally_block_info *amd_source_find_block(gtally_source *source, const char *name, size_t length)
{
    for (uint32_t i = 0; i < source->table.block_count; i++) {
        const char *candidate = source->blocks[i].name;
        if (strncmp(candidate, name, length) == 0 && !candidate[length])
            return &source->blocks[i];
    }
    return NULL;
}
