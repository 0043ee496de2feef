/* Compiles only if our declarations of VK_AMD_gpa_interface agree with Khronos's. It needs headers
 * of 1.4.351 or later, so a test compiles it, not the build. */
#include "common/gpa/extension.h"
#include "same_layout.h"

#define HEAD(our_type, their_type) \
    SAME(GPA_TYPE_##our_type, VK_STRUCTURE_TYPE_##their_type##_AMD) MEMBER(sType) MEMBER(pNext)

/* clang-format off */
STRUCT(gpa_features, VkPhysicalDeviceGpaFeaturesAMD, HEAD(FEATURES, PHYSICAL_DEVICE_GPA_FEATURES)
       MEMBER(perfCounters) MEMBER(streamingPerfCounters) MEMBER(sqThreadTracing)
       MEMBER(clockModes))
STRUCT(gpa_block_properties, VkGpaPerfBlockPropertiesAMD,
       MEMBER(blockType) MEMBER(flags) MEMBER(instanceCount) MEMBER(maxEventID)
       MEMBER(maxGlobalOnlyCounters) MEMBER(maxGlobalSharedCounters) MEMBER(maxStreamingCounters))
STRUCT(gpa_properties, VkPhysicalDeviceGpaPropertiesAMD,
       HEAD(PROPERTIES, PHYSICAL_DEVICE_GPA_PROPERTIES) MEMBER(flags) MEMBER(maxSqttSeBufferSize)
       MEMBER(shaderEngineCount) MEMBER(perfBlockCount) MEMBER(pPerfBlocks))
STRUCT(gpa_properties_2, VkPhysicalDeviceGpaProperties2AMD,
       HEAD(PROPERTIES_2, PHYSICAL_DEVICE_GPA_PROPERTIES_2) MEMBER(revisionId))
STRUCT(gpa_perf_counter, VkGpaPerfCounterAMD, MEMBER(blockType) MEMBER(blockInstance) MEMBER(eventID))
STRUCT(gpa_sample_info, VkGpaSampleBeginInfoAMD, HEAD(SAMPLE_INFO, GPA_SAMPLE_BEGIN_INFO)
       MEMBER(sampleType) MEMBER(sampleInternalOperations) MEMBER(cacheFlushOnCounterCollection)
       MEMBER(sqShaderMaskEnable) MEMBER(sqShaderMask) MEMBER(perfCounterCount)
       MEMBER(pPerfCounters) MEMBER(streamingPerfTraceSampleInterval)
       MEMBER(perfCounterDeviceMemoryLimit) MEMBER(sqThreadTraceEnable)
       MEMBER(sqThreadTraceSuppressInstructionTokens) MEMBER(sqThreadTraceDeviceMemoryLimit)
       MEMBER(timingPreSample) MEMBER(timingPostSample))
STRUCT(gpa_clock_mode_info, VkGpaDeviceClockModeInfoAMD,
       HEAD(CLOCK_MODE_INFO, GPA_DEVICE_CLOCK_MODE_INFO) MEMBER(clockMode)
       MEMBER(memoryClockRatioToPeak) MEMBER(engineClockRatioToPeak))
STRUCT(gpa_clock_info, VkGpaDeviceGetClockInfoAMD, HEAD(CLOCK_INFO, GPA_DEVICE_GET_CLOCK_INFO)
       MEMBER(memoryClockRatioToPeak) MEMBER(engineClockRatioToPeak) MEMBER(memoryClockFrequency)
       MEMBER(engineClockFrequency))
STRUCT(gpa_session_info, VkGpaSessionCreateInfoAMD, HEAD(SESSION_INFO, GPA_SESSION_CREATE_INFO)
       MEMBER(secondaryCopySource))

#define BLOCK(name) SAME(GPA_BLOCK_##name, VK_GPA_PERF_BLOCK_##name##_AMD)
GPA_BLOCKS(BLOCK)

#define SAMPLE(name) SAME(GPA_SAMPLE_##name, VK_GPA_SAMPLE_TYPE_##name##_AMD)
SAMPLE(CUMULATIVE) SAMPLE(TRACE) SAMPLE(TIMING)

#define CLOCK(name) SAME(GPA_CLOCK_##name, VK_GPA_DEVICE_CLOCK_MODE_##name##_AMD)
CLOCK(DEFAULT) CLOCK(QUERY) CLOCK(PROFILING) CLOCK(MIN_MEMORY) CLOCK(MIN_ENGINE) CLOCK(PEAK)

#define STAGE(name) SAME(GPA_STAGE_##name, VK_GPA_SQ_SHADER_STAGE_##name##_BIT_AMD)
STAGE(PS) STAGE(VS) STAGE(GS) STAGE(ES) STAGE(HS) STAGE(LS) STAGE(CS)
/* clang-format on */

/* With their types in place of ours, each function must have their signature. */
#define gpa_session_handle VkGpaSessionAMD
#define gpa_session_info VkGpaSessionCreateInfoAMD
#define gpa_clock_mode_info VkGpaDeviceClockModeInfoAMD
#define gpa_clock_info VkGpaDeviceGetClockInfoAMD
#define gpa_sample_info VkGpaSampleBeginInfoAMD
#define FUNCTION(result, name, ...) \
    SAME(__builtin_types_compatible_p(PFN_vk##name##AMD, result(VKAPI_PTR *)(__VA_ARGS__)), 1)
            GPA_FUNCTIONS(FUNCTION)
