#version 450
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer Input { uint values[4]; } inputs[2];
layout(binding = 2) buffer Output { uint sums[4]; };
layout(binding = 3) uniform Settings { uint bias; };
layout(binding = 4) uniform usampler2DArray picture;

void main()
{
    uint i = gl_LocalInvocationIndex;
    sums[i] = inputs[0].values[i] + inputs[1].values[i] + bias + textureLod(picture, vec3(0.0), 0.0).x;
}
