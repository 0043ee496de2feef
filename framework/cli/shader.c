#include "cli/commands.h"
#include "cli/common/files.h"
#include "cli/common/host.h"
#include "cli/common/messages.h"
#include "cli/shader_constants.h"
#include "cli/shader_output.h"
#include "records/executables.h"
#include "records/format.h"
#include "run/recorded_pipelines.h"
#include "shader/input/paths.h"
#include "shader/recorded.h"
#include "util/error.h"
#include "util/paths.h"
#include "util/patterns.h"

#include <stdlib.h>
#include <sys/stat.h>

#define ANY_GPU "vulkan"

typedef struct shader_command {
    gtally_shader_options options;
    gtally_context *context;
    gtally_survey survey;
    gtally_adapter *machine_adapter; /* which the context owns */
    gtally_run *run;
    gtally_pipeline_list *files;
    gtally_recorded_pipelines chosen; /* from either */
    gtally_survey_failure failure;
} shader_command;

static gtally_status add_target(shader_command *command, const char *name, gtally_adapter *adapter,
                                gtally_error *error)
{
    gtally_survey_target *target = &command->survey.targets[command->survey.target_count++];
    *target = (gtally_survey_target){.name = name, .adapter = adapter};
    const gtally_status status =
        adapter ? GTALLY_OK
                : gtally_adapter_open_target(command->context, name, &target->adapter, error);
    const gtally_shader_options *options = &command->options;
    const bool shows_code = options->listing || strcmp(options->output.format, "json") == 0 ||
                            strcmp(options->output.format, "html") == 0;
    const gtally_shader_params params = {sizeof params, options->files.jobs,
                                         options->files.timeout_ms,
                                         shows_code ? GTALLY_SHADER_WANT_LINES : 0};
    return status == GTALLY_OK
               ? gtally_shader_profile_create(target->adapter, &params, &target->profile, error)
               : status;
}

static gtally_status open_targets(shader_command *command, gtally_error *error)
{
    const gtally_shader_options *options = &command->options;
    gtally_status status = gtally_open_context(&command->context, error);
    for (size_t i = 0; status == GTALLY_OK && i < options->targets.count; i++)
        status = add_target(command, options->targets.items[i], NULL, error);
    if (status != GTALLY_OK || (options->targets.count && !options->adapter))
        return status;
    status =
        gtally_find_adapter(command->context, options->adapter, &command->machine_adapter, error);
    if (status == GTALLY_OK)
        return add_target(command, gtally_adapter_describe(command->machine_adapter)->name,
                          command->machine_adapter, error);
    return options->adapter ? status : add_target(command, ANY_GPU, NULL, error);
}

static void close_target(const shader_command *command, const gtally_survey_target *target)
{
    gtally_shader_profile_destroy(target->profile);
    if (target->adapter != command->machine_adapter)
        gtally_adapter_close(target->adapter);
}

/* Unless the user chose, a run's figures are those of its own GPU, even where that is not. */
static gtally_status prefer_recorded_gpu(shader_command *command, gtally_error *error)
{
    const gtally_shader_options *options = &command->options;
    const gtally_adapter_info *recorded = command->chosen.adapter;
    gtally_survey_target *target = command->survey.targets;
    if (!recorded || options->targets.count || options->adapter ||
        gtally_are_adapters_alike(recorded, gtally_adapter_describe(target->adapter)))
        return GTALLY_OK;
    close_target(command, target);
    *target = (gtally_survey_target){.name = recorded->name};
    const gtally_shader_params params = {.struct_size = sizeof params,
                                         .jobs = options->files.jobs,
                                         .timeout_ms = options->files.timeout_ms};
    return gtally_shader_profile_create_recorded(command->context, recorded, &params,
                                                 &target->profile, error);
}

static gtally_status note_records(void *found, const char *path, gtally_error *error)
{
    (void)path, (void)error;
    *(bool *)found = true;
    return GTALLY_OK;
}

