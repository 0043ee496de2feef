#include "report/shaders/survey.h"

bool gtally_survey_next(gtally_survey_cursor *cursor)
{
    const gtally_survey *survey = cursor->survey;
    cursor->shader = NULL;
    for (uint32_t i = 0; i < survey->target_count; i++) {
        const gtally_shader *shader =
            gtally_shader_profile_shader(survey->targets[i].profile, cursor->next[i]);
        if (shader && (!cursor->shader || shader->pipeline < cursor->shader->pipeline)) {
            cursor->shader = shader;
            cursor->target = &survey->targets[i];
        }
    }
    if (cursor->shader)
        cursor->next[cursor->target - survey->targets]++;
    return cursor->shader;
}

const char *gtally_isa_table_key(gtally_isa_table table)
{
    static const char *const keys[GTALLY_ISA_TABLE_COUNT] = {
        "categories", "instruction_types", "register_types", "branch_types", "dependency_types"};
    return keys[table];
}
