#include "shader/support.h"

#include <cuda_occupancy.h>

int cuda_blocks(int major, int minor, int warps, int shared_kib, int threads, int registers,
                int shared_bytes)
{
    const cudaOccDeviceProp device = {.computeMajor = major,
                                      .computeMinor = minor,
                                      .maxThreadsPerBlock = 1024,
                                      .maxThreadsPerMultiprocessor = warps * 32,
                                      .regsPerBlock = 65536,
                                      .regsPerMultiprocessor = 65536,
                                      .warpSize = 32,
                                      .sharedMemPerBlock = 48 << 10,
                                      .sharedMemPerMultiprocessor = (size_t)shared_kib << 10,
                                      .numSms = 1,
                                      .sharedMemPerBlockOptin = 48 << 10,
                                      .reservedSharedMemPerBlock = major >= 8 ? 1024 : 0};
    const cudaOccFuncAttributes kernel = {
        .maxThreadsPerBlock = 1024, .numRegs = registers, .sharedSizeBytes = shared_bytes};
    const cudaOccDeviceState state = {.carveoutConfig = SHAREDMEM_CARVEOUT_DEFAULT};
    cudaOccResult result;
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, threads, 0))
        return -1;
    return result.activeBlocksPerMultiprocessor;
}
