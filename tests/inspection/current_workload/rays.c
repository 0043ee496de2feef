/* Two builds, and then two traces of four rays through one box. Each ray runs the generating, the
 * intersection, the any-hit and a callable shader, and all but the first the closest-hit shader.
 * The pipeline is made by a deferred operation. */
#include "inspection/current_workload/scenes.h"

enum { RAYS = 4, RECORD_BYTES = 64, STRUCTURE_BYTES = 1 << 16, GROUPS = 3 };

#define INPUT VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR
#define NONE VK_SHADER_UNUSED_KHR

static VkDeviceAddress build(work_vk *vk, VkCommandBuffer commands,
                             VkAccelerationStructureTypeKHR type,
                             VkAccelerationStructureGeometryKHR geometry)
{
    const VkAccelerationStructureCreateInfoKHR info = {
        TYPE(ACCELERATION_STRUCTURE_CREATE_INFO_KHR),
        .buffer = create_addressed(vk, "structure", STRUCTURE_BYTES,
                                   VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR)
                      .handle,
        .size = STRUCTURE_BYTES, .type = type};
    VkAccelerationStructureDeviceAddressInfoKHR made = {
        TYPE(ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR)};
    WORK_VK_OK(CALL(vkCreateAccelerationStructureKHR)(vk->device, &info, NULL,
                                                      &made.accelerationStructure));
    const VkAccelerationStructureBuildGeometryInfoKHR job = {
        TYPE(ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR),
        .type = type,
        .dstAccelerationStructure = made.accelerationStructure,
        .geometryCount = 1,
        .pGeometries = &geometry,
        .scratchData.deviceAddress =
            create_addressed(vk, "scratch", STRUCTURE_BYTES, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)
                .address};
    const VkAccelerationStructureBuildRangeInfoKHR one = {.primitiveCount = 1}, *ranges = &one;
    CALL(vkCmdBuildAccelerationStructuresKHR)(commands, 1, &job, &ranges);
    work_vk_barrier(commands);
    return CALL(vkGetAccelerationStructureDeviceAddressKHR)(vk->device, &made);
}

static VkDeviceAddress build_scene(work_vk *vk, VkCommandBuffer commands)
{
    const VkAabbPositionsKHR box = {-1, -1, -1, 1, 1, 1};
    const addressed_buffer boxes = create_addressed(vk, "boxes", sizeof box, INPUT);
    memcpy(boxes.words, &box, sizeof box);
    const VkAccelerationStructureInstanceKHR instance = {
        .transform = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
        .mask = 0xff,
        .accelerationStructureReference =
            build(vk, commands, VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
                  (VkAccelerationStructureGeometryKHR){
                      TYPE(ACCELERATION_STRUCTURE_GEOMETRY_KHR),
                      .geometryType = VK_GEOMETRY_TYPE_AABBS_KHR,
                      .geometry.aabbs = {TYPE(ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR),
                                         .data.deviceAddress = boxes.address, .stride = sizeof box},
                      .flags = VK_GEOMETRY_NO_DUPLICATE_ANY_HIT_INVOCATION_BIT_KHR})};
    const addressed_buffer instances = create_addressed(vk, "instances", sizeof instance, INPUT);
    memcpy(instances.words, &instance, sizeof instance);
    return build(
        vk, commands, VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR,
        (VkAccelerationStructureGeometryKHR){
            TYPE(ACCELERATION_STRUCTURE_GEOMETRY_KHR),
            .geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR,
            .geometry.instances = {TYPE(ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR),
                                   .data.deviceAddress = instances.address}});
}

static VkPipeline create_pipeline(const work_vk *vk, VkPipelineLayout layout)
{
    const VkPipelineShaderStageCreateInfo stages[] = {
        load_stage(vk, VK_SHADER_STAGE_RAYGEN_BIT_KHR, "trips.rgen"),
        load_stage(vk, VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR, "trips.rchit"),
        load_stage(vk, VK_SHADER_STAGE_ANY_HIT_BIT_KHR, "trips.rahit"),
        load_stage(vk, VK_SHADER_STAGE_INTERSECTION_BIT_KHR, "trips.rint"),
        load_stage(vk, VK_SHADER_STAGE_CALLABLE_BIT_KHR, "trips.rcall")};
#define GROUP(kind) \
    TYPE(RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR), NULL, VK_RAY_TRACING_SHADER_GROUP_TYPE_##kind
    const VkRayTracingShaderGroupCreateInfoKHR groups[GROUPS] = {
        {GROUP(GENERAL_KHR), 0, NONE, NONE, NONE, NULL},
        {GROUP(PROCEDURAL_HIT_GROUP_KHR), NONE, 1, 2, 3, NULL},
        {GROUP(GENERAL_KHR), 4, NONE, NONE, NONE, NULL}};
    const VkRayTracingPipelineCreateInfoKHR info = {TYPE(RAY_TRACING_PIPELINE_CREATE_INFO_KHR),
                                                    .stageCount = COUNT_OF(stages),
                                                    .pStages = stages,
                                                    .groupCount = GROUPS,
                                                    .pGroups = groups,
                                                    .maxPipelineRayRecursionDepth = 1,
                                                    .layout = layout};
    VkDeferredOperationKHR operation;
    VkPipeline pipeline;
    WORK_VK_OK(CALL(vkCreateDeferredOperationKHR)(vk->device, NULL, &operation));
    if (CALL(vkCreateRayTracingPipelinesKHR)(vk->device, operation, VK_NULL_HANDLE, 1, &info, NULL,
                                             &pipeline) == VK_OPERATION_DEFERRED_KHR)
        WORK_VK_OK(CALL(vkDeferredOperationJoinKHR)(vk->device, operation));
    return pipeline;
}

void run_rays(work_vk *vk, const char *words)
{
    (void)words;
    VkPipelineLayout layout = create_layout(
        vk, 0, NULL, (VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, sizeof(trips_push)});
    VkPipeline pipeline = create_pipeline(vk, layout);
    const addressed_buffer total =
        create_addressed(vk, "total", 16, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    const addressed_buffer table = create_addressed(vk, "table", (GROUPS + 1) * RECORD_BYTES,
                                                    VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR);
    VkStridedDeviceAddressRegionKHR regions[GROUPS + 1]; /* the last, for a miss, stays empty */
    for (size_t i = 0; i < COUNT_OF(regions); i++) {
        regions[i] = (VkStridedDeviceAddressRegionKHR){table.address + i * RECORD_BYTES,
                                                       RECORD_BYTES, RECORD_BYTES};
        if (i < GROUPS)
            WORK_VK_OK(CALL(vkGetRayTracingShaderGroupHandlesKHR)(
                vk->device, pipeline, (uint32_t)i, 1, RECORD_BYTES,
                (char *)table.words + i * RECORD_BYTES));
    }
    VkCommandBuffer commands = work_vk_begin(vk, NULL, 0);
    trips_push pushed = {.total = total.address, .scene = build_scene(vk, commands)};
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline);
    for (int second = 0; second < 2; second++) {
        pushed.trips = second ? SECOND_TRIPS : FIRST_TRIPS;
        push_bytes(vk, commands, layout, 0, sizeof pushed, &pushed);
        CALL(vkCmdTraceRaysKHR)
        (commands, regions, regions + 3, regions + 1, regions + 2, RAYS, 1, 1);
    }
    finish_trips(vk, commands, total);
}
