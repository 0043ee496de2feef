#include "vulkan/gpa/aliases.h"

#include <gputally/abi/helpers.h>

#define ALIAS(replaces, name_, group_, unit_, uuid_high, uuid_low, formula_, description_) \
    { \
        (name_), {(uuid_high), (uuid_low)}, (replaces), \
        { \
            .struct_size = sizeof(gtally_counter_info), .name = "gpa." name_, .group = (group_), \
            .unit = (unit_), .description = (description_), .formula = (formula_) \
        } \
    }
#define RENAMED(name, group, uuid_high, uuid_low, counter) \
    ALIAS(true, name, group, NULL, uuid_high, uuid_low, counter, NULL)
#define COUNT(name, group, uuid_high, uuid_low, formula, description) \
    ALIAS(false, name, group, "count", uuid_high, uuid_low, formula, description)

/* The uuids are AMD's: of gfx11 in 4.3, or of gfx8 in 3.10 for the names that went with it. */
static const gpa_alias aliases[] = {
    RENAMED("GPUTime", "Timing", 0xcbd338f2de6c7b14, 0x92adba724ca2e501, "gpu.time"),
    RENAMED("ExecutionDuration", "Timing", 0xb2f08d0daf13cd66, 0xd3b4b290ad448e69,
            "gpu.time_top_to_bottom"),
    RENAMED("GPUBusy", "Timing", 0xb1ba53631abcfe66, 0x2fdd1fe6ee8989a0, "gpu.busy"),
    RENAMED("PrimitivesIn", "PrimitiveAssembly", 0xa515b80d75c3c7d2, 0x0d2fd7766b4759a6,
            "clipping.invocations"),
    RENAMED("CSThreadsLaunched", "ComputeShader", 0xcbbbf1bad1641c90, 0x9df06120c1660fb1,
            "compute.invocations"),
    RENAMED("L2CacheHit", "MemoryCache", 0x47694e4d6ce6f387, 0x080db1f3d00b73ac, "l2.hit_rate"),
    RENAMED("FetchSize", "GlobalMemory", 0x664bb3ef6eca86b1, 0x1e2d30cb897b5fa9, "dram.read_bytes"),
    RENAMED("WriteSize", "GlobalMemory", 0xf96f2c16b1b44ec4, 0x229cfc82e6f80a82,
            "dram.write_bytes"),

    ALIAS(false, "ExecutionStart", "Timing", "ns", 0xa368f79dfcfe2158, 0x71c42f0c4eef5aa4,
          "timestamp.start", "The GPU's clock when the work entered the pipe."),
    ALIAS(false, "ExecutionEnd", "Timing", "ns", 0x0bce206a097606a2, 0xbf2003fb351035a8,
          "timestamp.end", "The GPU's clock when the work had ended."),
    COUNT("VsGsVerticesIn", "VertexGeometry", 0x17d0c7753ed5affb, 0xd5ac5391a198a4aa,
          "ifnotzero(tessellation.patches, 0, vertex.invocations)",
          "Vertices shaded, in a sample with no tessellation."),
    COUNT("VsGsPrimsIn", "VertexGeometry", 0xd9fa5ce85329f5d4, 0xc3788fbc7e80d9a6,
          "ifnotzero(tessellation.patches, 0, input.primitives)",
          "Primitives made by input assembly, in a sample with no tessellation."),
    COUNT("PreTessVerticesIn", "PreTessellation", 0x84145f0cff960dfb, 0xffb7ccf4c9b3f4c4,
          "ifnotzero(tessellation.patches, vertex.invocations, 0)",
          "Vertices shaded, in a sample with tessellation."),
    COUNT("PostTessPrimsOut", "PostTessellation", 0xd38dabe81f13ea34, 0xd3c1eb5783b737f1,
          "ifnotzero(tessellation.patches, clipping.invocations, 0)",
          "Primitives that reached clipping, in a sample with tessellation."),
    COUNT("PSPixelsOut", "PixelShader", 0x24cba16cbaa66ecd, 0x95ad92ecb1338da1,
          "fragment.invocations",
          "Fragment shader invocations. Unlike AMD's count, it includes discarded fragments, and "
          "counts once for all colour attachments."),
    COUNT("PostZSamplesPassing", "DepthAndStencil", 0x4995d5d62330b986, 0x508bfae24856f44c,
          "samples.passed",
          "Samples that passed the depth and stencil tests. Unlike AMD's count, it includes those "
          "that were tested before shading."),

    COUNT("VSVerticesIn", "VertexShader", 0x810a04c82ff4081d, 0x766dbfa2bd4ad916,
          "vertex.invocations", "Vertex shader invocations."),
    COUNT("HSPatches", "HullShader", 0xd1bbd27dd5914509, 0xdf52d329fb73a98f, "tessellation.patches",
          "Patches processed by the tessellation control shader."),
    COUNT("DSVerticesIn", "DomainShader", 0xb88d9d052418e639, 0x4e3d3a5815855f8d,
          "tessellation.invocations", "Tessellation evaluation shader invocations."),
    COUNT("GSPrimsIn", "GeometryShader", 0x20c29866509aaaab, 0x26976b2c38f79953,
          "geometry.invocations",
          "Primitives passed to the geometry shader, once for each of its instances."),
    COUNT("CSThreads", "ComputeShader", 0x7a6480136eac2665, 0xac3613c6f4ac9c26,
          "compute.invocations", "Compute shader invocations."),
};

