#version 450
// Holds COUNT vectors across a loop, so the compiler needs about four times as many registers.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { vec4 values[]; };
layout(push_constant) uniform Settings { uint rounds; };
#extension GL_EXT_control_flow_attributes : require
void main() {
    uint id = gl_GlobalInvocationID.x;
    vec4 held[COUNT];
    [[unroll]] for (int i = 0; i < COUNT; i++) held[i] = values[id + 64 * i];
    for (uint round = 0; round < rounds; round++) {
        [[unroll]] for (int i = 0; i < COUNT; i++) held[i] *= held[(i + 1) % COUNT];
    }
    [[unroll]] for (int i = 0; i < COUNT; i++) values[id + 64 * i] = held[i];
}
