#version 450
#extension GL_GOOGLE_include_directive : require
#include "costs.glsl"

// Each triangle covers the viewport. With a vertex cost it is too small to cover any sample. With a
// `stray_share` it fits inside the viewport, and that many in four lie outside it.
void main()
{
    uint corner = uint(gl_VertexIndex) % 3u;
    vec2 place = vec2(corner == 1u ? 3.0 : -1.0, corner == 2u ? 3.0 : -1.0);
    if (vertex_cost > 0u)
        place = place * 1e-4 + trace(churn(uint(gl_VertexIndex), vertex_cost));
    if (stray_share > 0u)
        place = place * 0.25 - 0.25;
    if (uint(gl_VertexIndex) / 3u % 4u < stray_share)
        place += 8.0;
    gl_Position = vec4(place, depth, 1.0);
}
