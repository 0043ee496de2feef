#include "shader/compiler/module.h"

#include "util/error.h"

#include <spirv_cross/spirv_cross_c.h>
#include <string.h>

/* For an array of descriptors whose length only the program knows. */
enum { OPEN_ARRAY_LENGTH = 1024 };

typedef struct reflector {
    shader_stage *stage;
    spvc_compiler cross;
    spvc_resources resources;
} reflector;

/* As it is specialized, or `otherwise` if only an expression of such constants gives it. */
static uint32_t constant_value(const reflector *at, SpvId id, uint32_t otherwise)
{
    if (!spvc_compiler_has_decoration(at->cross, id, SpvDecorationSpecId))
        return otherwise;
    const uint32_t constant_id = spvc_compiler_get_decoration(at->cross, id, SpvDecorationSpecId);
    size_t index = 0;
    const json_t *row = NULL;
    json_array_foreach (at->stage->constants, index, row) {
        if (json_integer_value(json_array_get(row, 0)) == constant_id)
            return json_integer_value(json_array_get(row, 2));
    }
    return spvc_constant_get_scalar_u32(spvc_compiler_get_constant_handle(at->cross, id), 0, 0);
}

/* The outermost dimension comes last, and `skipped` of those are left out. */
static uint32_t element_count(const reflector *at, spvc_type type, uint32_t skipped,
                              uint32_t if_open)
{
    uint32_t count = 1;
    for (uint32_t i = 0; i + skipped < spvc_type_get_num_array_dimensions(type); i++) {
        const uint32_t given = spvc_type_get_array_dimension(type, i);
        const uint32_t length = spvc_type_array_dimension_is_literal(type, i)
                                    ? given
                                    : constant_value(at, given, if_open);
        count *= length ? length : if_open;
    }
    return count;
}

static number_kind kind_of(spvc_type type)
{
    switch (spvc_type_get_basetype(type)) {
    case SPVC_BASETYPE_FP16:
    case SPVC_BASETYPE_FP32:
    case SPVC_BASETYPE_FP64:
        return FLOAT_NUMBER;
    case SPVC_BASETYPE_INT16:
    case SPVC_BASETYPE_INT32:
    case SPVC_BASETYPE_INT64:
        return INT_NUMBER;
    default:
        return UINT_NUMBER;
    }
}

/* Returns the location after those that the type takes. */
static uint32_t fill_slots(const reflector *at, spvc_type type, uint32_t skipped, uint32_t location,
                           uint32_t component, location_slot *slots)
{
    const SpvId block = spvc_type_get_base_type_id(type);
    const uint32_t members = spvc_type_get_num_member_types(type);
    const bool wide = spvc_type_get_bit_width(type) == 64;
    uint32_t count = element_count(at, type, skipped, 1);
    count = (count < MAX_LOCATIONS ? count : MAX_LOCATIONS) *
            (members ? 1 : spvc_type_get_columns(type));
    while (count-- && location < MAX_LOCATIONS) {
        for (uint32_t i = 0; i < members; i++) {
            if (spvc_compiler_has_member_decoration(at->cross, block, i, SpvDecorationLocation))
                location =
                    spvc_compiler_get_member_decoration(at->cross, block, i, SpvDecorationLocation);
            location = fill_slots(
                at, spvc_compiler_get_type_handle(at->cross, spvc_type_get_member_type(type, i)), 0,
                location,
                spvc_compiler_get_member_decoration(at->cross, block, i, SpvDecorationComponent),
                slots);
        }
        const uint32_t words = members ? 0 : (spvc_type_get_vector_size(type) & 7) << wide;
        for (uint32_t mask = ((1U << words) - 1) << (component & 3);
             mask && location < MAX_LOCATIONS; mask >>= 4, location++)
            slots[location] =
                (location_slot){kind_of(type), slots[location].components | (mask & 0xf), wide};
    }
    return location;
}

static size_t list(const reflector *at, spvc_resource_type kind,
                   const spvc_reflected_resource **items)
{
    size_t count = 0;
    const spvc_result result =
        spvc_resources_get_resource_list_for_type(at->resources, kind, items, &count);
    return result == SPVC_SUCCESS ? count : 0;
}

