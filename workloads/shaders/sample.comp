#version 450
#extension GL_GOOGLE_include_directive : require
#include "kernel.glsl"

layout(binding = 1) uniform sampler2D picture;

void main()
{
    float sum = 0;
    for (uint i = 0u; i < rounds; i++)
        sum += textureLod(picture, vec2(gl_LocalInvocationID.x, i) / 64, 0).r;
    keep(sum);
}
