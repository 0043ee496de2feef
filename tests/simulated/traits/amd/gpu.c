#include "simulated/traits/amd/gpu.h"

#include "simulated/traits/amd/vector_values.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_IDS = 128, TICKS_PER_WORK = 100, MAX_TRACE_BYTES = 1 << 30 };

typedef struct block {
    gpa_block_properties listed; /* no instances: absent */
    bool is_sq;
    bool is_isolated;
} block;

static block blocks[BLOCK_IDS];
static atomic_uint clock_modes[SIM_MAX_ADAPTERS];

static void add_block(char *line)
{
    strsep(&line, "\t");
    uint32_t cells[5];
    for (size_t i = 0; i < sizeof cells / sizeof *cells; i++)
        cells[i] = (uint32_t)strtoul(line, &line, 10);
    const uint32_t divisor = (uint32_t)sim_setting("GTALLY_SIM_AMD_INSTANCE_DIVISOR", 1);
    if (cells[0] >= BLOCK_IDS || cells[0] == sim_setting("GTALLY_SIM_AMD_ABSENT_BLOCK", -1))
        return;
    blocks[cells[0]] = (block){
        .listed = {.blockType = cells[0],
                   .instanceCount = (cells[1] + divisor - 1) / divisor,
                   .maxGlobalOnlyCounters = cells[2] / 2,
                   .maxGlobalSharedCounters = cells[2],
                   .maxStreamingCounters = cells[3],
                   .maxEventID = cells[4] - 1},
        .is_sq = strstr(line, "AMD_BLOCK_SQ"),
        .is_isolated = strstr(line, "AMD_BLOCK_ISOLATED"),
    };
}

static void read_blocks(void)
{
    const char *path = getenv(SIM_AMD_VARIABLE);
    FILE *file = path ? fopen(path, "re") : NULL;
    if (!file) {
        sim_violation("cannot read the file that " SIM_AMD_VARIABLE " names");
        return;
    }
    char line[256];
    for (bool is_header = true; fgets(line, sizeof line, file); is_header = false) {
        if (!is_header)
            add_block(line);
    }
    fclose(file);
    const int64_t extra = sim_setting("GTALLY_SIM_AMD_EXTRA_BLOCK", -1);
    if (extra >= 0 && extra < BLOCK_IDS)
        blocks[extra].listed = (gpa_block_properties){.blockType = (uint32_t)extra,
                                                      .instanceCount = 3,
                                                      .maxEventID = 9,
                                                      .maxGlobalSharedCounters = 2};
}

static const block *block_of(uint32_t id)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_blocks);
    return id < BLOCK_IDS && blocks[id].listed.instanceCount ? &blocks[id] : NULL;
}

static void list_blocks(gpa_properties *properties)
{
    uint32_t count = 0;
    for (uint32_t id = 0; id < BLOCK_IDS; id++) {
        if (block_of(id) && properties->pPerfBlocks && count < properties->perfBlockCount)
            properties->pPerfBlocks[count] = block_of(id)->listed;
        count += block_of(id) != NULL;
    }
    if (!properties->pPerfBlocks)
        properties->perfBlockCount = count;
    properties->shaderEngineCount = block_of(GPA_BLOCK_SQ)->listed.instanceCount;
    properties->maxSqttSeBufferSize = MAX_TRACE_BYTES;
}

static void describe_cores(VkPhysicalDeviceShaderCorePropertiesAMD *cores)
{
    const bool is_vega = block_of(GPA_BLOCK_TCC);
    cores->shaderEngineCount = block_of(GPA_BLOCK_SQ)->listed.instanceCount;
    cores->shaderArraysPerEngineCount = is_vega ? 1 : 2;
    cores->computeUnitsPerShaderArray = is_vega ? 16 : 10;
    cores->simdPerComputeUnit = is_vega ? 4 : 2;
    cores->wavefrontsPerSimd = is_vega ? 10 : block_of(GPA_BLOCK_GE_SE) ? 16 : 20;
    cores->wavefrontSize = 64;
}

void sim_amd_describe(uint32_t adapter, VkBaseOutStructure *item)
{
    (void)adapter;
    if (item->sType == GPA_TYPE_PROPERTIES)
        list_blocks((void *)item);
    if (item->sType == GPA_TYPE_PROPERTIES_2)
        ((gpa_properties_2 *)item)->revisionId = sim_setting("GTALLY_SIM_AMD_REVISION", 0xc1);
    if (item->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_AMD)
        describe_cores((void *)item);
    if (item->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_CORE_PROPERTIES_2_AMD)
        ((VkPhysicalDeviceShaderCoreProperties2AMD *)item)->activeComputeUnitCount =
            sim_setting("GTALLY_SIM_AMD_COMPUTE_UNITS", 40);
    if (item->sType == GPA_TYPE_FEATURES) {
        gpa_features *features = (void *)item;
        features->perfCounters = features->sqThreadTracing = features->clockModes = VK_TRUE;
        features->streamingPerfCounters = block_of(GPA_BLOCK_CPF)->listed.maxStreamingCounters > 0;
    }
}

