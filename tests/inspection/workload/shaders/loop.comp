#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Values { uint values[64]; };
layout(push_constant) uniform Push { uint trips; };

void main()
{
    uint id = gl_GlobalInvocationID.x;
    uint sum = 0u;
    for (uint i = 0u; i < trips; i++) {
        sum += id + i;
    }
    if (id % 4u == 0u) {
        sum += 1000u;
    }
    values[id] += sum;
}
