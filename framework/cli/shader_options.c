#include "cli/shader_options.h"

#include "cli/common/arguments.h"
#include "records/settings.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <string.h>

enum {
    KEY_TARGET = GTALLY_FIRST_LONG_KEY,
    KEY_ADAPTER,
    KEY_LISTING,
    KEY_TABLES,
    KEY_PIPELINE,
    KEY_TOP,
    KEY_TIMEOUT,
    KEY_ENTRY,
    KEY_STAGE,
    KEY_CONSTANT,
    KEY_SUBGROUP_SIZE,
    KEY_UNCHECKED
};

bool gtally_has_run_suffix(const char *path)
{
    const char *suffix = strrchr(path, '.');
    return suffix && strcasecmp(suffix, ".gtally") == 0;
}

static void add_word(const struct argp_state *state, gtally_word_list *list, const char *word)
{
    if (!GTALLY_APPEND(list, word))
        gtally_refuse_usage(state, "out of memory");
}

static void add_targets(const struct argp_state *state, const char *given)
{
    gtally_shader_options *options = state->input;
    gtally_word_list *targets = &options->targets;
    /* A run records the command line, which must stay as it was typed. */
    char *names = gtally_arena_text(&options->target_names, given);
    if (!names)
        gtally_refuse_usage(state, "out of memory");
    if (!names[strspn(names, ", ")])
        gtally_refuse_usage(state, "--target: name one; 'gputally plugins' lists them");
    char *rest = NULL;
    for (const char *name = strtok_r(names, ", ", &rest); name;
         name = strtok_r(NULL, ", ", &rest)) {
        bool repeated = false;
        for (size_t i = 0; i < targets->count; i++)
            repeated |= strcasecmp(targets->items[i], name) == 0;
        if (!repeated)
            add_word(state, targets, name);
        if (targets->count >= GTALLY_MAX_SURVEY_TARGETS)
            gtally_refuse_usage(state, "--target: name fewer than %d", GTALLY_MAX_SURVEY_TARGETS);
    }
}

static uint32_t read_timeout(const struct argp_state *state, const char *text)
{
    uint64_t duration_ns = 0;
    gtally_error error;
    gtally_require_option(state, "--timeout", gtally_parse_duration(text, &duration_ns, &error),
                          &error);
    const uint64_t duration_ms = duration_ns / GTALLY_NS_PER_MS;
    return duration_ms < 1 ? 1 : duration_ms > UINT32_MAX ? UINT32_MAX : duration_ms;
}

static error_t parse_file_option(int key, char *value, struct argp_state *state)
{
    gtally_shader_options *options = state->input;
    gtally_pipeline_files_params *files = &options->files;
    switch (key) {
    case KEY_ENTRY:
        files->entry = value;
        break;
    case KEY_STAGE:
        files->stage = value;
        break;
    case 'D':
        add_word(state, &options->defines, value);
        break;
    case 'I':
        add_word(state, &options->include_folders, value);
        break;
    case KEY_CONSTANT:
        if (!strchr(value, '='))
            gtally_refuse_usage(state, "--constant: give NAME=VALUE or ID=VALUE, not '%s'", value);
        add_word(state, &options->constants, value);
        break;
    case KEY_SUBGROUP_SIZE:
        files->subgroup_size = gtally_require_count(state, "--subgroup-size", value, 1, 128);
        if (files->subgroup_size & (files->subgroup_size - 1))
            gtally_refuse_usage(state, "--subgroup-size: give a power of two, such as 32 or 64");
        break;
    case KEY_UNCHECKED:
        files->flags |= GTALLY_PIPELINE_UNCHECKED;
        break;
    default:
        return ARGP_ERR_UNKNOWN;
    }
    options->has_file_options = true;
    return 0;
}

