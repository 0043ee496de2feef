#version 450
layout(push_constant) uniform Push { uint amount; };
layout(location = 0) out vec4 colour;

// The first column is discarded, and each pixel of the others gets its own value.
void main()
{
    uint x = uint(gl_FragCoord.x);
    if (x == 0u)
        discard;
    colour = vec4(float(amount * (x + 16u * uint(gl_FragCoord.y))));
}
