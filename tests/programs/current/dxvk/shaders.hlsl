// A triangle over the whole target, coloured by position, and a dispatch that marks its first row.

float4 vs(uint vertex : SV_VertexID) : SV_Position {
    return float4((vertex >> 1) * 4.0 - 1, (vertex & 1) * 4.0 - 1, 0, 1);
}

float4 ps(float4 position : SV_Position) : SV_Target {
    return float4(position.xy / 64, 0, 1);
}

RWTexture2D<unorm float4> target : register(u0);

[numthreads(8, 1, 1)] void cs(uint3 thread : SV_DispatchThreadID) {
    target[thread.xy] = float4(1, 0, 1, 1);
}
