#version 450
#extension GL_GOOGLE_include_directive : require
#include "kernel.glsl"

// Eight chains hide the latency. The running value is a factor and not the addend, as AMD's GPUs
// can pair two of the other kind in one instruction.
#define STEP(i) \
    a = fma(a, vec4(factor), vec4(addend)); \
    b = fma(b, vec4(factor), vec4(addend));

void main()
{
    precise vec4 a = float(gl_GlobalInvocationID.x) + vec4(0, 1, 2, 3), b = a + 4;
    for (uint i = 0u; i < rounds; i++) {
        TIMES_16(STEP)
    }
    keep(dot(a, b));
}
