#version 450
#extension GL_GOOGLE_include_directive : require
#include "churn.glsl"

layout(local_size_x = 64) in;
layout(binding = 0) buffer Sums { uint sums[16384]; };

void main()
{
    atomicAdd(sums[gl_GlobalInvocationID.x % 16384u], churn(gl_GlobalInvocationID.x));
}