/* The counters before `index` that share its block and, with `by_instance`, its instance; and
 * whether one of them has its event. */
static uint32_t count_earlier(const gpa_perf_counter *counters, uint32_t index, bool by_instance,
                              bool *is_repeat)
{
    uint32_t count = 0;
    *is_repeat = false;
    for (uint32_t i = 0; i < index; i++) {
        if (counters[i].blockType != counters[index].blockType ||
            (by_instance && counters[i].blockInstance != counters[index].blockInstance))
            continue;
        count++;
        *is_repeat |= counters[i].eventID == counters[index].eventID;
    }
    return count;
}

static VkResult check_counters(const gpa_sample_info *info)
{
    const bool is_trace = info->sampleType == GPA_SAMPLE_TRACE;
    const int64_t sq_slots = sim_setting("GTALLY_SIM_AMD_SQ_MAX_EVENTS", UINT32_MAX);
    uint32_t events[BLOCK_IDS] = {0};
    for (uint32_t i = 0; i < info->perfCounterCount; i++) {
        const gpa_perf_counter *counter = &info->pPerfCounters[i];
        const block *owner = block_of(counter->blockType);
        if (!owner || counter->eventID > owner->listed.maxEventID)
            return is_trace ? VK_ERROR_UNKNOWN : VK_ERROR_INITIALIZATION_FAILED;
        uint32_t slots =
            is_trace ? owner->listed.maxStreamingCounters : owner->listed.maxGlobalSharedCounters;
        bool is_repeat;
        count_earlier(info->pPerfCounters, i, false, &is_repeat);
        events[counter->blockType] += !is_repeat;
        if (!is_trace && events[counter->blockType] > slots)
            return VK_ERROR_INITIALIZATION_FAILED;
        slots = owner->is_sq && !is_trace && sq_slots < slots ? (uint32_t)sq_slots : slots;
        if (counter->blockInstance >= owner->listed.instanceCount ||
            count_earlier(info->pPerfCounters, i, true, &is_repeat) >= slots)
            return VK_ERROR_UNKNOWN;
    }
    return VK_SUCCESS;
}

static VkResult check_trace(const gpa_sample_info *info)
{
    if (info->sqThreadTraceEnable && !info->sqThreadTraceDeviceMemoryLimit)
        sim_violation("a thread trace with no memory limit takes up to 512 MiB a shader engine");
    const VkDeviceSize ring = info->perfCounterDeviceMemoryLimit;
    const uint32_t interval = info->streamingPerfTraceSampleInterval;
    if (info->perfCounterCount &&
        (interval < 32 || interval > UINT16_MAX || !ring || ring % 32 || ring > UINT32_MAX))
        return VK_ERROR_UNKNOWN;
    return check_counters(info);
}

VkResult sim_amd_check_sample(const gpa_sample_info *info)
{
    if (info->sampleType == GPA_SAMPLE_TIMING)
        return VK_SUCCESS;
    if (info->sampleType > GPA_SAMPLE_TIMING)
        return VK_ERROR_INITIALIZATION_FAILED;
    if (info->perfCounterCount > sim_setting("GTALLY_SIM_AMD_MAX_COUNTERS", UINT32_MAX))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    const VkResult result =
        info->sampleType == GPA_SAMPLE_TRACE ? check_trace(info) : check_counters(info);
    if (result != VK_SUCCESS)
        sim_violation("a sample breaks the limits of AMD's blocks (VkResult %d)", result);
    return result;
}

/* A sample with n units of work reads the nth of the listed vectors. */
static uint64_t value_of(uint32_t block_id, uint32_t stage, uint32_t instance, uint32_t event,
                         uint64_t work, uint64_t otherwise)
{
    const char *vector = work ? getenv("GTALLY_SIM_AMD_VALUES") : NULL;
    for (; vector && work > 1; work--)
        vector = strchr(vector + 1, ' ');
    const char *colon = vector ? strchr(vector, ':') : NULL;
    if (!colon)
        return otherwise;
    vector += *vector == ' ';
    char mode[16] = "";
    if ((size_t)(colon - vector) < sizeof mode)
        memcpy(mode, vector, (size_t)(colon - vector));
    return sim_amd_vector_value(mode, strtoull(colon + 1, NULL, 10), block_id, stage, instance,
                                event);
}