const gpa_alias *gpa_alias_at(size_t index)
{
    return index < GTALLY_COUNT_OF(aliases) ? &aliases[index] : NULL;
}

/* NOLINTBEGIN(misc-unused-parameters): the ABI sets the signatures */
#pragma GCC diagnostic ignored "-Wunused-parameter"

static const gtally_counter_info *find_counter(gtally_source *source, const char *name)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(aliases); i++)
        if (strcmp(aliases[i].counter.name, name) == 0)
            return &aliases[i].counter;
    return NULL;
}

static gtally_status get_table(gtally_source *source, const gtally_counter_table **table,
                               gtally_error *error)
{
    static const gtally_counter_table empty = {.struct_size = sizeof empty};
    *table = &empty;
    return GTALLY_OK;
}

static gtally_status attach(gtally_plugin_instance *instance, const gtally_adapter_info *adapter,
                            const gtally_vulkan_adapter *vulkan, gtally_source **source,
                            gtally_error *error)
{
    return GTALLY_OK;
}

static void detach(gtally_source *source)
{
}

static const gtally_source_info *describe(gtally_source *source)
{
    static const gtally_source_info info = {sizeof info, "other plugins' counters", NULL};
    return &info;
}

static gtally_status create(const gtally_host *host, gtally_plugin_instance **instance,
                            gtally_error *error)
{
    return GTALLY_OK;
}

static void destroy(gtally_plugin_instance *instance)
{
}
/* NOLINTEND(misc-unused-parameters) */

static const void *extension(const char *id)
{
    static const gtally_ext_adapters adapters = {sizeof adapters, attach, detach,
                                                 .describe = describe};
    static const gtally_ext_counters counters = {sizeof counters, get_table,
                                                 .find_counter = find_counter};
    if (strcmp(id, GTALLY_EXT_COUNTERS) == 0)
        return &counters;
    return strcmp(id, GTALLY_EXT_ADAPTERS) == 0 ? &adapters : NULL;
}

const gtally_plugin gpa_aliases_plugin = {sizeof gpa_aliases_plugin,
                                          GTALLY_ABI_VERSION,
                                          "gpuperfapi",
                                          GTALLY_VERSION_TEXT,
                                          "GPUPerfAPI's names for portable counters",
                                          create,
                                          destroy,
                                          extension};
