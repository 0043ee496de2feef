#include "launch/capture/replay.h"

#include "launch/capture/capture_file.h"
#include "launch/capture/read_position.h"
#include "launch/capture/replayer_abilities.h"
#include "records/environment.h"
#include "records/replay_guide.h"
#include "records/replayer_hooks/hooks.h"
#include "util/arena.h"
#include "util/error.h"
#include "util/paths.h"
#include "util/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <gputally/abi/helpers.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_REPLAYER "gfxrecon-replay"
#define DEFAULT_TIMEOUT_NS (120 * GTALLY_NS_PER_S)
#define PROGRESS_INTERVAL_NS (2 * GTALLY_NS_PER_S)

/* The replayer logs this, and flushes it, between loading a saved state and the first frame. */
#define SETUP_END "Finished loading state"

/* It draws to stand-in images for every surface but this one, which no program reaches. */
#define NO_SURFACE "2000000000"

struct gtally_replay {
    const char *path;
    const gtally_replay_options *options;
    gtally_capture_file capture;
    gtally_scratch scratch;
    gtally_arena arena;
    char *absolute_path; /* so that it cannot be taken for an option */
    char *log_path;
    char *guide_path;
    char *hooks_path;
    gtally_replayer_abilities abilities;
    const char *unfinished;
    const char *logged_caution;

    struct run_state {
        uint64_t position;
        uint64_t idle_ns; /* counted in waits, so that being stopped by Ctrl-Z does not count */
        uint64_t told_ns;
        char complaint[400];
    } run;
};

static uint64_t timeout_ns(const gtally_replay *replay)
{
    return replay->options->timeout_ns ? replay->options->timeout_ns : DEFAULT_TIMEOUT_NS;
}

static const char *replayer_name(const gtally_replay *replay)
{
    return replay->options->replayer ? replay->options->replayer : DEFAULT_REPLAYER;
}

static gtally_status prepare(gtally_replay *replay, gtally_error *error)
{
    gtally_status status = gtally_capture_file_read(replay->path, &replay->capture, error);
    if (status == GTALLY_OK)
        status = gtally_capture_file_check(&replay->capture, replay->path, error);
    if (status == GTALLY_OK)
        status = gtally_installed_path(GTALLY_REPLAYER_HOOKS_PATH, &replay->hooks_path, error);
    if (status != GTALLY_OK)
        return status;
    replay->abilities = gtally_ask_replayer(replayer_name(replay), timeout_ns(replay));
    if ((status = gtally_scratch_create(&replay->scratch, error)) != GTALLY_OK)
        return status;
    gtally_arena *arena = &replay->arena;
    replay->absolute_path = realpath(replay->path, NULL);
    replay->log_path = gtally_arena_format(arena, "%s/replayer.log", replay->scratch.path);
    replay->guide_path = gtally_arena_format(arena, "%s/guide", replay->scratch.path);
    if (!replay->capture.is_finished)
        replay->unfinished = gtally_arena_format(
            arena, "%s ends neither with a frame nor by closing its device, so it may be cut short",
            basename(replay->path));
    if (arena->failed || !replay->absolute_path)
        return GTALLY_FAIL_MEMORY(error);

    const gtally_replay_guide_params guide = {
        .setup_end = replay->capture.has_state ? SETUP_END : NULL,
        .log_path = replay->log_path,
        .frame_ends = replay->capture.frame_ends.items,
        .frame_end_count = replay->options->wsi ? 0 : replay->capture.frame_ends.count,
        .polls = replay->capture.polls.items,
        .poll_count = replay->capture.polls.count,
        .hooks_path = replay->hooks_path,
    };
    return gtally_replay_guide_write(&guide, replay->guide_path, error);
}

