#include "shader/input/fossilize/state.h"

#include "util/error.h"

#include <string.h>

#define TYPE(name) VK_STRUCTURE_TYPE_##name
#define MEMBERS(...) ((const char *const[]){__VA_ARGS__, NULL})

enum {
    FLAGS_2_TYPE = 1000470005, /* newer than Debian 12's headers */
    OUTPUT_PART = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT
};

const json_t *gtally_fossil_chained(const json_t *info, uint32_t type)
{
    const json_t *chain = json_object_get(info, "pNext");
    for (size_t i = 0; i < json_array_size(chain); i++) {
        if (gtally_json_word(json_array_get(chain, i), "sType") == type)
            return json_array_get(chain, i);
    }
    return NULL;
}

VkPipelineCreateFlags gtally_fossil_flags(const json_t *info)
{
    const json_t *newer = gtally_fossil_chained(info, FLAGS_2_TYPE);
    return gtally_json_word(newer ? newer : info, "flags");
}

const json_t *gtally_fossil_libraries(const json_t *info)
{
    const json_t *own = json_object_get(info, "libraryInfo");
    return json_object_get(
        own ? own : gtally_fossil_chained(info, TYPE(PIPELINE_LIBRARY_CREATE_INFO_KHR)),
        "libraries");
}

/* Those members as words: a float by its bits. */
static json_t *row_of(const json_t *object, const char *const *members)
{
    json_t *row = json_array();
    for (; *members; members++) {
        const json_t *member = json_object_get(object, *members);
        const float real = (float)json_real_value(member);
        uint32_t word = (uint32_t)json_integer_value(member);
        if (json_is_real(member))
            memcpy(&word, &real, sizeof word);
        json_array_append_new(row, json_integer(word));
    }
    return row;
}

static json_t *rows_of(const json_t *objects, const char *const *members)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(objects); i++)
        json_array_append_new(rows, row_of(json_array_get(objects, i), members));
    return rows;
}

/* The array or the object under that key, which is made if need be. */
static json_t *part_of(json_t *object, const char *key, json_t *(*make)(void))
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, make());
    return json_object_get(object, key);
}

/* `info` is NULL for the null handle. */
static gtally_status look_up(const gtally_fossil_archive *archive, gtally_fossil_tag tag,
                             const json_t *hash, const json_t **info, gtally_error *error)
{
    gtally_fossil *fossil = NULL;
    gtally_status status = gtally_find_fossil(archive, tag, hash, &fossil, error);
    if (fossil)
        status = gtally_parse_fossil(fossil, error);
    *info = fossil ? fossil->json : NULL;
    return status;
}

static gtally_status add_samplers(const gtally_fossil_archive *archive, const json_t *hashes,
                                  json_t *binding, gtally_error *error)
{
    json_t *rows = json_array();
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; status == GTALLY_OK && i < json_array_size(hashes); i++) {
        const json_t *sampler = NULL;
        status =
            look_up(archive, GTALLY_FOSSIL_SAMPLER, json_array_get(hashes, i), &sampler, error);
        if (sampler)
            json_array_append_new(
                rows, row_of(sampler, MEMBERS("flags", "magFilter", "minFilter", "mipmapMode",
                                              "addressModeU", "addressModeV", "addressModeW",
                                              "mipLodBias", "anisotropyEnable", "maxAnisotropy",
                                              "compareEnable", "compareOp", "minLod", "maxLod",
                                              "borderColor", "unnormalizedCoordinates")));
    }
    json_array_append_new(binding, rows);
    return status;
}

