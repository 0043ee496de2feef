layout(push_constant) uniform Push { uint vertex_cost; uint fragment_cost; float depth; uint stray_share; };

// Each round needs the one before, and has no closed form for a compiler to find.
uint churn(uint value, uint rounds)
{
    for (uint i = 0u; i < rounds; i++)
        value = (value ^ (value >> 15)) * 2654435761u + i;
    return value;
}

// 0 for all that an 8-bit target shows, though no compiler can tell.
float trace(uint value)
{
    return float(value & 1u) * 1e-6;
}
