#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float values[]; };
shared float tile[64];
float twice(float x) { return 2 * x; }
void main() {
    float sum = values[gl_GlobalInvocationID.x];
    for (int i = 0; i < int(values[0]); i++)
        sum += sin(sum);
    tile[gl_LocalInvocationIndex] = twice(sum);
    barrier();
    values[gl_GlobalInvocationID.x] = tile[63 - gl_LocalInvocationIndex];
}
