#version 450
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) uniform Settings { uint scale; };
layout(set = 0, binding = 1) buffer Input { uint given; };
layout(set = 0, binding = 2) buffer Output { uint result; };
layout(set = 0, binding = 3) buffer Idle { uint idle; };
layout(set = 0, binding = 4) uniform sampler2DArray picture;
layout(set = 0, binding = 5, rgba8) uniform image2DArray canvas;
layout(set = 0, binding = 6) buffer Row { uint cell; } rows[2];
layout(set = 1, binding = 0) buffer First { uint first; };
layout(set = 1, binding = 1) buffer Second { uint second; };

void main()
{
    result = given * scale + rows[0].cell + rows[1].cell + second;
    atomicAdd(first, 1u);
    imageStore(canvas, ivec3(0), texelFetch(picture, ivec3(0), 0));
}
