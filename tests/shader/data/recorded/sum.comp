#version 450
// Robust access keeps these loads apart, and a dynamic buffer is reached another way.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Values { float values[]; };
layout(binding = 1) uniform sampler2D picture;
void main()
{
    uint i = floatBitsToUint(values[gl_GlobalInvocationID.x]);
    values[i] = textureLod(picture, vec2(values[i + 1], values[i + 2]), values[i + 3]).x;
}
