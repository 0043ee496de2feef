#include "cli/commands.h"
#include "cli/common/arguments.h"
#include "cli/common/files.h"
#include "cli/common/layer_options.h"
#include "cli/common/listing.h"
#include "cli/common/messages.h"
#include "cli/common/remote.h"
#include "cli/common/vulkan_only.h"
#include "cli/common/workload_options.h"
#include "experiment/print.h"
#include "launch/streams/power_state.h"
#include "records/settings.h"
#include "util/error.h"

#include <stdlib.h>

enum {
    KEY_LIST = GTALLY_FIRST_LONG_KEY,
    KEY_SKIP,
    KEY_SHADER,
    KEY_SHADER_IN,
    KEY_REPEAT,
    KEY_WARMUP,
    KEY_ADAPTER,
    KEY_FRAMES,
    KEY_EXIT_AFTER_WINDOW,
    KEY_POWER
};

typedef struct experiment_options {
    gtally_study_request request;
    gtally_workload workload;
    gtally_layer_request layer;
    gtally_output output;
    gtally_offers offers;
    gtally_arena arena;
    const char *names;
    const char *shader;
    const char *power_state;
    gtally_power *power;
    bool lists;
    bool quiet;
} experiment_options;

static void take_choice(const struct argp_state *state, const char *option, const char *value,
                        gtally_event_choice *choice)
{
    gtally_error error;
    if (choice->text)
        gtally_refuse_usage(state, "give %s once; a pattern can choose several", option);
    gtally_require_option(state, option, gtally_parse_choice(value, choice, &error), &error);
}

static void take_frames(const struct argp_state *state, const char *value,
                        gtally_layer_request *layer)
{
    uint64_t first;
    uint64_t last;
    gtally_error error;
    gtally_require_option(state, "--frames", gtally_parse_frames(value, &first, &last, &error),
                          &error);
    layer->options.frames = value;
    layer->window_ends = last != UINT64_MAX;
}

static void check_options(const struct argp_state *state, const experiment_options *options)
{
    if (options->request.replaced.text && !options->shader)
        gtally_refuse_usage(state, "--shader-in needs --shader FILE");
    if (options->workload.exit_after_window && !options->layer.window_ends)
        gtally_refuse_usage(state, "--exit-after-window needs --frames FIRST-LAST");
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    experiment_options *options = state->input;
    gtally_schedule *schedule = &options->request.timing.schedule;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->workload;
        state->child_inputs[1] = &options->output;
        return 0;
    case 'e':
        options->names = gtally_arena_format(&options->arena, "%s,%s",
                                             options->names ? options->names : "", value);
        return options->names ? 0 : ENOMEM;
    case 'q':
        options->quiet = true;
        return 0;
    case KEY_LIST:
        options->lists = options->workload.is_optional = true;
        return 0;
    case KEY_SKIP:
        take_choice(state, "--skip", value, &options->request.skipped);
        return 0;
    case KEY_SHADER:
        options->shader = value;
        gtally_remote_reads(value);
        return 0;
    case KEY_SHADER_IN:
        take_choice(state, "--shader-in", value, &options->request.replaced);
        return 0;
    case KEY_REPEAT:
        schedule->repeats =
            gtally_require_count(state, "--repeat", value, GTALLY_FEWEST_RUNS, GTALLY_MOST_RUNS);
        return 0;
    case KEY_WARMUP:
        schedule->warmups = gtally_require_count(state, "--warmup", value, 0, GTALLY_MOST_RUNS);
        return 0;
    case KEY_ADAPTER:
        options->layer.options.adapter = value;
        return 0;
    case KEY_FRAMES:
        take_frames(state, value, &options->layer);
        return 0;
    case KEY_EXIT_AFTER_WINDOW:
        options->workload.exit_after_window = true;
        return 0;
    case KEY_POWER:
        options->power_state = value;
        return 0;
    case ARGP_KEY_END:
        check_options(state, options);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"experiments", 'e', "NAME,...", 0, "Run only these", 0},
            {"list", KEY_LIST, NULL, 0, "List the experiments, and run none", 0},
            {"skip", KEY_SKIP, "EVENTS", 0,
             "Try leaving these out: label:PATTERN, pipeline:PATTERN or event:5-9", 0},
            {"shader", KEY_SHADER, "FILE", 0,
             "Try this SPIR-V, GLSL or HLSL in place of the shader of its stage", 0},
            {"shader-in", KEY_SHADER_IN, "EVENTS", 0,
             "Whose shader that is, if there are several; written as for --skip", 0},
            {"repeat", KEY_REPEAT, "N", 0, "Time each experiment N times (default: 5)", 0},
            {"warmup", KEY_WARMUP, "N", 0, "First run each N times and keep nothing (default: 1)",
             0},
            {"adapter", KEY_ADAPTER, "ID", 0,
             "Measure only this adapter: its index, UUID or PCI address", 0},
            {"frames", KEY_FRAMES, "RANGE", 0, "Measure only these frames, from 0: 5, 5-9 or 5-",
             0},
            {"exit-after-window", KEY_EXIT_AFTER_WINDOW, NULL, 0,
             "End the program after the last of those frames", 0},
            {"power", KEY_POWER, "STATE", 0,
             "Hold the GPU in this power state meanwhile; 'gputally power' lists them", 0},
            {"quiet", 'q', NULL, 0, "Show no progress", 0},
            {0},
        },
    .parser = parse_option,
    .doc = "Find what bounds each part of a workload: change one thing, and time it "
           "again.\v" GTALLY_VULKAN_ONLY_DOC "The "
           "workload runs many times, and draws wrong pictures in most. The exit status is 125 if "
           "an experiment failed; the others are still shown.",
    .children = (const struct argp_child[]){{.argp = &gtally_workload_argp},
                                            {.argp = &gtally_output_argp},
                                            {0}},
};

