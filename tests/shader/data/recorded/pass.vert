#version 450
// Linking finds that `tint` is constant, and that nothing reads `spare`.
layout(location = 0) in vec4 position;
layout(location = 0) out vec4 tint;
layout(location = 1) out vec4 spare;
void main()
{
    gl_Position = position;
    tint = vec4(0.25);
    spare = sin(position);
}
