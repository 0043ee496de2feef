#version 450

// The kernels of gpu-work. `kernel` follows enum kernel in kernels.h.
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint kernel = 0;

layout(binding = 0) buffer Source { uvec4 source[]; };
layout(binding = 1) buffer Target { uvec4 target[]; };
layout(push_constant) uniform Job { uint rounds; uint mask; };

shared uint tile[kernel == 4 ? 4864 : 1];

void main()
{
    const uint i = gl_GlobalInvocationID.x;
    if (kernel == 0) {
        // A full-period generator, so the links visit every element in a scattered order.
        source[i] = uvec4((i * 1664525u + 1013904223u) & mask, i, i, i);
    } else if (kernel == 1) {
        target[i] = source[i];
    } else if (kernel == 2) {
        vec4 x = vec4(i, i + 1u, i + 2u, i + 3u) * 1e-9;
        for (uint n = 0; n < rounds; n++) {
            x = x * x + 0.125;
            x = x * x + 0.125;
            x = x * x + 0.125;
            x = x * x + 0.125;
        }
        if (x.x + x.y + x.z + x.w < 0.0)
            target[0] = floatBitsToUint(x);
    } else if (kernel == 4) {
        // Its 19 KiB of shared memory limit how many groups are resident.
        for (uint n = gl_LocalInvocationIndex; n < tile.length(); n += gl_WorkGroupSize.x)
            tile[n] = (n * 7u + i) % tile.length();
        barrier();
        uint at = gl_LocalInvocationIndex;
        for (uint n = 0; n < rounds; n++)
            at = tile[at];
        barrier();
        target[i].x = at;
    } else {
        uint at = (i * 2654435761u) & mask;
        for (uint n = 0; n < rounds; n++)
            at = source[at].x;
        target[i].x = at;
    }
}
