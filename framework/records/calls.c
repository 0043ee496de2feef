#include "records/calls.h"

const gtally_call_info gtally_calls[GTALLY_CALL_TYPE_COUNT] = {
    [GTALLY_CALL_SUBMIT] = {"vkQueueSubmit", GTALLY_CALLS_SUBMITTING, false},
    [GTALLY_CALL_BIND_SPARSE] = {"vkQueueBindSparse", GTALLY_CALLS_SUBMITTING, false},
    [GTALLY_CALL_WAIT_FOR_FENCES] = {"vkWaitForFences", GTALLY_CALLS_WAITING, false},
    [GTALLY_CALL_WAIT_SEMAPHORES] = {"vkWaitSemaphores", GTALLY_CALLS_WAITING, false},
    [GTALLY_CALL_QUEUE_WAIT_IDLE] = {"vkQueueWaitIdle", GTALLY_CALLS_WAITING, false},
    [GTALLY_CALL_DEVICE_WAIT_IDLE] = {"vkDeviceWaitIdle", GTALLY_CALLS_WAITING, false},
    [GTALLY_CALL_QUERY_RESULTS] = {"vkGetQueryPoolResults", GTALLY_CALLS_WAITING, false},
    [GTALLY_CALL_FENCE_STATUS] = {"vkGetFenceStatus", GTALLY_CALLS_WAITING, false},
    [GTALLY_CALL_SEMAPHORE_VALUE] = {"vkGetSemaphoreCounterValue", GTALLY_CALLS_WAITING, false},
    [GTALLY_CALL_EVENT_STATUS] = {"vkGetEventStatus", GTALLY_CALLS_WAITING, false},
    [GTALLY_CALL_ACQUIRE_IMAGE] = {"vkAcquireNextImageKHR", GTALLY_CALLS_WAITING, true},
    [GTALLY_CALL_WAIT_FOR_PRESENT] = {"vkWaitForPresentKHR", GTALLY_CALLS_WAITING, true},
    [GTALLY_CALL_PRESENT] = {"vkQueuePresentKHR", GTALLY_CALLS_PRESENTING, true},
    [GTALLY_CALL_SHADER_MODULE] = {"vkCreateShaderModule", GTALLY_CALLS_CREATING, false},
    [GTALLY_CALL_SHADERS] = {"vkCreateShadersEXT", GTALLY_CALLS_CREATING, false},
    [GTALLY_CALL_COMPUTE_PIPELINES] = {"vkCreateComputePipelines", GTALLY_CALLS_CREATING, false},
    [GTALLY_CALL_GRAPHICS_PIPELINES] = {"vkCreateGraphicsPipelines", GTALLY_CALLS_CREATING, false},
    [GTALLY_CALL_RAY_TRACING_PIPELINES] = {"vkCreateRayTracingPipelinesKHR", GTALLY_CALLS_CREATING,
                                           false},
};