static int list_offers(experiment_options *options)
{
    static const gtally_field fields[] = {
        {.name = "name", .flags = GTALLY_FIELD_KEY},
        {.name = "origin"},
        {.name = "description", .flags = GTALLY_FIELD_WRAP},
    };
    gtally_listing listing;
    gtally_listing_begin(&listing, &options->output, GTALLY_LIST_OF("experiments", fields));
    for (size_t i = 0; i < options->offers.count; i++) {
        const gtally_offer *offer = &options->offers.items[i];
        gtally_listing_row(&listing, (gtally_cell[]){{.text = offer->info->name},
                                                     {.text = offer->origin},
                                                     {.text = offer->info->description}});
    }
    return gtally_listing_end(&listing);
}

static gtally_status find_offers(experiment_options *options, gtally_error *error)
{
    gtally_layer_request *layer = &options->layer;
    layer->options.sampling = GTALLY_SAMPLE_EVENTS;
    layer->options.selection =
        (gtally_plan_params){.struct_size = sizeof(gtally_plan_params), .counters = "gpu.time"};
    layer->is_for_vulkan = true;
    gtally_status status = gtally_layer_request_plan(layer, error);
    for (size_t i = 0; status == GTALLY_OK && i < layer->plans.list.count; i++)
        status = gtally_offers_add(&options->offers, layer->plans.list.items[i].adapter, error);
    return status;
}

static gtally_status choose(experiment_options *options, gtally_error *error)
{
    const uint32_t asked = (options->request.skipped.text ? GTALLY_CHANGE_SKIP : 0) |
                           (options->shader ? GTALLY_CHANGE_REPLACE_SHADER : 0);
    const gtally_status status =
        gtally_offers_choose(&options->offers, options->names, asked, error);
    if (status != GTALLY_OK)
        return status;
    if (options->shader)
        return gtally_replacement_load(options->shader, &options->request.replacement, error);
    for (size_t i = 0; i < options->offers.count; i++) {
        const gtally_experiment_info *info = options->offers.items[i].info;
        if (info->changes & GTALLY_CHANGE_REPLACE_SHADER)
            return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "%s needs --shader FILE", info->name);
    }
    return GTALLY_OK;
}

