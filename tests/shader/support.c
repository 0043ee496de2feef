#include "shader/support.h"

#include <stdlib.h>

gtally_shader_profile *open_profile(const char *target)
{
    static gtally_context *context;
    gtally_adapter *adapter = NULL;
    gtally_shader_profile *profile = NULL;
    gtally_error error;
    ck_assert_msg((context || gtally_context_create(NULL, &context, &error) == GTALLY_OK) &&
                      gtally_adapter_open_target(context, target, &adapter, &error) == GTALLY_OK &&
                      gtally_shader_profile_create(adapter, NULL, &profile, &error) == GTALLY_OK,
                  "%s", error.message);
    return profile;
}

void use_new_mesa(void)
{
    const char *folder = getenv("GTALLY_TEST_NEW_MESA");
    ck_assert_ptr_nonnull(folder);
    setenv("GPUTALLY_MESA", folder, 1);
}

json_t *shader_document(const char *arguments)
{
    return test_parse_json(test_run_ok("gputally shader %s --format json", arguments).out);
}

char *shader_names(const char *arguments)
{
    char *text = NULL;
    size_t length = 0, index = 0;
    FILE *out = open_memstream(&text, &length);
    json_t *document = test_parse_json(
        test_run_ok("gputally shader --target vulkan %s --format json", arguments).out);
    json_t *shader = NULL;
    json_array_foreach (json_at(document, "shaders"), index, shader)
        fprintf(out, "%s (%s)\n", text_at(shader, "name"), text_at(shader, "stage"));
    fclose(out);
    return text;
}

json_t *json_at(json_t *json, const char *path)
{
    for (const char *step = path; *step;) {
        const size_t length = strcspn(step, "/");
        json = json_is_array(json) ? json_array_get(json, strtoul(step, NULL, 10))
                                   : json_object_getn(json, step, length);
        ck_assert_msg(json, "there is no %s", path);
        step += length + (step[length] == '/');
    }
    return json;
}

size_t index_of_instruction(json_t *shader, const char *part)
{
    const json_t *instructions = json_at(shader, "instructions");
    size_t index = 0;
    while (index < json_array_size(instructions) &&
           !strstr(text_at(json_array_get(instructions, index), "text"), part))
        index++;
    ck_assert_msg(index < json_array_size(instructions), "no instruction has \"%s\"", part);
    return index;
}

json_t *instruction_with(json_t *shader, const char *part)
{
    return json_array_get(json_at(shader, "instructions"), index_of_instruction(shader, part));
}
