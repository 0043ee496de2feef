#include "cli/common/run_pair.h"

#include "cli/common/arguments.h"
#include "cli/common/files.h"
#include "cli/common/messages.h"

enum { KEY_FRAMES = GTALLY_FIRST_LONG_KEY };

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    gtally_run_pair *pair = state->input;
    gtally_error error;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &pair->selection;
        return 0;
    case KEY_FRAMES:
        gtally_require_option(state, "--frames",
                              gtally_parse_frame_range(value, &pair->frames, &error), &error);
        pair->frames_text = value;
        return 0;
    case ARGP_KEY_ARG:
        if (pair->paths[GTALLY_NEW])
            gtally_refuse_usage(state, "'%s' is a third run: 'gputally merge' makes one of several",
                                value);
        pair->paths[pair->paths[GTALLY_BASE] ? GTALLY_NEW : GTALLY_BASE] = value;
        return 0;
    case ARGP_KEY_END:
        if (!pair->paths[GTALLY_NEW])
            gtally_refuse_usage(state, "name two runs: the base, then the new one");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp gtally_run_pair_argp = {
    .options =
        (const struct argp_option[]){
            {"frames", KEY_FRAMES, "RANGE", 0, "Compare only these frames, from 0: 5, 5-9 or 5-",
             0},
            {0},
        },
    .parser = parse_option,
    .args_doc = "BASE NEW",
    .children = (const struct argp_child[]){{.argp = &gtally_selection_argp}, {0}},
};

int gtally_run_pair_check_output(const gtally_run_pair *pair, const char *path)
{
    int exit_status = gtally_selection_check_output(&pair->selection, path);
    for (int side = 0; !exit_status && side < GTALLY_SIDES; side++)
        exit_status = gtally_check_distinct(path, pair->paths[side]);
    return exit_status;
}

gtally_status gtally_run_pair_open(gtally_run_pair *pair, gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    for (int side = 0; status == GTALLY_OK && side < GTALLY_SIDES; side++) {
        status = gtally_run_open(pair->paths[side], &pair->runs[side], error);
        if (status == GTALLY_OK)
            status = gtally_selection_apply(&pair->selection, pair->runs[side], error);
    }
    return status;
}

const gtally_frame_range *gtally_run_pair_frames(const gtally_run_pair *pair)
{
    return pair->frames.end ? &pair->frames : NULL;
}

void gtally_say_cautions(const gtally_comparison *comparison)
{
    for (size_t i = 0; i < comparison->cautions.count; i++)
        gtally_say("caution: %s", comparison->cautions.items[i]);
}

void gtally_run_pair_close(gtally_run_pair *pair)
{
    for (int side = 0; side < GTALLY_SIDES; side++)
        gtally_run_close(pair->runs[side]);
    gtally_selection_release(&pair->selection);
}
