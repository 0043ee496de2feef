#include "shader/lines.h"

#include "shader/stages.h"
#include "spirv/words.h"

/* A shader that does nothing lacks a probe's sign with any driver. */
enum { EMPTY_LISTING_BYTES = 1024 };

static bool has_lines(gtally_part module)
{
    static const char debug_set[] = "NonSemantic.Shader.DebugInfo";
    const uint32_t *words = module.bytes;
    const size_t count = module.length / sizeof *words;
    for (size_t at = GTALLY_SPIRV_HEADER_WORDS; at < count && gtally_word_count(&words[at]);
         at += gtally_word_count(&words[at])) {
        if (gtally_opcode(&words[at]) == SpvOpLine)
            return true;
    }
    return memmem(module.bytes, module.length, debug_set, strlen(debug_set));
}

static const char *text_of(const gtally_line_probe *probe, const gtally_compiler_message *reply,
                           uint32_t executable)
{
    return reply->parts[probe->representation ? 2 * executable + 1 : reply->part_count - 1].bytes;
}

static bool has_sign(const gtally_line_probe *probe, const gtally_compiler_message *reply)
{
    for (uint32_t i = 0; i < reply->part_count / 2; i++) {
        if (strstr(text_of(probe, reply, i), probe->sign))
            return true;
    }
    return false;
}

void gtally_probe_lines(const gtally_shader_profile *profile, gtally_shader_job *job,
                        gtally_compiler_message *request, const gtally_compiler_message *reply,
                        gtally_probe_replies *probes)
{
    bool is_useful = false;
    for (uint32_t i = 0; profile->lines && !job->lacks_lines && i + 1 < request->part_count; i++)
        is_useful |= has_lines(request->parts[i]);
    const gtally_line_probe *probe = NULL;
    uint32_t i = 0;
    for (; is_useful && i < GTALLY_MAX_LINE_PROBES &&
           (probe = profile->lines->probe(profile->backend.handle, i));
         i++) {
        gtally_compiler *compiler = &job->probes[i];
        compiler->route = job->compiler.route;
        compiler->adapter = job->compiler.adapter;
        compiler->timeout_ms = job->compiler.timeout_ms;
        compiler->environment = probe->environment;
        gtally_compiler_message *answer = &probes->replies[i];
        gtally_error ignored;
        is_useful =
            json_object_set_new(request->json, "prints", json_boolean(!probe->representation)) ==
                0 &&
            json_object_set_new(request->json, "representation",
                                json_string(probe->representation
                                                ? probe->representation
                                                : profile->info.isa->representation)) == 0 &&
            gtally_compiler_ask(compiler, request, answer, &ignored) == GTALLY_OK &&
            answer->part_count == reply->part_count + !probe->representation;
        job->compile_ns += json_integer_value(json_object_get(answer->json, "compile_ns"));
        if (is_useful && !has_sign(probe, answer)) {
            job->lacks_lines = reply->parts[1].length > EMPTY_LISTING_BYTES;
            is_useful = false;
        }
    }
    probes->count = is_useful ? i : 0;
}

void gtally_probe_replies_release(gtally_probe_replies *probes)
{
    for (uint32_t i = 0; i < GTALLY_MAX_LINE_PROBES; i++)
        gtally_compiler_message_release(&probes->replies[i]);
}

/* Passes on only the sources. */
typedef struct source_sink {
    gtally_listing_sink sink;
    gtally_listing_sink *listing;
} source_sink;

static void skip_block(gtally_listing_sink *sink, uint32_t id, const char *name,
                       const char *function)
{
    (void)sink, (void)id, (void)name, (void)function;
}

static void skip_instruction(gtally_listing_sink *sink,
                             const gtally_decoded_instruction *instruction)
{
    (void)sink, (void)instruction;
}

static void skip_branch(gtally_listing_sink *sink, uint32_t block_id, uint32_t branch_type)
{
    (void)sink, (void)block_id, (void)branch_type;
}

static void skip_name(gtally_listing_sink *sink, uint32_t type, uint32_t ordinal, const char *name,
                      uint32_t name_length)
{
    (void)sink, (void)type, (void)ordinal, (void)name, (void)name_length;
}

static void pass_source(gtally_listing_sink *sink, const char *file, const char *text)
{
    gtally_listing_sink *listing = ((source_sink *)sink)->listing;
    listing->source(listing, file, text);
}

static void add_sources(const gtally_backend *lister, const gtally_pipeline_stage *stage,
                        gtally_listing_sink *listing)
{
    source_sink sink = {
        {sizeof sink.sink, skip_block, skip_instruction, skip_branch, pass_source, skip_name},
        listing};
    const gtally_shader_code code = {
        sizeof code,  stage->stage,       stage->entry ? stage->entry : "main",
        stage->spirv, stage->spirv_bytes, NULL,
        GTALLY_NONE};
    gtally_shader_usage usage;
    gtally_shader_usage_init(&usage);
    gtally_error ignored;
    lister->calls->decode(lister->handle, &code, &sink.sink, &usage, &ignored);
}

gtally_status gtally_decode_with_lines(const gtally_shader_profile *profile,
                                       const gtally_pipeline *pipeline,
                                       const gtally_probe_replies *probes, uint32_t executable,
                                       const gtally_shader_code *code, gtally_listing_sink *sink,
                                       gtally_shader_usage *usage, gtally_error *error)
{
    const char *texts[GTALLY_MAX_LINE_PROBES];
    for (uint32_t i = 0; i < probes->count; i++)
        texts[i] = text_of(profile->lines->probe(profile->backend.handle, i), &probes->replies[i],
                           executable);
    /* A driver inlines other stages in a small ray-tracing pipeline. */
    const bool may_inline = code->stages & GTALLY_RAY_STAGES && executable == 0;
    for (uint32_t i = 0; i < pipeline->stage_count; i++) {
        const gtally_pipeline_stage *stage = &pipeline->stages[i];
        if (may_inline || stage->spirv == code->spirv ||
            stage->stage & code->stages & ~GTALLY_RAY_STAGES)
            add_sources(&profile->lister, stage, sink);
    }
    return profile->lines->decode(profile->backend.handle, code, texts, sink, usage, error);
}
