#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_buffer_reference_uvec2 : require
#include "kernel.glsl"

// A group's threads take neighbouring words, so that no compiler can merge a thread's accesses.
#define LOAD(i) const uint word##i = source.words[i * gl_WorkGroupSize.x];
#define STORE(i) target.words[i * gl_WorkGroupSize.x] = word##i;

Words moved(Words start, uint bytes)
{
    uint carry;
    const uint low = uaddCarry(uvec2(start).x, bytes, carry);
    return Words(uvec2(low, uvec2(start).y + carry));
}

void main()
{
    const uint stride = 16u * gl_WorkGroupSize.x;
    for (uint i = 0u; i < rounds; i++) {
        const uint first = (gl_WorkGroupID.x * rounds + i) * stride + gl_LocalInvocationID.x;
        Words source = moved(from, 4u * first), target = moved(to, 4u * first);
        TIMES_16(LOAD)
        TIMES_16(STORE)
    }
}
