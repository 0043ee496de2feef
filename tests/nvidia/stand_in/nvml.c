/* NVML, with one H100 where the simulated driver has its adapter. */
#include "stand_in.h"

#include <stdio.h>
#include <stdlib.h>

enum { WATTS = 250, MILLIJOULES_PER_READING = 5000 };

#define ANSWER(place, ...) (*(place) = __VA_ARGS__, NVML_SUCCESS)

nvmlReturn_t nvmlInit_v2(void)
{
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlShutdown(void)
{
    return NVML_SUCCESS;
}

const char *nvmlErrorString(nvmlReturn_t result)
{
    return "the stand-in refuses";
}

nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t *device)
{
    return index == 0 ? NVML_SUCCESS : NVML_ERROR_NOT_FOUND;
}

nvmlReturn_t nvmlDeviceGetHandleByPciBusId_v2(const char *address, nvmlDevice_t *device)
{
    return strcmp(address, "0000:e0:00.0") == 0 ? NVML_SUCCESS : NVML_ERROR_NOT_FOUND;
}

nvmlReturn_t nvmlDeviceGetPciInfo_v3(nvmlDevice_t device, nvmlPciInfo_t *pci)
{
    return ANSWER(pci, (nvmlPciInfo_t){.bus = 0xe0, .pciDeviceId = 0x233010de});
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char *name, unsigned length)
{
    snprintf(name, length, "Stand-in H100");
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int *major, int *minor)
{
    *major = 9;
    return ANSWER(minor, 0);
}

nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t *load)
{
    return ANSWER(load, (nvmlUtilization_t){.gpu = 70, .memory = 30});
}

nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t type, unsigned *clock)
{
    return ANSWER(clock, type == NVML_CLOCK_MEM ? 2619 : 1410);
}

nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t type, unsigned *clock)
{
    return ANSWER(clock, 1980);
}

nvmlReturn_t nvmlDeviceGetFieldValues(nvmlDevice_t device, int count, nvmlFieldValue_t *field)
{
    const bool has_it = field->fieldId == NVML_FI_DEV_POWER_INSTANT && !has_fault("no-power");
    field->nvmlReturn = has_it ? NVML_SUCCESS : NVML_ERROR_NOT_SUPPORTED;
    return ANSWER(&field->value.uiVal, WATTS * 1000);
}

nvmlReturn_t nvmlDeviceGetEnforcedPowerLimit(nvmlDevice_t device, unsigned *milliwatts)
{
    return ANSWER(milliwatts, 700000);
}

nvmlReturn_t nvmlDeviceGetTotalEnergyConsumption(nvmlDevice_t device,
                                                 unsigned long long *millijoules)
{
    static unsigned long long used = 1ULL << 40;
    return ANSWER(millijoules, used += MILLIJOULES_PER_READING);
}

nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t place,
                                      unsigned *celsius)
{
    return ANSWER(celsius, 55);
}

nvmlReturn_t nvmlDeviceGetMemoryInfo_v2(nvmlDevice_t device, nvmlMemory_v2_t *memory)
{
    memory->total = 80ULL << 30;
    return ANSWER(&memory->used, 5ULL << 30);
}

nvmlReturn_t nvmlDeviceGetPerformanceState(nvmlDevice_t device, nvmlPstates_t *state)
{
    return ANSWER(state, 2);
}

nvmlReturn_t nvmlDeviceGetCurrentClocksThrottleReasons(nvmlDevice_t device,
                                                       unsigned long long *causes)
{
    return ANSWER(causes, nvmlClocksEventReasonSwPowerCap);
}

/* A graphics process, one that also computes, and a compute process whose memory is unknown. */
enum { DRAWING = 1, BOTH = 5000001, COMPUTING = 5000002 };

nvmlReturn_t nvmlDeviceGetComputeRunningProcesses_v3(nvmlDevice_t device, unsigned *count,
                                                     nvmlProcessInfo_t *found)
{
    found->pid = 1;
    if (!getenv("STAND_IN_PROCESSES"))
        return ANSWER(count, has_fault("stranger"));
    found[0] = (nvmlProcessInfo_t){.pid = BOTH, .usedGpuMemory = 2 << 20};
    found[1] = (nvmlProcessInfo_t){.pid = COMPUTING, .usedGpuMemory = ~0ULL};
    return has_fault("no-processes") ? NVML_ERROR_NO_PERMISSION : ANSWER(count, 2);
}

nvmlReturn_t nvmlDeviceGetGraphicsRunningProcesses_v3(nvmlDevice_t device, unsigned *count,
                                                      nvmlProcessInfo_t *found)
{
    found[0] = (nvmlProcessInfo_t){.pid = DRAWING, .usedGpuMemory = 1 << 20};
    found[1] = (nvmlProcessInfo_t){.pid = BOTH, .usedGpuMemory = 2 << 20};
    return ANSWER(count, getenv("STAND_IN_PROCESSES") ? 2 : 0);
}

nvmlReturn_t nvmlDeviceGetProcessUtilization(nvmlDevice_t device,
                                             nvmlProcessUtilizationSample_t *samples,
                                             unsigned *count, unsigned long long since_us)
{
    if (has_fault("no-process-samples") || has_fault("no-process-load"))
        return has_fault("no-process-load") ? NVML_ERROR_NOT_SUPPORTED : NVML_ERROR_NOT_FOUND;
    samples[0] = (nvmlProcessUtilizationSample_t){BOTH, since_us + 1, .smUtil = 40, .decUtil = 5,
                                                  .encUtil = 2};
    samples[1] = (nvmlProcessUtilizationSample_t){COMPUTING, since_us + 1, .smUtil = 10};
    samples[2] = (nvmlProcessUtilizationSample_t){BOTH, since_us + 2, .smUtil = 60, .decUtil = 7};
    return ANSWER(count, 3);
}

nvmlReturn_t nvmlDeviceSetGpuLockedClocks(nvmlDevice_t device, unsigned least, unsigned most)
{
    FILE *file = has_fault("no-lock") ? NULL : fopen("clocks", "w");
    if (!file)
        return NVML_ERROR_NO_PERMISSION;
    if (least == NVML_CLOCK_LIMIT_ID_TDP && most == least)
        fputs("base\n", file);
    else
        fprintf(file, "%u-%u\n", least, most);
    fclose(file);
    return NVML_SUCCESS;
}

nvmlReturn_t nvmlDeviceResetGpuLockedClocks(nvmlDevice_t device)
{
    return remove("clocks") == 0 ? NVML_SUCCESS : NVML_ERROR_NOT_FOUND;
}