static atomic_int_fast64_t samples_begun;

static bool is_borrowing(void)
{
    return samples_begun <= sim_setting("GTALLY_SIM_AMD_BORROWED_SAMPLES", -1);
}

void sim_amd_begin_counting(void)
{
    const bool was_borrowing = is_borrowing();
    samples_begun++;
    char path[96];
    snprintf(path, sizeof path,
             "/sys/bus/pci/devices/0000:%02x:00.0/power_dpm_force_performance_level",
             (unsigned)sim_setting("GTALLY_SIM_PCI_BUS", 0));
    /* Only in a sysfs that umockdev has made. */
    FILE *level =
        was_borrowing && !is_borrowing() && getenv("UMOCKDEV_DIR") ? fopen(path, "we") : NULL;
    if (level) {
        fputs("auto\n", level);
        fclose(level);
    }
}

uint64_t sim_amd_count(uint32_t adapter, const gpa_sample_info *info, gpa_perf_counter counter,
                       uint64_t work)
{
    /* From gfx11 the counters' clock runs only in a profiling mode. */
    if (block_of(GPA_BLOCK_SQ_WGP) && clock_modes[adapter] == GPA_CLOCK_DEFAULT && !is_borrowing())
        return 0;
    const block *owner = block_of(counter.blockType);
    const bool is_masked = info->sqShaderMaskEnable && (info->sqShaderMask & 0x7f) != 0x7f;
    const uint64_t value =
        value_of(counter.blockType, owner->is_sq && is_masked ? info->sqShaderMask : 0,
                 counter.blockInstance, counter.eventID, work, work);
    if (owner->is_isolated && is_masked)
        return value / 2;
    return counter.blockType == GPA_BLOCK_SQ_WGP ? (uint32_t)value : value;
}

void sim_amd_time(const gpa_sample_info *info, uint64_t work_before, uint64_t work,
                  uint64_t stamps[2])
{
    const VkPipelineStageFlags early =
        VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT | VK_PIPELINE_STAGE_VERTEX_INPUT_BIT;
    const uint32_t duration_event = info->timingPreSample & early ? 3 : 0;
    stamps[0] = value_of(SIM_AMD_TIME_BLOCK, 0, 0, duration_event + 1, work,
                         (work_before + 1) * TICKS_PER_WORK);
    stamps[1] =
        stamps[0] + value_of(SIM_AMD_TIME_BLOCK, 0, 0, duration_event, work, work * TICKS_PER_WORK);
}

static gpa_clock_info clocks_in(uint32_t mode)
{
    enum { PEAK_ENGINE_MHZ = 2400, PEAK_MEMORY_MHZ = 1000 };
    const float engine = mode == GPA_CLOCK_PEAK ? 1 : mode == GPA_CLOCK_MIN_ENGINE ? 0.25F : 0.75F;
    const float memory = mode == GPA_CLOCK_MIN_MEMORY ? 0.125F : 1;
    return (gpa_clock_info){.memoryClockRatioToPeak = memory,
                            .engineClockRatioToPeak = engine,
                            .memoryClockFrequency = (uint32_t)(memory * PEAK_MEMORY_MHZ),
                            .engineClockFrequency = (uint32_t)(engine * PEAK_ENGINE_MHZ)};
}

VkResult sim_amd_set_clock_mode(VkDevice device, gpa_clock_mode_info *info)
{
    const uint32_t adapter = sim_device_of(device)->adapter;
    const char *path = getenv("GTALLY_SIM_LOG");
    FILE *log = path ? fopen(path, "ae") : NULL;
    if (log) {
        fprintf(log, "vkSetGpaDeviceClockModeAMD mode=%u adapter=%u\n", info->clockMode, adapter);
        fclose(log);
    }
    if (info->clockMode == GPA_CLOCK_QUERY) {
        info->memoryClockRatioToPeak = clocks_in(clock_modes[adapter]).memoryClockRatioToPeak;
        info->engineClockRatioToPeak = clocks_in(clock_modes[adapter]).engineClockRatioToPeak;
        return VK_SUCCESS;
    }
    const VkResult result = (VkResult)sim_setting("GTALLY_SIM_AMD_CLOCK_RESULT", VK_SUCCESS);
    if (result == VK_SUCCESS)
        clock_modes[adapter] = info->clockMode;
    return result;
}

VkResult sim_amd_get_clock_info(VkDevice device, gpa_clock_info *info)
{
    gpa_clock_info clocks = clocks_in(clock_modes[sim_device_of(device)->adapter]);
    clocks.sType = info->sType;
    clocks.pNext = info->pNext;
    *info = clocks;
    return VK_SUCCESS;
}