static gtally_status describe_set(const gtally_fossil_archive *archive, const json_t *info,
                                  json_t *set, gtally_error *error)
{
    const json_t *bindings = json_object_get(info, "bindings");
    const json_t *flags = json_object_get(
        gtally_fossil_chained(info, TYPE(DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO)),
        "bindingFlags");
    const json_t *mutable =
        json_object_get(gtally_fossil_chained(info, TYPE(MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT)),
                        "mutableDescriptorTypeLists");
    json_t *rows =
        rows_of(bindings, MEMBERS("binding", "descriptorType", "descriptorCount", "stageFlags"));
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; status == GTALLY_OK && i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        const json_t *samplers = json_object_get(json_array_get(bindings, i), "immutableSamplers");
        json_array_append_new(row, json_integer(json_integer_value(json_array_get(flags, i))));
        if (samplers)
            status = add_samplers(archive, samplers, row, error);
        else if (json_array_size(json_array_get(mutable, i)))
            json_array_append(row, json_array_get(mutable, i));
    }
    json_object_set_new(set, "flags", json_integer(gtally_json_word(info, "flags")));
    json_object_set_new(set, "bindings", rows);
    return status;
}

/* A library's layout may leave out the sets that only others use. */
static gtally_status add_layout(const gtally_fossil_archive *archive, const json_t *hash,
                                json_t *state, gtally_error *error)
{
    enum { MOST_SETS = 64 };
    const json_t *info = NULL;
    gtally_status status = look_up(archive, GTALLY_FOSSIL_LAYOUT, hash, &info, error);
    if (!info)
        return status;
    json_t *layout = part_of(state, "layout", json_object),
           *sets = part_of(layout, "sets", json_array);
    json_object_set_new(layout, "flags", json_integer(gtally_json_word(info, "flags")));
    json_object_set_new(layout, "push_constants",
                        rows_of(json_object_get(info, "pushConstantRanges"),
                                MEMBERS("stageFlags", "offset", "size")));
    const json_t *hashes = json_object_get(info, "setLayouts");
    if (json_array_size(hashes) > MOST_SETS)
        return GTALLY_FAIL(error, GTALLY_ERROR_LIMIT, "it has over %d descriptor sets", MOST_SETS);
    for (size_t i = 0; status == GTALLY_OK && i < json_array_size(hashes); i++) {
        const json_t *set = NULL;
        status = look_up(archive, GTALLY_FOSSIL_SET_LAYOUT, json_array_get(hashes, i), &set, error);
        if (i == json_array_size(sets))
            json_array_append_new(sets, json_object());
        if (set)
            status = describe_set(archive, set, json_array_get(sets, i), error);
    }
    return status;
}

/* Of a pipeline, or of one of its stages. */
static void add_robustness(const json_t *info, json_t *options)
{
    const json_t *robustness =
        gtally_fossil_chained(info, TYPE(PIPELINE_ROBUSTNESS_CREATE_INFO_EXT));
    if (robustness)
        json_object_set_new(options, "robustness",
                            row_of(robustness, MEMBERS("storageBuffers", "uniformBuffers",
                                                       "vertexInputs", "images")));
}

static void add_options(const json_t *info, uint32_t stage, json_t *state)
{
    json_t *options = json_pack("{sI sI}", "stage", (json_int_t)stage, "flags",
                                (json_int_t)gtally_json_word(info, "flags"));
    add_robustness(info, options);
    json_array_append_new(part_of(state, "stages", json_array), options);
}

static void copy_member(const json_t *object, const char *member, json_t *state, const char *key)
{
    if (json_is_integer(json_object_get(object, member)))
        json_object_set(state, key, json_object_get(object, member));
}

static void add_view_mask(const json_t *mask, json_t *state)
{
    if (json_integer_value(mask))
        json_object_set_new(state, "view_mask", json_integer(json_integer_value(mask)));
}

static json_t *format_of(const json_t *pass, const json_t *reference)
{
    const json_t *all = json_object_get(pass, "attachments");
    return json_integer(
        reference ? gtally_json_word(json_array_get(all, gtally_json_word(reference, "attachment")),
                                     "format")
                  : 0);
}

