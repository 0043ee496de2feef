#version 450
#extension GL_GOOGLE_include_directive : require
#include "costs.glsl"
layout(location = 0) out vec4 colour;

// It turns the order of depths round, which only a test after the shader can see.
void main()
{
    colour = vec4(0.2 + 0.8 * depth);
    gl_FragDepth = 0.75 - gl_FragCoord.z;
}
