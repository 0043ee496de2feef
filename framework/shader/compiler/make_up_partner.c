/* Stand-ins for the stage without which a tessellation or task shader cannot be compiled. Those for
 * tessellation pass each location on as it is, so that the other stage keeps all its work. */
#include "shader/compiler/make_up.h"

#include "spirv/words.h"
#include "util/error.h"

#include <stdlib.h>

#define MODE(name) (1U << SpvExecutionMode##name)

enum { MOST_PATCH_VERTICES = 32, VERSION_1_4 = 0x10400 };

static const char mesh_text[] =
    "OpCapability MeshShadingEXT OpExtension \"SPV_EXT_mesh_shader\" OpMemoryModel Logical GLSL450"
    " OpEntryPoint MeshEXT %main \"main\" OpExecutionMode %main LocalSize 1 1 1"
    " OpExecutionMode %main OutputVertices 1 OpExecutionMode %main OutputPrimitivesEXT 1"
    " OpExecutionMode %main OutputPoints %void = OpTypeVoid %function = OpTypeFunction %void"
    " %uint = OpTypeInt 32 0 %none = OpConstant %uint 0"
    " %main = OpFunction %void None %function %start = OpLabel OpSetMeshOutputsEXT %none %none"
    " OpReturn OpFunctionEnd";

typedef struct partner {
    bool is_control;
    const shader_stage *lone;
    const location_slot *slots;
    uint32_t patch_vertices;
} partner;

/* The two stages must have one mode of each kind between them. */
static void write_modes(FILE *out, const partner *self)
{
    const uint32_t modes = self->lone->modes;
    if (!(modes & (MODE(Triangles) | MODE(Quads) | MODE(Isolines))))
        fprintf(out, "OpExecutionMode %%main %s\n",
                self->patch_vertices == 3 || self->patch_vertices == 10 ? "Triangles" : "Quads");
    if (!(modes & (MODE(SpacingEqual) | MODE(SpacingFractionalEven) | MODE(SpacingFractionalOdd))))
        fputs("OpExecutionMode %main SpacingEqual\n", out);
    if (!(modes & (MODE(VertexOrderCw) | MODE(VertexOrderCcw))))
        fputs("OpExecutionMode %main VertexOrderCcw\n", out);
    if (self->is_control)
        fprintf(out, "OpExecutionMode %%main OutputVertices %u\n", self->patch_vertices);
}

static bool reads_vertices(const partner *self, const location_slot *slot)
{
    return self->is_control || !slot->is_per_patch;
}

static bool writes_vertices(const partner *self, const location_slot *slot)
{
    return self->is_control && !slot->is_per_patch;
}

static void write_head(FILE *out, const partner *self)
{
    fprintf(out,
            "OpCapability Tessellation OpMemoryModel Logical GLSL450 OpEntryPoint %s %%main "
            "\"main\" %%id %%in_position %%out_position%s",
            self->is_control ? "TessellationControl" : "TessellationEvaluation",
            self->is_control ? " %outer %inner" : "");
    EACH_SLOT(self->slots, i)
    fprintf(out, " %%in%1$u %%out%1$u", i);
    fputc('\n', out);
    write_modes(out, self);
    fputs("OpDecorate %in_position BuiltIn Position OpDecorate %out_position BuiltIn Position\n",
          out);
    fputs(self->is_control ? "OpDecorate %id BuiltIn InvocationId"
                             " OpDecorate %outer BuiltIn TessLevelOuter OpDecorate %outer Patch"
                             " OpDecorate %inner BuiltIn TessLevelInner OpDecorate %inner Patch\n"
                           : "OpDecorate %id BuiltIn PrimitiveId\n",
          out);
    EACH_SLOT(self->slots, i)
    {
        fprintf(out, "OpDecorate %%in%1$u Location %1$u OpDecorate %%out%1$u Location %1$u\n", i);
        if (self->slots[i].is_per_patch)
            fprintf(out, "OpDecorate %%%s%u Patch\n", self->is_control ? "out" : "in", i);
    }
}

