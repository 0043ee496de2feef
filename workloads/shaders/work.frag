#version 450
#extension GL_GOOGLE_include_directive : require
#include "churn.glsl"

layout(location = 0) out vec4 colour;

// Small whole numbers, which blending adds exactly in any order.
void main()
{
    colour = vec4(float(1u + (churn(uint(gl_FragCoord.x) * 4099u + uint(gl_FragCoord.y)) & 255u)));
}
