#version 450
layout(binding = 1) uniform sampler2D picture;
layout(location = 0) in vec4 tint;
layout(location = 0) out vec4 colour;
void main() { colour = tint * texture(picture, gl_FragCoord.xy); }