static void finish(const struct argp_state *state, gtally_shader_options *options)
{
    gtally_output *output = &options->output;
    if (output->path && gtally_has_run_suffix(output->path) && strcmp(output->format, "table") == 0)
        output->format = "run";
    if (!output->path && strcmp(output->format, "run") == 0)
        gtally_refuse_usage(state, "name the run file to write: -o RUN.gtally");
    add_word(state, &options->defines, NULL);
    add_word(state, &options->include_folders, NULL);
    options->files.defines = options->defines.items;
    options->files.include_folders = options->include_folders.items;
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    gtally_shader_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->output;
        return 0;
    case KEY_TARGET:
        add_targets(state, value);
        return 0;
    case KEY_ADAPTER:
        options->adapter = value;
        return 0;
    case KEY_LISTING:
        options->listing = true;
        return 0;
    case KEY_TABLES:
        if (strcasecmp(value, "used") != 0 && strcasecmp(value, "all") != 0)
            gtally_refuse_usage(state, "--tables: give used or all, not '%s'", value);
        options->tables = true;
        options->entries = strcasecmp(value, "all") == 0 ? GTALLY_ENTRIES_ALL : GTALLY_ENTRIES_USED;
        return 0;
    case KEY_PIPELINE:
        options->pattern = value;
        return 0;
    case KEY_TOP:
        options->top = gtally_require_count(state, "--top", value, 1, UINT32_MAX);
        return 0;
    case 'j':
        options->files.jobs = gtally_require_count(state, "--jobs", value, 1, 256);
        return 0;
    case KEY_TIMEOUT:
        options->files.timeout_ms = read_timeout(state, value);
        return 0;
    case ARGP_KEY_ARG:
        add_word(state, &options->paths, value);
        return 0;
    case ARGP_KEY_END:
        finish(state, options);
        return 0;
    case ARGP_KEY_NO_ARGS:
        gtally_refuse_usage(state, "name shader files or folders, or a run");
    default:
        return parse_file_option(key, value, state);
    }
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"target", KEY_TARGET, "CHIP,...", 0,
             "Chips that need not be present; 'gputally plugins' lists them", 0},
            {"adapter", KEY_ADAPTER, "ID", 0,
             "An adapter's index, UUID or PCI address (with no --target: the first GPU)", 0},
            {"listing", KEY_LISTING, NULL, 0, "In a table, also print each shader's code", 0},
            {"tables", KEY_TABLES, "WHICH", 0,
             "The instruction set's tables: the entries that are 'used' here, or 'all'", 0},
            {"pipeline", KEY_PIPELINE, "PATTERN", 0, "Only the pipelines with such a name", 0},
            {"top", KEY_TOP, "N", 0, "Only the first N pipelines: of a run, the costliest", 0},
            {"jobs", 'j', "N", 0, "How many to compile at once (default: one for each core)", 0},
            {"timeout", KEY_TIMEOUT, "TIME", 0, "For compiling one pipeline (default: 60s)", 0},
            {NULL, 0, NULL, 0, "For shader files:", 1},
            {"entry", KEY_ENTRY, "NAME", 0, "The entry point (default: main in a source, or all)",
             0},
            {"stage", KEY_STAGE, "STAGE", 0, "comp, vert, frag and so on, if no name tells it", 0},
            {"define", 'D', "NAME[=VALUE]", 0, "A macro for GLSL, HLSL and Slang", 0},
            {"include", 'I', "FOLDER", 0, "Where to look for included files", 0},
            {"constant", KEY_CONSTANT, "NAME=VALUE", 0,
             "Set a specialization constant, by its name or its id", 0},
            {"subgroup-size", KEY_SUBGROUP_SIZE, "N", 0,
             "Ask for this size, where a stage allows it", 0},
            {"unchecked", KEY_UNCHECKED, NULL, 0, "Do not validate the SPIR-V, or match the stages",
             0},
            {0},
        },
    .parser = parse_option,
    .args_doc = "SHADER...\nRUN",
    .doc =
        "Show what shaders cost on a GPU, without running them.\vA SHADER is a file of SPIR-V, "
        "GLSL, HLSL or Slang, a Fossilize database, a folder or a glob. Stages of one name make a "
        "pipeline, and so does a.vert+b.frag. "
        "A RUN gives the pipelines that its program made, the costliest first. With "
        "-o NAME.gtally the figures become a run, for 'gputally diff' and 'check'. The exit status "
        "is 2 if a shader or a target failed; the others are still shown.",
    .children = (const struct argp_child[]){{.argp = &gtally_output_argp}, {0}},
};

void gtally_shader_options_parse(gtally_shader_options *options, int argc, char **argv)
{
    static const char *const formats[] = {"table", "csv", "json", "html", "run", NULL};
    options->output.formats = formats;
    options->files.struct_size = sizeof options->files;
    gtally_parse_arguments(&parser, argc, argv, options);
}

void gtally_shader_options_release(gtally_shader_options *options)
{
    free(options->paths.items);
    free(options->targets.items);
    gtally_arena_release(&options->target_names);
    free(options->defines.items);
    free(options->constants.items);
    free(options->include_folders.items);
}
