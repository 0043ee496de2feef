#include "report/html/survey.h"

#include "report/html/html.h"

gtally_status gtally_report_survey_html(const gtally_survey *survey, gtally_run *run,
                                        const char *name, FILE *out, gtally_error *error)
{
    return gtally_report_html(run, &(gtally_html_params){.name = name, .survey = survey}, out,
                              error);
}
