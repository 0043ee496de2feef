#include "report/html/survey.h"

#include "report/html/html.h"

static json_t *describe_survey(struct gtally_page_contents *page, const void *survey)
{
    (void)page;
    return json_pack("{so}", "shaders", gtally_survey_json(survey));
}

gtally_status gtally_report_survey_html(const gtally_survey *survey, gtally_run *run,
                                        const char *name, FILE *out, gtally_error *error)
{
    const gtally_html_params params = {
        .name = name, .describe = describe_survey, .subject = survey};
    return gtally_report_html(run, &params, out, error);
}
