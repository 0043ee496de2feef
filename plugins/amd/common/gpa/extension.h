/* VK_AMD_gpa_interface, which Vulkan's headers have only from 1.4.351. The names are our own, so
 * that this compiles beside any version of them. tests/amd/gpa_layout.h compares the two. */
#ifndef GTALLY_AMD_GPA_EXTENSION_H
#define GTALLY_AMD_GPA_EXTENSION_H

#include <vulkan/vulkan_core.h>

#define GPA_EXTENSION_NAME "VK_AMD_gpa_interface"

#define GPA_TYPE_FEATURES ((VkStructureType)1000133000)
#define GPA_TYPE_PROPERTIES ((VkStructureType)1000133001)
#define GPA_TYPE_SAMPLE_INFO ((VkStructureType)1000133002)
#define GPA_TYPE_SESSION_INFO ((VkStructureType)1000133003)
#define GPA_TYPE_CLOCK_MODE_INFO ((VkStructureType)1000133004)
#define GPA_TYPE_PROPERTIES_2 ((VkStructureType)1000133005)
#define GPA_TYPE_CLOCK_INFO ((VkStructureType)1000133006)

/* VkGpaPerfBlockAMD, in order from 0. */
/* clang-format off */
#define GPA_BLOCKS(X) \
    X(CPF) X(IA) X(VGT) X(PA) X(SC) X(SPI) X(SQ) X(SX) X(TA) X(TD) X(TCP) X(TCC) X(TCA) X(DB) \
    X(CB) X(GDS) X(SRBM) X(GRBM) X(GRBM_SE) X(RLC) X(DMA) X(MC) X(CPG) X(CPC) X(WD) X(TCS) X(ATC) \
    X(ATC_L2) X(MC_VM_L2) X(EA) X(RPB) X(RMI) X(UMCCH) X(GE) X(GL1A) X(GL1C) X(GL1CG) X(GL2A) \
    X(GL2C) X(CHA) X(CHC) X(CHCG) X(GUS) X(GCR) X(PH) X(UTCL1) X(GE_DIST) X(GE_SE) X(DF_MALL) \
    X(SQ_WGP) X(PC) X(GL1XA) X(GL1XC) X(WGS) X(EACPWD) X(EASE) X(RLCUSER)
/* clang-format on */

#define GPA_BLOCK_CONSTANT(name) GPA_BLOCK_##name,
enum { GPA_BLOCKS(GPA_BLOCK_CONSTANT) GPA_BLOCK_COUNT };

enum { GPA_SAMPLE_CUMULATIVE = 0, GPA_SAMPLE_TRACE = 1, GPA_SAMPLE_TIMING = 2 };

enum {
    GPA_CLOCK_DEFAULT = 0,
    GPA_CLOCK_QUERY = 1,
    GPA_CLOCK_PROFILING = 2,
    GPA_CLOCK_MIN_MEMORY = 3,
    GPA_CLOCK_MIN_ENGINE = 4,
    GPA_CLOCK_PEAK = 5
};

enum {
    GPA_STAGE_PS = 0x1,
    GPA_STAGE_VS = 0x2,
    GPA_STAGE_GS = 0x4,
    GPA_STAGE_ES = 0x8,
    GPA_STAGE_HS = 0x10,
    GPA_STAGE_LS = 0x20,
    GPA_STAGE_CS = 0x40,
    GPA_STAGE_ALL = 0x7fffffff
};

VK_DEFINE_NON_DISPATCHABLE_HANDLE(gpa_session_handle)

typedef struct gpa_features {
    VkStructureType sType;
    void *pNext;
    VkBool32 perfCounters;
    VkBool32 streamingPerfCounters;
    VkBool32 sqThreadTracing;
    VkBool32 clockModes;
} gpa_features;

typedef struct gpa_block_properties {
    uint32_t blockType;
    VkFlags flags;
    uint32_t instanceCount;
    uint32_t maxEventID; /* inclusive */
    uint32_t maxGlobalOnlyCounters;
    uint32_t maxGlobalSharedCounters; /* includes the one above */
    uint32_t maxStreamingCounters;
} gpa_block_properties;

