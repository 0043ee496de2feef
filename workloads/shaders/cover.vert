#version 450

// Any three vertices in a row make a triangle that covers the viewport.
void main()
{
    int corner = gl_VertexIndex % 3;
    gl_Position = vec4(corner == 1 ? 3.0 : -1.0, corner == 2 ? 3.0 : -1.0, 0.0, 1.0);
}