gtally_status gtally_replay_open(const char *path, const gtally_replay_options *options,
                                 gtally_replay **result, gtally_error *error)
{
    gtally_replay *replay = calloc(1, sizeof *replay);
    if (!replay)
        return GTALLY_FAIL_MEMORY(error);
    replay->path = path;
    replay->options = options;
    const gtally_status status = prepare(replay, error);
    if (status == GTALLY_OK)
        *result = replay;
    else
        gtally_replay_close(replay);
    return status;
}

void gtally_replay_close(gtally_replay *replay)
{
    if (!replay)
        return;
    gtally_scratch_remove(&replay->scratch);
    gtally_capture_file_release(&replay->capture);
    gtally_arena_release(&replay->arena);
    free(replay->absolute_path);
    free(replay->hooks_path);
    free(replay);
}

typedef struct command_line {
    const char *words[20];
    size_t count;
    char adapter_index[16];
} command_line;

/* `value` may be NULL. */
static void add_option(command_line *line, const char *name, const char *value)
{
    line->words[line->count++] = name;
    if (value)
        line->words[line->count++] = value;
}

static void compose(const gtally_replay *replay, command_line *line)
{
    const gtally_replay_options *options = replay->options;
    add_option(line, replayer_name(replay), NULL);
    add_option(line, "--log-file", replay->log_path);
    if (options->wsi) {
        add_option(line, "--wsi", options->wsi);
        /* Otherwise it copies each frame to the window, with submits of its own. */
        add_option(line, "--use-captured-swapchain-indices", NULL);
    } else {
        add_option(line, "--surface-index", NO_SURFACE);
        /* Otherwise, from SDK 1.4.350, it aborts unless it can open a window system. */
        if (replay->abilities.has_swapchain_option)
            add_option(line, GTALLY_SWAPCHAIN_OPTION, "offscreen");
    }
    if (replay->abilities.has_event_plugins)
        add_option(line, GTALLY_EVENT_PLUGIN_OPTION, replay->hooks_path);
    if (options->portable) {
        add_option(line, "--remove-unsupported", NULL);
        add_option(line, "--memory-translation", "rebind");
    }
    if (options->chooses_adapter) {
        snprintf(line->adapter_index, sizeof line->adapter_index, "%u", options->adapter_index);
        add_option(line, "--gpu", line->adapter_index);
    }
    add_option(line, replay->absolute_path, NULL);
}

gtally_status gtally_replay_start(gtally_replay *replay, gtally_launcher *launcher,
                                  const gtally_environment *environment, pid_t *replayer,
                                  gtally_error *error)
{
    replay->run = (struct run_state){.told_ns = gtally_monotonic_ns()};
    unlink(replay->log_path);
    command_line line = {0};
    compose(replay, &line);
    gtally_environment guided = {0};
    gtally_environment_copy(&guided, environment->entries.items);
    gtally_environment_set(&guided, GTALLY_ENV_REPLAY, "%s", replay->guide_path);

    const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    const gtally_launch_setting setting = {
        .streams = {nothing, replay->options->verbose ? STDERR_FILENO : nothing, STDERR_FILENO}};
    gtally_status status;
    if (nothing < 0)
        status = GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot open /dev/null: %s", strerror(errno));
    else if (guided.out_of_memory)
        status = GTALLY_FAIL_MEMORY(error);
    else
        status = gtally_launcher_start_in(launcher, &setting, (char *const *)line.words, &guided,
                                          replayer, error);
    if (status == GTALLY_ERROR_NOT_FOUND)
        gtally_error_format(error,
                            "%s; captures need GFXReconstruct (on Debian 12, the package "
                            "gfxreconstruct), and --replayer names a copy elsewhere",
                            error->message);
    if (nothing >= 0)
        close(nothing);
    gtally_environment_release(&guided);
    return status;
}

static unsigned percent_read(const gtally_replay *replay)
{
    return (unsigned)(100 * replay->run.position / replay->capture.bytes);
}

static bool has_hung(const gtally_replay *replay)
{
    return replay->run.idle_ns >= timeout_ns(replay);
}

