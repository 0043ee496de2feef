#version 450
#extension GL_GOOGLE_include_directive : require
#include "costs.glsl"

layout(binding = 0) uniform sampler2D noise;
layout(location = 0) out vec4 colour;

// Reads all over a texture that no cache holds, and each place depends on the last texel. Its red
// is the same throughout a level.
void main()
{
    uint value = churn(uint(gl_FragCoord.x) * 4099u + uint(gl_FragCoord.y), 2u);
    vec4 texel = vec4(0.0);
    for (uint i = 0u; i < fragment_cost; i++) {
        texel = textureLod(noise, unpackUnorm2x16(value), 0.0);
        value = (value ^ (value >> 15)) * 2654435761u + floatBitsToUint(texel.g);
    }
    colour = vec4(texel.r + trace(value));
}
