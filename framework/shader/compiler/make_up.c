/* Stand-ins for a pipeline's missing stages. A compiler removes outputs that nothing reads and
 * folds inputs that are constant, so these pass on values that it can know nothing about. */
#include "shader/compiler/make_up.h"

#include "util/error.h"

#include <stdlib.h>
#include <string.h>

static void write_declarations(FILE *out, bool vertex, const location_slot *slots)
{
    fprintf(out,
            "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint %s %%main \"main\" "
            "%%built_in %%result",
            vertex ? "Vertex" : "Fragment");
    EACH_SLOT(slots, i)
    fprintf(out, vertex ? " %%in%1$u %%out%1$u" : " %%in%1$u", i);
    fputs(vertex ? " OpDecorate %built_in BuiltIn VertexIndex OpDecorate %result BuiltIn Position\n"
                 : " OpExecutionMode %main OriginUpperLeft OpDecorate %built_in BuiltIn FragCoord"
                   " OpDecorate %result Location 0\n",
          out);
    unsigned attribute = 0;
    EACH_SLOT(slots, i)
    {
        fprintf(out, "OpDecorate %%in%u Location %u\n", i, vertex ? attribute++ : i);
        if (vertex)
            fprintf(out, "OpDecorate %%out%1$u Location %1$u\n", i);
        else if (slots[i].kind != FLOAT_NUMBER || slots[i].is_64_bit)
            fprintf(out, "OpDecorate %%in%u Flat\n", i);
    }
    fputs("%void = OpTypeVoid %function = OpTypeFunction %void %float = OpTypeFloat 32"
          " %int = OpTypeInt 32 1 %uint = OpTypeInt 32 0 %vec = OpTypeVector %float 4"
          " %ivec = OpTypeVector %int 4 %uvec = OpTypeVector %uint 4"
          " %int_in = OpTypePointer Input %int\n",
          out);
    for (number_kind kind = FLOAT_NUMBER; kind <= UINT_NUMBER; kind++)
        fprintf(out, "%1$s_in = OpTypePointer Input %1$s %1$s_out = OpTypePointer Output %1$s\n",
                vector_types[kind]);
    fprintf(out, "%%built_in = OpVariable %s Input %%result = OpVariable %%vec_out Output\n",
            vertex ? "%int_in" : "%vec_in");
    EACH_SLOT(slots, i)
    {
        fprintf(out, "%%in%u = OpVariable %s_in Input\n", i, vector_types[slots[i].kind]);
        if (vertex)
            fprintf(out, "%%out%u = OpVariable %s_out Output\n", i, vector_types[slots[i].kind]);
    }
}

static void write_main(FILE *out, bool vertex, const location_slot *slots)
{
    fputs("%main = OpFunction %void None %function %start = OpLabel\n", out);
    fputs(vertex ? "%index = OpLoad %int %built_in %x = OpConvertSToF %float %index"
                   " %sum0 = OpCompositeConstruct %vec %x %x %x %x\n"
                 : "%sum0 = OpLoad %vec %built_in\n",
          out);
    unsigned sums = 0;
    EACH_SLOT(slots, i)
    {
        fprintf(out, "%%value%1$u = OpLoad %2$s %%in%1$u\n", i, vector_types[slots[i].kind]);
        if (vertex) {
            fprintf(out, "OpStore %%out%1$u %%value%1$u\n", i);
            continue;
        }
        fprintf(out,
                "%%term%1$u = %2$s %%vec %%value%1$u %%more%1$u = OpFAdd %%vec %%sum%3$u %%term%1$u"
                " %%sum%4$u = OpFMul %%vec %%more%1$u %%sum0\n",
                i, slots[i].kind == FLOAT_NUMBER ? "OpCopyObject" : "OpBitcast", sums, sums + 1);
        sums++;
    }
    fprintf(out, "OpStore %%result %%sum%u OpReturn OpFunctionEnd\n", sums);
}

gtally_status module_make_up(VkShaderStageFlagBits kind, const shader_stage *neighbour,
                             shader_stage *made, gtally_error *error)
{
    const bool vertex = kind == VK_SHADER_STAGE_VERTEX_BIT;
    const location_slot *slots = vertex ? neighbour->inputs : neighbour->outputs;
    *made = (shader_stage){.info = gtally_stage_of(kind), .entry = "main", .made_up = true};
    unsigned attribute = 0;
    EACH_SLOT(slots, i)
    made->inputs[vertex ? attribute++ : i] =
        (location_slot){.kind = slots[i].kind, .components = 0xf};
    made->outputs[0] = (location_slot){.kind = FLOAT_NUMBER, .components = 0xf};

    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return GTALLY_FAIL_MEMORY(error);
    write_declarations(out, vertex, slots);
    write_main(out, vertex, slots);
    if (fclose(out) == 0)
        made->code = module_assemble(text, length);
    free(text);
    return made->code.bytes ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}
