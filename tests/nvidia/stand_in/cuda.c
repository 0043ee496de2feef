/* CUDA's driver, with one H100. */
#include "stand_in.h"
#include "work.h"

#include <dlfcn.h>
#include <stdio.h>

static stand_in_tool tool;

CUresult cuGetExportTable(const void **table, const CUuuid *id)
{
    *table = &tool;
    return CUDA_SUCCESS;
}

void stand_in_start(void)
{
    cuInit(0);
    if (tool.change_context)
        tool.change_context(true);
}

void stand_in_destroy_context(void)
{
    if (tool.change_context)
        tool.change_context(false);
}

void stand_in_call(const char *name, const stand_in_work *work, size_t count)
{
    if (tool.call)
        tool.call(name, work, count);
}

CUresult cuInit(unsigned flags)
{
    static bool has_started;
    const char *injection = has_started ? NULL : getenv("CUDA_INJECTION64_PATH");
    void *library = injection ? dlopen(injection, RTLD_NOW) : NULL;
    has_started = true;
    if (library)
        ((int (*)(void))dlsym(library, "InitializeInjection"))();
    return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *version)
{
    *version = 12080;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    *device = ordinal;
    return ordinal == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

/* Its bytes count from 1 to 16. */
CUresult cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice device)
{
    for (size_t i = 0; i < sizeof uuid->bytes; i++)
        uuid->bytes[i] = (char)(i + 1);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetByPCIBusId(CUdevice *device, const char *address)
{
    *device = 0;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
    *value = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 9 : 0;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetPCIBusId(char *address, int bytes, CUdevice device)
{
    snprintf(address, (size_t)bytes, "0000:E0:00.0");
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int bytes, CUdevice device)
{
    snprintf(name, (size_t)bytes, "Simulated H100");
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent_v2(CUcontext context)
{
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent_v2(CUcontext *context)
{
    return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize(void)
{
    return CUDA_SUCCESS;
}