static void add_subpass(const json_t *pass, uint32_t index, bool has_output, json_t *state)
{
    const json_t *subpass = json_array_get(json_object_get(pass, "subpasses"), index);
    const json_t *multiview = gtally_fossil_chained(pass, TYPE(RENDER_PASS_MULTIVIEW_CREATE_INFO));
    add_view_mask(json_object_get(subpass, "viewMask"), state);
    add_view_mask(json_array_get(json_object_get(multiview, "viewMasks"), index), state);
    if (!has_output)
        return;
    const json_t *colors = json_object_get(subpass, "colorAttachments");
    json_t *formats = json_array();
    for (size_t i = 0; i < json_array_size(colors); i++)
        json_array_append_new(formats, format_of(pass, json_array_get(colors, i)));
    json_object_set_new(state, "color_formats", formats);
    json_t *format = format_of(pass, json_object_get(subpass, "depthStencilAttachment"));
    const json_int_t number = json_integer_value(format);
    json_object_set_new(state, "stencil_format",
                        json_integer(number >= VK_FORMAT_S8_UINT ? number : 0));
    json_object_set_new(state, "depth_format",
                        json_integer(number != VK_FORMAT_S8_UINT ? number : 0));
    json_decref(format);
}

static void add_rendering(const json_t *rendering, bool has_output, json_t *state)
{
    add_view_mask(json_object_get(rendering, "viewMask"), state);
    if (!has_output)
        return;
    json_t *formats = json_object_get(rendering, "colorAttachmentFormats");
    json_object_set_new(state, "color_formats", formats ? json_incref(formats) : json_array());
    json_object_set_new(state, "depth_format",
                        json_integer(gtally_json_word(rendering, "depthAttachmentFormat")));
    copy_member(rendering, "stencilAttachmentFormat", state, "stencil_format");
}

/* Fossilize writes only the structs that count for the parts that a pipeline has. */
static void add_fixed_functions(const json_t *info, json_t *state)
{
    static const struct {
        const char *object, *member, *key;
    } words[] = {
        {"inputAssemblyState", "topology", "topology"},
        {"tessellationState", "patchControlPoints", "patch_control_points"},
        {"rasterizationState", "rasterizerDiscardEnable", "rasterizer_discard"},
        {"rasterizationState", "polygonMode", "polygon_mode"},
        {"rasterizationState", "cullMode", "cull_mode"},
        {"rasterizationState", "frontFace", "front_face"},
        {"multisampleState", "rasterizationSamples", "samples"},
        {"multisampleState", "sampleShadingEnable", "sample_shading"},
        {"multisampleState", "alphaToCoverageEnable", "alpha_to_coverage"},
        {"multisampleState", "alphaToOneEnable", "alpha_to_one"},
    };
    for (size_t i = 0; i < GTALLY_COUNT_OF(words); i++)
        copy_member(json_object_get(info, words[i].object), words[i].member, state, words[i].key);
    copy_member(
        gtally_fossil_chained(json_object_get(info, "rasterizationState"),
                              TYPE(PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT)),
        "provokingVertexMode", state, "provoking_vertex");
    const json_t *input = json_object_get(info, "vertexInputState");
    if (input) {
        const json_t *divisors =
            gtally_fossil_chained(input, TYPE(PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT));
        json_object_set_new(
            state, "vertex_bindings",
            rows_of(json_object_get(input, "bindings"), MEMBERS("binding", "stride", "inputRate")));
        json_object_set_new(state, "vertex_attributes",
                            rows_of(json_object_get(input, "attributes"),
                                    MEMBERS("location", "binding", "format", "offset")));
        json_object_set_new(state, "vertex_divisors",
                            rows_of(json_object_get(divisors, "vertexBindingDivisors"),
                                    MEMBERS("binding", "divisor")));
    }
    const json_t *blends = json_object_get(json_object_get(info, "colorBlendState"), "attachments");
    if (blends)
        json_object_set_new(
            state, "color_blends",
            rows_of(blends, MEMBERS("blendEnable", "srcColorBlendFactor", "dstColorBlendFactor",
                                    "colorBlendOp", "srcAlphaBlendFactor", "dstAlphaBlendFactor",
                                    "alphaBlendOp", "colorWriteMask")));
    json_array_extend(part_of(state, "dynamic_states", json_array),
                      json_object_get(json_object_get(info, "dynamicState"), "dynamicState"));
}