bool gtally_replay_watch(gtally_replay *replay, pid_t replayer, uint64_t waited_ns)
{
    struct run_state *run = &replay->run;
    const uint64_t position = gtally_read_position(replayer, replay->absolute_path);
    run->idle_ns += waited_ns;
    if (position > run->position) {
        run->position = position;
        run->idle_ns = 0;
    }
    if (replay->options->progress && gtally_monotonic_ns() - run->told_ns >= PROGRESS_INTERVAL_NS) {
        char line[32];
        snprintf(line, sizeof line, "replayed %u%%", percent_read(replay));
        replay->options->progress(line);
        run->told_ns = gtally_monotonic_ns();
    }
    return !has_hung(replay);
}

/* The first error is the cause of the rest. */
static void find_complaint(gtally_replay *replay)
{
    static const char *const marks[] = {"FATAL - ", "ERROR - ", "cannot continue: "};
    FILE *log = fopen(replay->log_path, "re");
    if (!log)
        return;
    char line[sizeof replay->run.complaint];
    while (!replay->run.complaint[0] && fgets(line, sizeof line, log)) {
        line[strcspn(line, "\n")] = '\0';
        for (size_t i = 0; i < GTALLY_COUNT_OF(marks); i++) {
            const char *mark = strstr(line, marks[i]);
            if (mark)
                snprintf(replay->run.complaint, sizeof replay->run.complaint, "%s",
                         mark + strlen(marks[i]));
        }
    }
    fclose(log);
}

void gtally_replay_finish(gtally_replay *replay, const gtally_program_end *end)
{
    find_complaint(replay);
    if (end->exit_status == 0 && replay->run.complaint[0] && !replay->logged_caution)
        replay->logged_caution = gtally_arena_format(
            &replay->arena, "the replayer went on after an error: %s", replay->run.complaint);
}

void gtally_replay_explain(const gtally_replay *replay, const gtally_program_end *end,
                           gtally_error *reason)
{
    if (has_hung(replay)) {
        gtally_error_format(reason,
                            "the replayer hung: it got no further than %u%% of %s in %g s, and was "
                            "ended; if it is only slow, raise --replay-timeout",
                            percent_read(replay), replay->path,
                            (double)timeout_ns(replay) / GTALLY_NS_PER_S);
        return;
    }
    if (end->signal)
        gtally_error_format(reason, "the replayer crashed on %s with signal %d (%s)", replay->path,
                            end->signal, strsignal(end->signal));
    else
        gtally_error_format(reason, "the replayer failed on %s with status %d", replay->path,
                            end->exit_status);
    if (replay->run.complaint[0])
        gtally_error_format(reason, "%s: %s", reason->message, replay->run.complaint);
    const gtally_replay_options *options = replay->options;
    gtally_error_format(reason, "%s; try %s%smeasuring the program itself", reason->message,
                        options->portable ? "" : "--portable, or ",
                        options->wsi || !replay->capture.has_swapchain ? ""
                                                                       : "--wsi headless, or ");
}

const char *gtally_replay_caution(const gtally_replay *replay, uint32_t index)
{
    const gtally_replayer_abilities *abilities = &replay->abilities;
    const char *const cautions[] = {
        replay->unfinished,
        replay->logged_caution,
        replay->capture.has_unread_polls
            ? "the capture's compression hides what its program waited for, so the replay may run "
              "ahead of the GPU; rewrite it with 'gfxrecon-compress IN OUT LZ4'"
            : NULL,
        replay->options->portable && abilities->has_swapchain_option &&
                !abilities->has_event_plugins
            ? "with --portable this replayer may add submits that cannot be told from the "
              "program's; GFXReconstruct tells them apart from SDK 1.4.357"
            : NULL,
    };
    for (size_t i = 0; i < GTALLY_COUNT_OF(cautions); i++) {
        if (cautions[i] && index-- == 0)
            return cautions[i];
    }
    return NULL;
}
