// The copy of kernels.comp in CUDA, for Nsight Compute to measure.
__global__ void copy(const uint4 *source, uint4 *target)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    target[i] = source[i];
}

int main()
{
    const size_t bytes = 1 << 30;
    uint4 *source;
    uint4 *target;
    cudaMalloc(&source, bytes);
    cudaMalloc(&target, bytes);
    cudaMemset(source, 1, bytes);
    copy<<<bytes / sizeof(uint4) / 256, 256>>>(source, target);
    return cudaDeviceSynchronize();
}