static int prepare(experiment_options *options)
{
    gtally_error error;
    gtally_status status = gtally_launcher_create(&options->request.timing.launcher, &error);
    if (status == GTALLY_OK)
        status = gtally_workload_prepare(&options->workload, &error);
    if (status == GTALLY_OK)
        status = find_offers(options, &error);
    if (status == GTALLY_OK && !options->lists)
        status = choose(options, &error);
    if (status == GTALLY_OK && !options->lists && options->power_state)
        status = gtally_hold_power_state(&options->layer.plans, options->power_state,
                                         &options->power, &error);
    if (status == GTALLY_OK)
        return GTALLY_EXIT_OK;
    const bool is_usage = status == GTALLY_ERROR_INPUT || status == GTALLY_ERROR_NOT_FOUND;
    return gtally_complain(status, is_usage ? GTALLY_EXIT_USAGE : GTALLY_EXIT_MEASURING, "%s",
                           error.message);
}

static int print_study(gtally_study *study, gtally_output *output)
{
    gtally_error error;
    int exit_status = gtally_output_open(output);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = gtally_exit_for(
            gtally_study_print(study, gtally_output_format(output), output->file, &error), &error);
    fflush(output->file);
    for (size_t i = 0; i < study->notes.count; i++)
        gtally_say("note: %s", study->notes.items[i]);
    for (const gtally_trial *trial = study->trials; trial < study->trials + study->trial_count;
         trial++) {
        if (trial->state == GTALLY_TRIAL_NOT_APPLICABLE)
            gtally_say("note: %s does not apply: %s", trial->offer.info->name, trial->reason);
        /* To the analysis API that is no failure: the results give the reason. */
        if (trial->state == GTALLY_TRIAL_FAILED)
            exit_status = gtally_complain(GTALLY_OK, GTALLY_EXIT_MEASURING, "%s failed: %s",
                                          trial->offer.info->name, trial->reason);
    }
    return exit_status;
}

static int run_study(experiment_options *options)
{
    gtally_study_request *request = &options->request;
    request->context = options->layer.context;
    request->offers = &options->offers;
    options->workload.warn_of_other_api = gtally_say_warning;
    request->timing.workload = &options->workload;
    request->timing.layer = &options->layer.options;
    request->timing.plans = &options->layer.plans;
    request->timing.power = options->power;
    request->timing.progress = options->quiet ? NULL : gtally_say_line;
    gtally_layer_request_direct(&options->layer, request->timing.progress, &options->workload);

    gtally_study study = {0};
    gtally_outcome outcome = {0};
    gtally_study_run(request, &study, &outcome);
    int exit_status;
    if (outcome.ending == GTALLY_ENDED_WELL)
        exit_status = print_study(&study, &options->output);
    else if (study.was_refused)
        exit_status = gtally_refuse("%s", outcome.reason.message);
    else
        exit_status =
            gtally_complain(gtally_outcome_status(&outcome), gtally_exit_for_outcome(&outcome),
                            "%s", outcome.reason.message);
    gtally_study_release(&study);
    return exit_status;
}

static int check_output(const experiment_options *options)
{
    const char *path = options->output.path;
    int exit_status = gtally_check_distinct(path, options->shader);
    if (exit_status == GTALLY_EXIT_OK && !options->lists)
        exit_status = gtally_workload_check_output(&options->workload, path);
    return exit_status ? exit_status
                       : gtally_selection_check_output(&options->layer.selection, path);
}

int gtally_command_experiment(int argc, char **argv)
{
    experiment_options options = {
        .request.timing.schedule = {.repeats = GTALLY_ADVISED_RUNS, .warmups = 1}};
    gtally_parse_arguments(&parser, argc, argv, &options);

    int exit_status = check_output(&options);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = prepare(&options);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = options.lists ? list_offers(&options) : run_study(&options);

    gtally_power_release(options.power);
    gtally_replacement_release(&options.request.replacement);
    free(options.offers.items);
    gtally_layer_request_release(&options.layer);
    gtally_workload_release(&options.workload);
    gtally_arena_release(&options.arena);
    gtally_launcher_destroy(options.request.timing.launcher);
    return gtally_output_close(&options.output, exit_status);
}