/* `per_vertex` has the stages in which these come as an array over vertices. */
static void reflect_interface(const reflector *at, spvc_resource_type kind, uint32_t per_vertex,
                              location_slot *slots)
{
    const spvc_reflected_resource *items = NULL;
    for (size_t i = list(at, kind, &items); i--;) {
        const SpvId id = items[i].id;
        const bool patch = spvc_compiler_has_decoration(at->cross, id, SpvDecorationPatch) ||
                           spvc_compiler_has_member_decoration(at->cross, items[i].base_type_id, 0,
                                                               SpvDecorationPatch);
        const bool arrayed = (at->stage->info->stage & per_vertex && !patch) ||
                             spvc_compiler_has_decoration(at->cross, id, SpvDecorationPerVertexKHR);
        fill_slots(at, spvc_compiler_get_type_handle(at->cross, items[i].type_id), arrayed,
                   spvc_compiler_get_decoration(at->cross, id, SpvDecorationLocation),
                   spvc_compiler_get_decoration(at->cross, id, SpvDecorationComponent), slots);
    }
}

static bool reflect_bindings(const reflector *at)
{
#define KIND(resource, plain, texel_buffer) \
    { \
        SPVC_RESOURCE_TYPE_##resource, VK_DESCRIPTOR_TYPE_##plain, \
            VK_DESCRIPTOR_TYPE_##texel_buffer \
    }
    static const struct {
        spvc_resource_type resource;
        VkDescriptorType plain;
        VkDescriptorType texel_buffer;
    } kinds[] = {
        KIND(UNIFORM_BUFFER, UNIFORM_BUFFER, UNIFORM_BUFFER),
        KIND(STORAGE_BUFFER, STORAGE_BUFFER, STORAGE_BUFFER),
        KIND(SUBPASS_INPUT, INPUT_ATTACHMENT, INPUT_ATTACHMENT),
        KIND(STORAGE_IMAGE, STORAGE_IMAGE, STORAGE_TEXEL_BUFFER),
        KIND(SAMPLED_IMAGE, COMBINED_IMAGE_SAMPLER, UNIFORM_TEXEL_BUFFER),
        KIND(SEPARATE_IMAGE, SAMPLED_IMAGE, UNIFORM_TEXEL_BUFFER),
        KIND(SEPARATE_SAMPLERS, SAMPLER, SAMPLER),
        KIND(ACCELERATION_STRUCTURE, ACCELERATION_STRUCTURE_KHR, ACCELERATION_STRUCTURE_KHR),
    };
#undef KIND
    for (size_t k = 0; k < GTALLY_COUNT_OF(kinds); k++) {
        const spvc_reflected_resource *items = NULL;
        for (size_t i = list(at, kinds[k].resource, &items); i--;) {
            spvc_type type = spvc_compiler_get_type_handle(at->cross, items[i].type_id);
            const resource_binding binding = {
                spvc_compiler_get_decoration(at->cross, items[i].id, SpvDecorationDescriptorSet),
                spvc_compiler_get_decoration(at->cross, items[i].id, SpvDecorationBinding),
                spvc_type_get_image_dimension(type) == SpvDimBuffer ? kinds[k].texel_buffer
                                                                    : kinds[k].plain,
                element_count(at, type, 0, OPEN_ARRAY_LENGTH), at->stage->info->stage};
            if (!GTALLY_APPEND(&at->stage->bindings, binding))
                return false;
        }
    }
    const spvc_reflected_resource *blocks = NULL;
    size_t bytes = 0;
    if (list(at, SPVC_RESOURCE_TYPE_PUSH_CONSTANT, &blocks))
        spvc_compiler_get_declared_struct_size(
            at->cross, spvc_compiler_get_type_handle(at->cross, blocks->base_type_id), &bytes);
    at->stage->push_constant_bytes = (bytes + 3) & ~3U;
    return true;
}

