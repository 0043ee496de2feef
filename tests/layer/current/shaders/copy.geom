#version 460

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

// Passes each triangle on if EMITS or SPECIALIZED is true, unless EMPTY is defined.
#ifdef SPECIALIZED
layout(constant_id = 0) const bool emits = SPECIALIZED;
#else
const bool emits = EMITS;
#endif

void main()
{
    for (int i = 0; i < 3; i++) {
#ifndef EMPTY
        if (emits) {
            gl_Position = gl_in[i].gl_Position;
            EmitVertex();
        }
#endif
    }
}
