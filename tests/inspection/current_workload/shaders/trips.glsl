#version 460
// A shader for each stage. Each invocation adds its loop's trips to a total.
#extension GL_EXT_buffer_reference : require
#if defined(STAGE_task) || defined(STAGE_mesh)
#extension GL_EXT_mesh_shader : require
#elif !defined(STAGE_comp) && !defined(STAGE_vert) && !defined(STAGE_frag)
#extension GL_EXT_ray_tracing : require
#endif

layout(buffer_reference) buffer Total { uint value; };
layout(push_constant) uniform Push {
    Total total;
    uint trips;
#ifdef FULL
    layout(offset = 252) uint last;
#endif
#ifdef STAGE_rgen
    layout(offset = 16) uvec2 scene;
#endif
};

void work()
{
    uint sum = 0u;
    for (uint i = 0u; i < trips; i++) {
        sum += 1u;
    }
#ifdef FULL
    sum += last;
#endif
    atomicAdd(total.value, sum);
}

vec4 corner(uint i) { return vec4(i == 1u ? 3.0 : -1.0, i == 2u ? 3.0 : -1.0, 0.0, 1.0); }

#if defined(STAGE_comp)
layout(local_size_x = 8) in;
void main()
{
    work();
#ifdef TWICE
    work();
#endif
}
#elif defined(STAGE_vert)
#ifdef FEEDBACK
layout(location = 0, xfb_buffer = 0, xfb_offset = 0, xfb_stride = 4) out uint fed;
layout(location = 0) in uint given;
#endif
void main()
{
    work();
    gl_Position = corner(gl_VertexIndex);
#ifdef FEEDBACK
    fed = given + trips;
#endif
}
#elif defined(STAGE_frag)
layout(location = 0) out uint colour;
void main() { work(); colour = trips; }
#elif defined(STAGE_task)
layout(local_size_x = 1) in;
void main() { work(); EmitMeshTasksEXT(1, 1, 1); }
#elif defined(STAGE_mesh)
layout(local_size_x = 1) in;
layout(triangles, max_vertices = 3, max_primitives = 1) out;
void main()
{
    work();
    SetMeshOutputsEXT(3, 1);
    gl_MeshVerticesEXT[0].gl_Position = corner(0u);
    gl_MeshVerticesEXT[1].gl_Position = corner(1u);
    gl_MeshVerticesEXT[2].gl_Position = corner(2u);
    gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
}
#elif defined(STAGE_rgen)
layout(location = 0) rayPayloadEXT uint payload;
layout(location = 1) callableDataEXT uint argument;
void main()
{
    work();
    traceRayEXT(accelerationStructureEXT(scene), 0u, 0xffu, 0u, 0u, 0u, vec3(0.0, 0.0, -2.0), 0.0,
                vec3(0.0, 0.0, 1.0), 9.0, 0);
    executeCallableEXT(0u, 1);
}
#elif defined(STAGE_rint)
void main() { work(); reportIntersectionEXT(1.0, 0u); }
#elif defined(STAGE_rahit)
// The first ray's hit is ignored, and each other ray ends at its own.
void main()
{
    work();
    if (gl_LaunchIDEXT.x == 0u)
        ignoreIntersectionEXT;
    terminateRayEXT;
}
#else
void main() { work(); }
#endif