static uint32_t workgroup_size(const reflector *at)
{
    spvc_specialization_constant special[3] = {0};
    const SpvId built_in = spvc_compiler_get_work_group_size_specialization_constants(
        at->cross, &special[0], &special[1], &special[2]);
    uint32_t threads = 1;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const SpvId id = spvc_compiler_get_execution_mode_argument_by_index(
            at->cross, SpvExecutionModeLocalSizeId, axis);
        spvc_constant constant =
            built_in || id ? spvc_compiler_get_constant_handle(at->cross, built_in ? built_in : id)
                           : NULL;
        const uint32_t plain = constant
                                   ? spvc_constant_get_scalar_u32(constant, 0, built_in ? axis : 0)
                                   : spvc_compiler_get_execution_mode_argument_by_index(
                                         at->cross, SpvExecutionModeLocalSize, axis);
        threads *= special[axis].id ? constant_value(at, special[axis].id, plain) : plain;
    }
    return threads;
}

static VkPrimitiveTopology input_topology(const reflector *at)
{
    const SpvExecutionMode *modes = NULL;
    size_t count = 0;
    spvc_compiler_get_execution_modes(at->cross, &modes, &count);
    while (count--) {
        if (modes[count] == SpvExecutionModeInputPoints)
            return VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
        if (modes[count] == SpvExecutionModeInputLines)
            return VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
        if (modes[count] == SpvExecutionModeInputLinesAdjacency)
            return VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY;
        if (modes[count] == SpvExecutionModeInputTrianglesAdjacency)
            return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY;
    }
    return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
}

static bool has_entry(const reflector *at)
{
    const spvc_entry_point *entries = NULL;
    size_t count = 0;
    spvc_compiler_get_entry_points(at->cross, &entries, &count);
    while (count && (entries[count - 1].execution_model != at->stage->info->execution_model ||
                     strcmp(entries[count - 1].name, at->stage->entry) != 0))
        count--;
    return count;
}

static gtally_status reflect(spvc_context context, shader_stage *stage, gtally_error *error)
{
    reflector at = {.stage = stage};
    spvc_parsed_ir parsed = NULL;
    spvc_set used = NULL;
    const bool read =
        spvc_context_parse_spirv(context, stage->code.bytes, stage->code.length / sizeof(SpvId),
                                 &parsed) == SPVC_SUCCESS &&
        spvc_context_create_compiler(context, SPVC_BACKEND_NONE, parsed,
                                     SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &at.cross) == SPVC_SUCCESS;
    if (read && !has_entry(&at))
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "it has no %s entry point named '%s'",
                           stage->info->name, stage->entry);
    if (!read ||
        spvc_compiler_set_entry_point(at.cross, stage->entry, stage->info->execution_model) !=
            SPVC_SUCCESS ||
        spvc_compiler_get_active_interface_variables(at.cross, &used) != SPVC_SUCCESS ||
        spvc_compiler_create_shader_resources_for_active_variables(at.cross, &at.resources, used) !=
            SPVC_SUCCESS)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "invalid SPIR-V, says SPIRV-Cross: %s",
                           spvc_context_get_last_error_string(context));

    reflect_interface(&at, SPVC_RESOURCE_TYPE_STAGE_INPUT,
                      VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT |
                          VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT |
                          VK_SHADER_STAGE_GEOMETRY_BIT,
                      stage->inputs);
    reflect_interface(&at, SPVC_RESOURCE_TYPE_STAGE_OUTPUT,
                      VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT | VK_SHADER_STAGE_MESH_BIT_EXT,
                      stage->outputs);
    stage->topology = input_topology(&at);
    if (stage->info->stage &
        (VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT))
        stage->workgroup_size = workgroup_size(&at);
    return reflect_bindings(&at) ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

gtally_status module_reflect(shader_stage *stage, gtally_error *error)
{
    spvc_context context = NULL;
    if (spvc_context_create(&context) != SPVC_SUCCESS)
        return GTALLY_FAIL_MEMORY(error);
    const gtally_status status = reflect(context, stage, error);
    spvc_context_destroy(context);
    return status;
}
