// What the kernels of workloads/vulkan/kernels.c share.
#extension GL_EXT_buffer_reference : require

layout(local_size_x_id = 0) in;
layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint words[]; };
layout(binding = 0) buffer Sums { uint sums[16384]; };
layout(push_constant) uniform Push {
    Words from, to;
    float factor, addend; // unknown to the compiler
    uint rounds;
};

#define TIMES_16(step) \
    step(0) step(1) step(2) step(3) step(4) step(5) step(6) step(7) \
    step(8) step(9) step(10) step(11) step(12) step(13) step(14) step(15)

void keep(float value)
{
    atomicAdd(sums[gl_GlobalInvocationID.x % 16384u], floatBitsToUint(value));
}
