layout(constant_id = 0) const uint variant = 0;
layout(push_constant) uniform Push { uint cost; };

// Each round needs the one before, and has no closed form for a compiler to find.
uint churn(uint value)
{
    value += variant + 1u;
    for (uint i = 0u; i < cost; i++)
        value = (value ^ (value >> 15)) * 2654435761u + i;
    return value;
}
