#version 450
#extension GL_GOOGLE_include_directive : require
#include "costs.glsl"

layout(location = 0) out vec4 colour;

void main()
{
    colour = vec4(0.2 + trace(churn(uint(gl_FragCoord.x) * 4099u + uint(gl_FragCoord.y), fragment_cost)));
}