static void write_types(FILE *out, const partner *self)
{
    fprintf(out,
            "%%void = OpTypeVoid %%function = OpTypeFunction %%void %%float = OpTypeFloat 32"
            " %%int = OpTypeInt 32 1 %%uint = OpTypeInt 32 0 %%vec = OpTypeVector %%float 4"
            " %%ivec = OpTypeVector %%int 4 %%uvec = OpTypeVector %%uint 4"
            " %%zero = OpConstant %%int 0 %%two = OpConstant %%int 2 %%four = OpConstant %%int 4"
            " %%most = OpConstant %%int %u %%count = OpConstant %%int %u"
            " %%two_floats = OpTypeArray %%float %%two %%four_floats = OpTypeArray %%float %%four"
            " %%inner_out = OpTypePointer Output %%two_floats"
            " %%outer_out = OpTypePointer Output %%four_floats"
            " %%int_in = OpTypePointer Input %%int\n",
            MOST_PATCH_VERTICES, self->patch_vertices);
    for (number_kind kind = FLOAT_NUMBER; kind <= UINT_NUMBER; kind++)
        fprintf(out,
                "%1$s_in = OpTypePointer Input %1$s %1$s_out = OpTypePointer Output %1$s"
                " %1$s_most = OpTypeArray %1$s %%most %1$s_count = OpTypeArray %1$s %%count"
                " %1$ss_in = OpTypePointer Input %1$s_most"
                " %1$ss_out = OpTypePointer Output %1$s_count\n",
                vector_types[kind]);
    fputs("%id = OpVariable %int_in Input\n", out);
    if (self->is_control)
        fputs("%outer = OpVariable %outer_out Output %inner = OpVariable %inner_out Output\n", out);
}

typedef void (*slot_writer)(FILE *out, const partner *self, const location_slot *slot,
                            const char *name);

static void write_variables(FILE *out, const partner *self, const location_slot *slot,
                            const char *name)
{
    fprintf(out,
            "%%in%1$s = OpVariable %2$s%3$s_in Input %%out%1$s = OpVariable %2$s%4$s_out Output\n",
            name, vector_types[slot->kind], reads_vertices(self, slot) ? "s" : "",
            writes_vertices(self, slot) ? "s" : "");
}

static void write_copy(FILE *out, const partner *self, const location_slot *slot, const char *name)
{
    const char *type = vector_types[slot->kind];
    const char *from = !reads_vertices(self, slot) ? "" : slot->is_per_patch ? "%zero" : "%vertex";
    fprintf(out,
            "%%from%1$s = OpAccessChain %2$s_in %%in%1$s %3$s %%value%1$s = OpLoad %2$s %%from%1$s"
            " %%to%1$s = OpAccessChain %2$s_out %%out%1$s %4$s OpStore %%to%1$s %%value%1$s\n",
            name, type, from, writes_vertices(self, slot) ? "%number" : "");
}

static void write_each_slot(FILE *out, const partner *self, slot_writer write_slot)
{
    write_slot(out, self, &(location_slot){.kind = FLOAT_NUMBER}, "_position");
    EACH_SLOT(self->slots, i)
    {
        char name[16];
        snprintf(name, sizeof name, "%u", i);
        write_slot(out, self, &self->slots[i], name);
    }
}

static void write_module(FILE *out, const partner *self)
{
    write_head(out, self);
    write_types(out, self);
    write_each_slot(out, self, write_variables);
    fputs("%main = OpFunction %void None %function %start = OpLabel %number = OpLoad %int %id"
          " %vertex = OpSMod %int %number %count\n",
          out);
    write_each_slot(out, self, write_copy);
    if (self->is_control)
        fputs("%level = OpCompositeExtract %float %value_position 0"
              " %outers = OpCompositeConstruct %four_floats %level %level %level %level"
              " %inners = OpCompositeConstruct %two_floats %level %level"
              " OpStore %outer %outers OpStore %inner %inners\n",
              out);
    fputs("OpReturn OpFunctionEnd\n", out);
}

static gtally_part make_up_tessellation(const shader_stage *lone, shader_stage *made)
{
    const bool is_control = made->info->stage == VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;
    const uint32_t corners = lone->modes & MODE(Triangles) ? 3 : 4;
    const partner self = {is_control, lone, is_control ? lone->inputs : lone->outputs,
                          lone->output_vertices ? lone->output_vertices : corners};
    made->output_vertices = self.patch_vertices;
    EACH_SLOT(self.slots, i)
    made->inputs[i] = made->outputs[i] =
        (location_slot){.kind = self.slots[i].kind, .components = 0xf};
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return (gtally_part){0};
    write_module(out, &self);
    const gtally_part code = fclose(out) == 0 ? module_assemble(text, length) : (gtally_part){0};
    free(text);
    return code;
}

gtally_status module_make_up_partner(VkShaderStageFlagBits kind, const shader_stage *lone,
                                     shader_stage *made, gtally_error *error)
{
    const bool is_mesh = kind == VK_SHADER_STAGE_MESH_BIT_EXT;
    *made = (shader_stage){.info = gtally_stage_of(kind), .entry = "main", .made_up = true};
    made->code = is_mesh ? module_assemble(mesh_text, sizeof mesh_text - 1)
                         : make_up_tessellation(lone, made);
    if (!made->code.bytes)
        return GTALLY_FAIL_MEMORY(error);
    if (is_mesh)
        ((uint32_t *)made->code.bytes)[GTALLY_SPIRV_VERSION] = VERSION_1_4;
    return GTALLY_OK;
}
