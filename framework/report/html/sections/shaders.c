/* The shaders of a page: a survey that the caller made, or else those that the run keeps. Their
 * figures are in the manifest, and the code of each is an attachment. */
#include "print/printer.h"
#include "report/html/attachments.h"
#include "report/html/contents.h"
#include "report/html/shader_code.h"
#include "report/shaders/survey.h"
#include "shader/recorded.h"
#include "util/error.h"

#include <gputally/context.h>

/* This bounds the time and memory that a page takes, and its size. */
enum { MOST_SPIRV_BYTES = 16 << 20 };

typedef struct run_survey {
    gtally_recorded_pipelines recorded;
    gtally_context *context;
    gtally_survey survey;
} run_survey;

static bool attach_code(gtally_page_attachments *attachments, const gtally_shader_profile *profile,
                        bool keeps_private, json_t *shaders)
{
    const gtally_isa *isa = gtally_shader_profile_describe(profile)->isa;
    const gtally_shader *shader;
    for (uint32_t i = 0; (shader = gtally_shader_profile_shader(profile, i)); i++) {
        if (shader->problem)
            continue;
        json_t *code = gtally_page_shader_code(isa, shader, keeps_private);
        if (json_object_set_new(json_array_get(shaders, i), "code",
                                gtally_page_attach(attachments, code)) != 0)
            return false;
    }
    return true;
}

static json_t *describe_targets(gtally_page_contents *page, gtally_survey survey,
                                bool keeps_private)
{
    survey.omits_code = true;
    json_t *targets = gtally_survey_json(&survey);
    gtally_page_attachments attachments = {.out = page->out};
    bool attached = true;
    for (uint32_t i = 0; attached && targets && i < survey.target_count; i++)
        attached = attach_code(&attachments, survey.targets[i].profile, keeps_private,
                               json_object_get(json_array_get(targets, i), "shaders"));
    gtally_page_attachments_release(&attachments);
    if (attached)
        return targets;
    json_decref(targets);
    return NULL;
}

static gtally_status add_survey(gtally_page_contents *page, const gtally_survey *survey,
                                bool keeps_private, const char *absence, gtally_error *error)
{
    return gtally_page_set(page, "shaders",
                           json_pack("{sb so so}", "areSubject", page->params->survey != NULL,
                                     "targets", describe_targets(page, *survey, keeps_private),
                                     "absence", gtally_json_text(absence)),
                           error);
}

/* They are ranked: this counts the costliest of those that ran, and at least one. */
static uint32_t count_worth_listing(const gtally_recorded_pipelines *recorded, bool *is_cut)
{
    uint64_t bytes = 0;
    uint32_t count = 0;
    for (; count < recorded->count && (!recorded->costs || recorded->costs[count].events);
         count++) {
        const gtally_pipeline *pipeline = &recorded->pipelines[count];
        for (uint32_t i = 0; i < pipeline->stage_count; i++)
            bytes += pipeline->stages[i].spirv_bytes;
        *is_cut = count && bytes > MOST_SPIRV_BYTES;
        if (*is_cut)
            break;
    }
    return count;
}

static gtally_status survey_run(run_survey *made, uint32_t count, gtally_error *error)
{
    gtally_survey_target *target = made->survey.targets;
    const gtally_adapter_info *recorded_on = made->recorded.adapter;
    target->name = recorded_on ? recorded_on->name : "vulkan";
    made->survey.costs = made->recorded.costs;
    gtally_status status = gtally_context_create(NULL, &made->context, error);
    if (status == GTALLY_OK)
        status = gtally_shader_profile_create_recorded(made->context, recorded_on, NULL,
                                                       &target->profile, error);
    if (status == GTALLY_OK)
        status = gtally_shader_profile_add(target->profile, made->recorded.pipelines, count, error);
    made->survey.target_count = status == GTALLY_OK;
    return status;
}

/* Shaders that cannot be listed do not cost the page its other views. It tells why. */
static gtally_status add_from_run(gtally_page_contents *page, gtally_error *error)
{
    run_survey made = {.survey.entries = GTALLY_ENTRIES_USED};
    gtally_error absence;
    bool is_cut = false;
    gtally_status status = gtally_load_recorded_pipelines(page->run, &made.recorded, &absence);
    if (status == GTALLY_ERROR_NOT_FOUND)
        gtally_error_format(
            &absence, "This run holds no shaders. 'gputally record' keeps a Vulkan program's, "
                      "unless it is given --no-shaders.");
    if (status == GTALLY_OK)
        status = survey_run(&made, count_worth_listing(&made.recorded, &is_cut), &absence);
    if (status == GTALLY_OK)
        gtally_error_format(&absence, "%s",
                            is_cut ? "This page has the shaders of the costliest pipelines only. "
                                     "'gputally shader --pipeline NAME RUN' shows any other's."
                                   : "The run holds no shaders for this work.");
    /* A run of the first release holds source text that nobody asked to share. */
    status = status == GTALLY_ERROR_MEMORY
                 ? GTALLY_FAIL_MEMORY(error)
                 : add_survey(page, &made.survey, gtally_run_describe(page->run)->keeps_private,
                              absence.message, error);
    gtally_shader_profile_destroy(made.survey.targets->profile);
    gtally_context_destroy(made.context);
    gtally_arena_release(&made.recorded.arena);
    return status;
}

gtally_status gtally_page_add_shaders(gtally_page_contents *page, gtally_error *error)
{
    if (page->params->survey)
        return add_survey(page, page->params->survey, true,
                          "This page has the shaders of only some pipelines. 'gputally shader' "
                          "takes all that the run holds, unless it is given --top or --pipeline.",
                          error);
    return page->run ? add_from_run(page, error) : GTALLY_OK;
}