/* A folder of records, or a database. A pipe is left unread. */
static bool is_run(const char *path)
{
    static const char magic[] = "SQLite format 3";
    struct stat about;
    if (gtally_has_run_suffix(path) || stat(path, &about) != 0)
        return gtally_has_run_suffix(path);
    bool has_records = false;
    if (S_ISDIR(about.st_mode))
        gtally_visit_folder(path, GTALLY_RECORDS_SUFFIX, note_records, &has_records, NULL);
    FILE *file = S_ISREG(about.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return has_records;
    char start[sizeof magic];
    const bool database =
        fread(start, sizeof start, 1, file) && memcmp(start, magic, sizeof magic) == 0;
    fclose(file);
    return database;
}

static gtally_status load_files(shader_command *command, gtally_error *error)
{
    const gtally_word_list *paths = &command->options.paths;
    gtally_recorded_pipelines *chosen = &command->chosen;
    const gtally_status status = gtally_pipeline_list_load(
        paths->items, paths->count, &command->options.files, &command->files, error);
    if (status != GTALLY_OK)
        return status;
    const char *note = NULL;
    for (uint32_t i = 0; (note = gtally_pipeline_list_note(command->files, i)); i++)
        gtally_say("%s", note);
    const gtally_pipeline *all = gtally_pipeline_list_items(command->files, &chosen->count);
    chosen->pipelines = gtally_arena_copy(&chosen->arena, all, chosen->count, sizeof *all);
    return chosen->pipelines ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

static gtally_status load(shader_command *command, gtally_error *error)
{
    const gtally_word_list *paths = &command->options.paths;
    const char *run = NULL;
    for (size_t i = 0; !run && i < paths->count; i++)
        run = is_run(paths->items[i]) ? paths->items[i] : NULL;
    if (!run)
        return load_files(command, error);
    if (paths->count > 1)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "%s is a run: name one run, or only shader files", run);
    if (command->options.has_file_options)
        return GTALLY_FAIL(
            error, GTALLY_ERROR_INPUT,
            "%s is a run, whose pipelines are as the program made them: leave out the "
            "options for shader files",
            run);
    const gtally_status status = gtally_run_open(run, &command->run, error);
    return status == GTALLY_OK
               ? gtally_load_recorded_pipelines(command->run, &command->chosen, error)
               : status;
}

static gtally_status choose(shader_command *command, gtally_error *error)
{
    const gtally_shader_options *options = &command->options;
    gtally_recorded_pipelines *chosen = &command->chosen;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < chosen->count && (!options->top || kept < options->top); i++) {
        const char *name = chosen->pipelines[i].name;
        if (options->pattern && !gtally_text_matches(options->pattern, name, 0))
            continue;
        if (chosen->costs)
            chosen->costs[kept] = chosen->costs[i];
        chosen->pipelines[kept++] = chosen->pipelines[i];
    }
    if (!kept)
        return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND,
                           "--pipeline: none is named like '%s'; the first is '%s'",
                           options->pattern, chosen->pipelines->name);
    chosen->count = kept;
    command->survey.costs = chosen->costs;
    if (command->run && !chosen->costs)
        gtally_say("the pipelines are not ranked, since the run was not sampled by event");
    return gtally_set_shader_constants(&options->constants, chosen->pipelines, kept, &chosen->arena,
                                       error);
}

/* Leaves the targets that have a compiler. */
static void profile(shader_command *command)
{
    gtally_survey *survey = &command->survey;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < survey->target_count; i++) {
        const gtally_survey_target target = survey->targets[i];
        gtally_error error;
        if (gtally_shader_profile_add(target.profile, command->chosen.pipelines,
                                      command->chosen.count, &error) == GTALLY_OK) {
            survey->targets[kept++] = target;
            continue;
        }
        gtally_say("%s", error.message);
        close_target(command, &target);
        command->failure = GTALLY_TARGET_FAILED;
    }
    survey->target_count = kept;
}

/* Whether every target has the problem of the shader at `first`. Their shaders then follow it. */
static bool fails_alike_everywhere(gtally_survey_cursor first)
{
    const gtally_shader *shader = first.shader;
    for (uint32_t i = 1; i < first.survey->target_count; i++) {
        if (!gtally_survey_next(&first) || first.target != &first.survey->targets[i] ||
            first.shader->pipeline != shader->pipeline || !first.shader->problem ||
            strcmp(first.shader->problem, shader->problem) != 0)
            return false;
    }
    return true;
}