static gtally_status add_graphics(const gtally_fossil_archive *archive, const json_t *info,
                                  json_t *state, gtally_error *error)
{
    const json_t *library =
        gtally_fossil_chained(info, TYPE(GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT));
    const bool is_whole = !library &&
                          !(gtally_fossil_flags(info) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) &&
                          !json_array_size(gtally_fossil_libraries(info));
    const bool has_output = is_whole || gtally_json_word(library, "flags") & OUTPUT_PART;
    if (library)
        json_array_append(part_of(state, "library_parts", json_array),
                          json_object_get(library, "flags"));
    add_fixed_functions(info, state);
    const json_t *pass = NULL;
    const gtally_status status = look_up(archive, GTALLY_FOSSIL_RENDER_PASS,
                                         json_object_get(info, "renderPass"), &pass, error);
    if (pass)
        add_subpass(pass, gtally_json_word(info, "subpass"), has_output, state);
    else
        add_rendering(gtally_fossil_chained(info, TYPE(PIPELINE_RENDERING_CREATE_INFO)), has_output,
                      state);
    return status;
}

/* The pipeline's own part comes first, and its stages do. */
static void add_rays(const json_t *info, json_t *state)
{
    const json_t *interface = json_object_get(info, "libraryInterface");
    copy_member(info, "maxPipelineRayRecursionDepth", state, "ray_recursion");
    copy_member(interface, "maxPipelineRayPayloadSize", state, "ray_payload_bytes");
    copy_member(interface, "maxPipelineRayHitAttributeSize", state, "hit_attribute_bytes");
    json_array_append_new(part_of(state, "ray_parts", json_array),
                          json_pack("{sI so}", "stages",
                                    (json_int_t)json_array_size(json_object_get(info, "stages")),
                                    "groups",
                                    rows_of(json_object_get(info, "groups"),
                                            MEMBERS("type", "generalShader", "closestHitShader",
                                                    "anyHitShader", "intersectionShader"))));
}

gtally_status gtally_add_fossil_state(const gtally_fossil_archive *archive, gtally_fossil_tag tag,
                                      const json_t *info, json_t *state, gtally_error *error)
{
    const json_t *stages = json_object_get(info, "stages");
    if (!json_object_get(state, "flags"))
        json_object_set_new(state, "flags", json_integer(gtally_fossil_flags(info)));
    add_robustness(info, state);
    for (size_t i = 0; i < json_array_size(stages); i++)
        add_options(json_array_get(stages, i), gtally_json_word(json_array_get(stages, i), "stage"),
                    state);
    if (tag == GTALLY_FOSSIL_COMPUTE)
        add_options(json_object_get(info, "stage"), VK_SHADER_STAGE_COMPUTE_BIT, state);
    if (tag == GTALLY_FOSSIL_RAYS)
        add_rays(info, state);
    const gtally_status status =
        tag == GTALLY_FOSSIL_GRAPHICS ? add_graphics(archive, info, state, error) : GTALLY_OK;
    return status == GTALLY_OK ? add_layout(archive, json_object_get(info, "layout"), state, error)
                               : status;
}

void gtally_add_fossil_features(const json_t *features, json_t *state)
{
    json_t *names = part_of(state, "features", json_array);
    const json_t *chain = json_object_get(features, "pNext");
    for (size_t i = 0; i <= json_array_size(chain); i++) {
        const char *name = NULL;
        const json_t *value = NULL;
        json_object_foreach (i ? json_array_get(chain, i - 1) : (json_t *)features, name, value) {
            if (json_integer_value(value) == VK_TRUE)
                json_array_append_new(names, json_string(name));
        }
    }
    /* Fossilize does not keep that one. */
    if (gtally_json_word(state, "flags") & VK_PIPELINE_CREATE_DESCRIPTOR_BUFFER_BIT_EXT)
        json_array_append_new(names, json_string("descriptorBuffer"));
}
