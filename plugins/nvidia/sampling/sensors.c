#include "sampling/sensors.h"

static nvmlReturn_t read_load(const nvml_gpu *gpu, unsigned long long of_memory, double *percent)
{
    nvmlUtilization_t load = {0};
    const nvmlReturn_t result = gpu->api.nvmlDeviceGetUtilizationRates(gpu->device, &load);
    *percent = of_memory ? load.memory : load.gpu;
    return result;
}

static nvmlReturn_t read_clock(const nvml_gpu *gpu, unsigned long long type, double *megahertz)
{
    unsigned clock = 0;
    const nvmlReturn_t result =
        gpu->api.nvmlDeviceGetClockInfo(gpu->device, (nvmlClockType_t)type, &clock);
    *megahertz = clock;
    return result;
}

/* nvmlDeviceGetPowerUsage gives the mean over the last second on newer chips. */
static nvmlReturn_t read_power(const nvml_gpu *gpu, unsigned long long field_id, double *watts)
{
    nvmlFieldValue_t field = {.fieldId = (unsigned)field_id};
    const nvmlReturn_t result = gpu->api.nvmlDeviceGetFieldValues(gpu->device, 1, &field);
    *watts = field.value.uiVal / 1e3;
    return result == NVML_SUCCESS ? field.nvmlReturn : result;
}

static nvmlReturn_t read_power_limit(const nvml_gpu *gpu, unsigned long long unused, double *watts)
{
    (void)unused;
    unsigned milliwatts = 0;
    const nvmlReturn_t result = gpu->api.nvmlDeviceGetEnforcedPowerLimit(gpu->device, &milliwatts);
    *watts = milliwatts / 1e3;
    return result;
}

static nvmlReturn_t read_energy(const nvml_gpu *gpu, unsigned long long unused, double *joules)
{
    (void)unused;
    unsigned long long millijoules = 0;
    const nvmlReturn_t result =
        gpu->api.nvmlDeviceGetTotalEnergyConsumption(gpu->device, &millijoules);
    *joules = (double)millijoules / 1e3;
    return result;
}

static nvmlReturn_t read_temperature(const nvml_gpu *gpu, unsigned long long place, double *celsius)
{
    unsigned degrees = 0;
    const nvmlReturn_t result =
        gpu->api.nvmlDeviceGetTemperature(gpu->device, (nvmlTemperatureSensors_t)place, &degrees);
    *celsius = degrees;
    return result;
}

static nvmlReturn_t read_memory(const nvml_gpu *gpu, unsigned long long in_use, double *bytes)
{
    nvmlMemory_v2_t memory = {.version = nvmlMemory_v2};
    const nvmlReturn_t result = gpu->api.nvmlDeviceGetMemoryInfo_v2(gpu->device, &memory);
    *bytes = (double)(in_use ? memory.used : memory.total);
    return result;
}

static nvmlReturn_t read_state(const nvml_gpu *gpu, unsigned long long unused, double *number)
{
    (void)unused;
    nvmlPstates_t state = NVML_PSTATE_UNKNOWN;
    const nvmlReturn_t result = gpu->api.nvmlDeviceGetPerformanceState(gpu->device, &state);
    *number = state;
    return result == NVML_SUCCESS && state == NVML_PSTATE_UNKNOWN ? NVML_ERROR_NOT_SUPPORTED
                                                                  : result;
}

static nvmlReturn_t read_throttle(const nvml_gpu *gpu, unsigned long long causes, double *percent)
{
    unsigned long long active = 0;
    const nvmlReturn_t result =
        gpu->api.nvmlDeviceGetCurrentClocksThrottleReasons(gpu->device, &active);
    *percent = active & causes ? 100 : 0;
    return result;
}

#define NAMED(subject, quantity) #subject "." #quantity, SENSOR_BLOCK "." #subject "_" #quantity
#define MEAN GTALLY_COMBINE_MEAN

const sensor sensors[SENSOR_COUNT] = {
    {NAMED(device, busy), "%",
     "How much of the time the GPU had work, by the driver's own account.", MEAN, read_load, false},
    {NAMED(memory, busy), "%", "How much of the time the memory was being read or written.", MEAN,
     read_load, true},
    {NAMED(gpu, clock), "MHz", "The shader clock.", MEAN, read_clock, NVML_CLOCK_SM},
    {NAMED(memory, clock), "MHz", "The memory clock.", MEAN, read_clock, NVML_CLOCK_MEM},
    {NAMED(gpu, power), "W", "The power that the board draws.", MEAN, read_power,
     NVML_FI_DEV_POWER_INSTANT},
    {NAMED(gpu, power_limit), "W", "The power above which the clocks are lowered.", MEAN,
     read_power_limit, 0},
    {NAMED(gpu, energy), "J", "The energy that the board used.", GTALLY_COMBINE_SUM, read_energy,
     0},
    {NAMED(gpu, temperature), "°C", "The chip's temperature.", MEAN, read_temperature,
     NVML_TEMPERATURE_GPU},
    {NAMED(gpu, performance_state), "level",
     "NVIDIA's P-state, from 0 (fastest) to 15. Over a time, the slowest.", GTALLY_COMBINE_MAX,
     read_state, 0},
    {NAMED(memory, used), "bytes", "Video memory in use, by all processes.", GTALLY_COMBINE_MAX,
     read_memory, true},
    {NAMED(memory, total), "bytes", "The size of the video memory.", GTALLY_COMBINE_MAX,
     read_memory, false},
    {NAMED(throttle, power), "%", "How much of the time a power limit held the clocks down.", MEAN,
     read_throttle, nvmlClocksEventReasonSwPowerCap | nvmlClocksThrottleReasonHwPowerBrakeSlowdown},
    {NAMED(throttle, thermal), "%", "How much of the time heat held the clocks down.", MEAN,
     read_throttle,
     nvmlClocksEventReasonSwThermalSlowdown | nvmlClocksThrottleReasonHwThermalSlowdown},
};