static void say_problems(shader_command *command)
{
    uint32_t said_for_all = GTALLY_NONE;
    for (gtally_survey_cursor at = {.survey = &command->survey}; gtally_survey_next(&at);) {
        const gtally_shader *shader = at.shader;
        if (!shader->problem ||
            (shader->pipeline == said_for_all && at.target != at.survey->targets))
            continue;
        if (!command->failure)
            command->failure = GTALLY_SHADER_FAILED;
        if (at.target == at.survey->targets && fails_alike_everywhere(at)) {
            said_for_all = shader->pipeline;
            gtally_say("%s: %s", shader->name, shader->problem);
        } else {
            gtally_say("%s, on %s: %s", shader->name, at.target->name, shader->problem);
        }
    }
}

static void say_other_subgroup_size(const gtally_survey_target *target, uint32_t asked)
{
    const gtally_shader *shader = NULL;
    for (uint32_t i = 0; (shader = gtally_shader_profile_shader(target->profile, i)); i++) {
        const uint32_t size = shader->usage.wave_size;
        if (size != GTALLY_NONE && size != asked) {
            gtally_say("--subgroup-size: %s cannot give %u to a %s shader, which has %u",
                       target->name, asked, shader->stage, size);
            return;
        }
    }
}

/* The output may be a shader that a folder or a glob has. */
static int check_output(const gtally_shader_options *options)
{
    const char *output = options->output.path;
    int exit_status = gtally_check_writable(output);
    for (size_t i = 0; exit_status == GTALLY_EXIT_OK && i < options->paths.count; i++)
        exit_status = gtally_check_distinct(output, options->paths.items[i]);
    gtally_arena arena = {0};
    gtally_shader_paths found = {0};
    if (output)
        gtally_find_shader_paths(options->paths.items, options->paths.count, &arena, &found);
    for (size_t i = 0; exit_status == GTALLY_EXIT_OK && i < found.count; i++)
        exit_status = gtally_check_distinct(output, found.items[i].path);
    free(found.items);
    gtally_arena_release(&arena);
    return exit_status;
}

static int run_command(shader_command *command)
{
    gtally_shader_options *options = &command->options;
    int exit_status = check_output(options);
    if (exit_status != GTALLY_EXIT_OK)
        return exit_status;
    gtally_error error;
    gtally_status status = open_targets(command, &error);
    if (status == GTALLY_OK)
        status = load(command, &error);
    if (status == GTALLY_OK)
        status = choose(command, &error);
    if (status == GTALLY_OK)
        status = prefer_recorded_gpu(command, &error);
    if (status != GTALLY_OK)
        return gtally_exit_for(status, &error);
    if (!command->run)
        gtally_say_default_constants(command->chosen.pipelines, command->chosen.count);
    profile(command);
    say_problems(command);
    for (uint32_t i = 0; options->files.subgroup_size && i < command->survey.target_count; i++)
        say_other_subgroup_size(&command->survey.targets[i], options->files.subgroup_size);
    command->survey.entries = options->entries;
    if (command->survey.target_count)
        exit_status = gtally_shader_output(options, &command->survey, command->chosen.pipelines,
                                           command->run, command->failure);
    return exit_status == GTALLY_EXIT_OK && command->failure ? GTALLY_EXIT_USAGE : exit_status;
}

int gtally_command_shader(int argc, char **argv)
{
    shader_command command = {0};
    gtally_shader_options_parse(&command.options, argc, argv);
    const int exit_status = run_command(&command);
    for (uint32_t i = 0; i < command.survey.target_count; i++)
        close_target(&command, &command.survey.targets[i]);
    gtally_arena_release(&command.chosen.arena);
    gtally_pipeline_list_destroy(command.files);
    gtally_run_close(command.run);
    gtally_context_destroy(command.context);
    gtally_shader_options_release(&command.options);
    return exit_status;
}