typedef struct gpa_properties {
    VkStructureType sType;
    void *pNext;
    VkFlags flags;
    VkDeviceSize maxSqttSeBufferSize;
    uint32_t shaderEngineCount;
    uint32_t perfBlockCount;
    gpa_block_properties *pPerfBlocks;
} gpa_properties;

typedef struct gpa_properties_2 {
    VkStructureType sType;
    void *pNext;
    uint32_t revisionId;
} gpa_properties_2;

typedef struct gpa_perf_counter {
    uint32_t blockType;
    uint32_t blockInstance;
    uint32_t eventID;
} gpa_perf_counter;

typedef struct gpa_sample_info {
    VkStructureType sType;
    const void *pNext;
    uint32_t sampleType;
    VkBool32 sampleInternalOperations;
    VkBool32 cacheFlushOnCounterCollection;
    VkBool32 sqShaderMaskEnable;
    VkFlags sqShaderMask;
    uint32_t perfCounterCount;
    const gpa_perf_counter *pPerfCounters;
    uint32_t streamingPerfTraceSampleInterval;
    VkDeviceSize perfCounterDeviceMemoryLimit;
    VkBool32 sqThreadTraceEnable;
    VkBool32 sqThreadTraceSuppressInstructionTokens;
    VkDeviceSize sqThreadTraceDeviceMemoryLimit;
    VkPipelineStageFlags timingPreSample;
    VkPipelineStageFlags timingPostSample;
} gpa_sample_info;

typedef struct gpa_clock_mode_info {
    VkStructureType sType;
    const void *pNext;
    uint32_t clockMode;
    float memoryClockRatioToPeak;
    float engineClockRatioToPeak;
} gpa_clock_mode_info;

typedef struct gpa_clock_info {
    VkStructureType sType;
    void *pNext;
    float memoryClockRatioToPeak;
    float engineClockRatioToPeak;
    uint32_t memoryClockFrequency; /* MHz */
    uint32_t engineClockFrequency;
} gpa_clock_info;

typedef struct gpa_session_info {
    VkStructureType sType;
    const void *pNext;
    gpa_session_handle secondaryCopySource;
} gpa_session_info;

/* X(result, name between "vk" and "AMD", parameters...) */
#define GPA_FUNCTIONS(X) \
    X(VkResult, CreateGpaSession, VkDevice, const gpa_session_info *, \
      const VkAllocationCallbacks *, gpa_session_handle *) \
    X(void, DestroyGpaSession, VkDevice, gpa_session_handle, const VkAllocationCallbacks *) \
    X(VkResult, SetGpaDeviceClockMode, VkDevice, gpa_clock_mode_info *) \
    X(VkResult, GetGpaDeviceClockInfo, VkDevice, gpa_clock_info *) \
    X(VkResult, CmdBeginGpaSession, VkCommandBuffer, gpa_session_handle) \
    X(VkResult, CmdEndGpaSession, VkCommandBuffer, gpa_session_handle) \
    X(VkResult, CmdBeginGpaSample, VkCommandBuffer, gpa_session_handle, const gpa_sample_info *, \
      uint32_t *) \
    X(void, CmdEndGpaSample, VkCommandBuffer, gpa_session_handle, uint32_t) \
    X(VkResult, GetGpaSessionStatus, VkDevice, gpa_session_handle) \
    X(VkResult, GetGpaSessionResults, VkDevice, gpa_session_handle, uint32_t, size_t *, void *) \
    X(VkResult, ResetGpaSession, VkDevice, gpa_session_handle) \
    X(void, CmdCopyGpaSessionResults, VkCommandBuffer, gpa_session_handle)

#define GPA_FUNCTION_MEMBER(result, name, ...) result(VKAPI_PTR *(name))(__VA_ARGS__);
typedef struct gpa_functions {
    GPA_FUNCTIONS(GPA_FUNCTION_MEMBER)
} gpa_functions;

#endif
