#include "cli/common/layer_options.h"

#include "cli/common/arguments.h"
#include "records/environment.h"
#include "records/settings.h"
#include "util/error.h"

#include <stdlib.h>
#include <string.h>

enum {
    KEY_SAMPLE = GTALLY_FIRST_LONG_KEY,
    KEY_ROTATE,
    KEY_ADAPTER,
    KEY_PIPELINE,
    KEY_FRAME_EVERY,
    KEY_FRAME_LABEL,
    KEY_FRAMES,
    KEY_SUBMITS,
    KEY_DURATION,
    KEY_START,
    KEY_STOP
};

static const char *checked_trigger(const struct argp_state *state, const char *option,
                                   const char *value, bool *file_exists)
{
    gtally_trigger trigger = {0};
    gtally_error error;
    gtally_require_option(state, option, gtally_parse_trigger(value, &trigger, &error), &error);
    *file_exists = gtally_trigger_file_fires(&trigger);
    return value;
}

static const char *checked_pattern(const struct argp_state *state, const char *option,
                                   const char *value)
{
    if (!*value)
        gtally_refuse_usage(state, "%s needs a name, or a pattern such as 'shadow*'", option);
    return value;
}

static void complete(const struct argp_state *state, gtally_layer_request *request)
{
    gtally_layer_options *options = &request->options;
    options->selection = gtally_selection_params(&request->selection);
    options->files = request->selection.files.items;
    options->file_count = request->selection.files.count;

    gtally_error error;
    uint64_t first;
    uint64_t last_frame = UINT64_MAX;
    uint64_t last_submit = UINT64_MAX;
    uint64_t duration_ns;
    if (options->frames)
        gtally_require_option(state, "--frames",
                              gtally_parse_frames(options->frames, &first, &last_frame, &error),
                              &error);
    if (options->submits)
        gtally_require_option(state, "--submits",
                              gtally_parse_submits(options->submits, &first, &last_submit, &error),
                              &error);
    if (options->duration)
        gtally_require_option(state, "--duration",
                              gtally_parse_duration(options->duration, &duration_ns, &error),
                              &error);
    request->window_ends =
        last_frame != UINT64_MAX || last_submit != UINT64_MAX || options->duration || options->stop;
    if (options->frame_every && options->frame_label)
        gtally_refuse_usage(state, "give --frame-every or --frame-label, not both");
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    gtally_layer_request *request = state->input;
    gtally_layer_options *options = &request->options;
    gtally_error error;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &request->selection;
        return 0;
    case KEY_SAMPLE:
        gtally_require_option(state, "--sample",
                              gtally_parse_sampling(value, &options->sampling, &error), &error);
        request->has_sampling = true;
        return 0;
    case KEY_ROTATE:
        options->rotate = true;
        return 0;
    case KEY_ADAPTER:
        options->adapter = value;
        return 0;
    case KEY_PIPELINE:
        options->pipeline = checked_pattern(state, "--pipeline", value);
        return 0;
    case KEY_FRAME_EVERY:
        options->frame_every = gtally_require_count(state, "--frame-every", value, 1, UINT32_MAX);
        return 0;
    case KEY_FRAME_LABEL:
        options->frame_label = checked_pattern(state, "--frame-label", value);
        return 0;
    case KEY_FRAMES:
        options->frames = value;
        return 0;
    case KEY_SUBMITS:
        options->submits = value;
        return 0;
    case KEY_DURATION:
        options->duration = value;
        return 0;
    case KEY_START:
        options->start = checked_trigger(state, "--start", value, &options->start_file_existed);
        return 0;
    case KEY_STOP:
        options->stop = checked_trigger(state, "--stop", value, &options->stop_file_existed);
        return 0;
    case ARGP_KEY_END:
        complete(state, request);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp gtally_layer_request_argp = {
    .options =
        (const struct argp_option[]){
            {"sample", KEY_SAMPLE, "WHAT", 0,
             "What a sample is taken for: auto (the default), event, pass, label or submit", 0},
            {"rotate", KEY_ROTATE, NULL, 0,
             "Run once, and take the passes in turn over frames; values are estimates", 0},
            {"adapter", KEY_ADAPTER, "ID", 0,
             "Measure only this adapter: its index, UUID or PCI address", 0},
            {"pipeline", KEY_PIPELINE, "PATTERN", 0,
             "Measure only the pipelines with such a name, as 'shadow*'", 0},
            {"frame-every", KEY_FRAME_EVERY, "N", 0, "End a frame every N submits", 0},
            {"frame-label", KEY_FRAME_LABEL, "PATTERN", 0,
             "End a frame at each label with such a name", 0},
            {"frames", KEY_FRAMES, "RANGE", 0, "Measure only these frames, from 0: 5, 5-9 or 5-",
             0},
            {"submits", KEY_SUBMITS, "RANGE", 0,
             "Measure only these submits, numbered as --by submit shows them", 0},
            {"duration", KEY_DURATION, "TIME", 0, "Measure for this long: 2.5 or 40ms", 0},
            {"start", KEY_START, "TRIGGER", 0,
             "Start when a file appears or a label opens: file:PATH or label:TEXT", 0},
            {"stop", KEY_STOP, "TRIGGER", 0, "Stop at a trigger, written as for --start", 0},
            {0},
        },
    .parser = parse_option,
    .children = (const struct argp_child[]){{.argp = &gtally_planning_argp}, {0}},
};

void gtally_require_window_end(const struct argp_state *state, const gtally_layer_request *request)
{
    if (!request->window_ends)
        gtally_refuse_usage(state, "--exit-after-window needs a window with an end: add "
                                   "--frames or --submits FIRST-LAST, --duration or --stop");
}

static gtally_status resolve_adapter(gtally_layer_request *request, gtally_error *error)
{
    gtally_adapter *adapter;
    const gtally_status status =
        gtally_find_adapter(request->context, request->options.adapter, &adapter, error);
    if (status != GTALLY_OK)
        return status;
    gtally_adapter *const *adapters;
    uint32_t count;
    gtally_adapters_list(request->context, &adapters, &count, NULL);
    while (adapters[request->adapter_index] != adapter)
        request->adapter_index++;
    const gtally_adapter_info *info = gtally_adapter_describe(adapter);
    request->adapter_uuid = gtally_format_uuid(info->uuid);
    request->options.adapter =
        request->adapter_uuid.text[0] ? request->adapter_uuid.text : info->pci_address;
    return GTALLY_OK;
}

gtally_status gtally_layer_request_plan(gtally_layer_request *request, gtally_error *error)
{
    /* Otherwise an inherited setting would put the layer into our own Vulkan instance. */
    unsetenv(GTALLY_ENV_ENABLE);

    gtally_definitions *definitions;
    gtally_status status = gtally_selection_load(&request->selection, &definitions, error);
    const bool is_first = !request->context;
    if (status == GTALLY_OK && is_first)
        status = gtally_open_context(&request->context, error);
    if (status == GTALLY_OK && !request->is_for_vulkan)
        gtally_context_allow_no_vulkan(request->context);
    if (status == GTALLY_OK && is_first && request->options.adapter)
        status = resolve_adapter(request, error);
    const gtally_layer_options *options = &request->options;
    if (status == GTALLY_OK && request->is_for_vulkan)
        status = gtally_adapter_plans_create(request->context, definitions, &options->selection,
                                             options->adapter, &request->plans, error);
    else if (status == GTALLY_OK)
        status = gtally_adapter_plans_create_for_all(
            request->context, definitions, &options->selection, options->adapter,
            options->pause_ns != 0, &request->plans, error);
    gtally_definitions_destroy(definitions);
    return status;
}

gtally_status gtally_layer_request_replan(gtally_layer_request *request, const char *sets,
                                          gtally_error *error)
{
    char *copy = strdup(sets);
    if (!copy)
        return GTALLY_FAIL_MEMORY(error);
    free(request->selection.sets);
    request->selection.sets = copy;
    request->options.selection = gtally_selection_params(&request->selection);
    gtally_adapter_plans_release(&request->plans);
    request->plans = (gtally_adapter_plans){0};
    return gtally_layer_request_plan(request, error);
}

void gtally_layer_request_direct(const gtally_layer_request *request,
                                 void (*progress)(const char *line), gtally_workload *workload)
{
    gtally_replay_options *replay = &workload->replay_options;
    replay->progress = progress;
    replay->chooses_adapter = request->options.adapter != NULL;
    replay->adapter_index = request->adapter_index;
}

void gtally_layer_request_release(gtally_layer_request *request)
{
    gtally_adapter_plans_release(&request->plans);
    gtally_context_destroy(request->context);
    gtally_selection_release(&request->selection);
}
