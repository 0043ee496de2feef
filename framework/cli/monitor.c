#include "cli/commands.h"
#include "cli/common/arguments.h"
#include "cli/common/host.h"
#include "cli/common/listing.h"
#include "cli/common/messages.h"
#include "core/context/binding.h"
#include "monitor/openmetrics.h"
#include "monitor/readings.h"
#include "monitor/screen.h"
#include "monitor/server.h"
#include "records/settings.h"
#include "util/error.h"

#include <errno.h>
#include <gputally/abi/helpers.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

enum { KEY_ADAPTER = GTALLY_FIRST_LONG_KEY, KEY_BY, KEY_LISTEN, KEY_PID };

/* Long enough for a driver to wake every GPU of a large machine. */
enum { PLUGIN_TIMEOUT_S = 60 };

#define MIN_PERIOD_NS (10 * GTALLY_NS_PER_MS)
#define MAX_PERIOD_NS (3600 * GTALLY_NS_PER_S)
#define MAX_SAMPLE_NS (100 * GTALLY_NS_PER_MS)
#define MAX_WAIT_NS (50 * GTALLY_NS_PER_MS)

typedef struct monitor {
    gtally_selection selection;
    gtally_output output;
    const char *adapter;
    uint64_t period_ns;
    uint32_t count; /* 0: until interrupted */
    uint32_t process_id;
    const char *by;                /* NULL if it was not given */
    gtally_listen_address address; /* of length 0 without --listen */

    gtally_screen screen;
    gtally_context *context;
    gtally_definitions *definitions;
    GTALLY_ARRAY(gtally_watch) watches;
    gtally_server *server;
    bool has_noted_processes;
} monitor;

static volatile sig_atomic_t interrupted;

static bool has_format(const monitor *state, const char *format)
{
    return strcmp(state->output.format, format) == 0;
}

static bool is_by_process(const monitor *state)
{
    return state->by && strcmp(state->by, "process") == 0;
}

static bool has_default_counters(const monitor *state)
{
    const gtally_plan_params selection = gtally_selection_params(&state->selection);
    return !selection.counters && !selection.sets;
}

/* With nothing chosen, the table of adapters has one of processes beneath it. */
static bool shows_both_tables(const monitor *state)
{
    return !state->by && has_default_counters(state) && has_format(state, "table") &&
           !state->address.length;
}

static error_t parse_option(int key, char *value, struct argp_state *parsing)
{
    monitor *state = parsing->input;
    gtally_error error;
    switch (key) {
    case ARGP_KEY_INIT:
        parsing->child_inputs[0] = &state->selection;
        parsing->child_inputs[1] = &state->output;
        return 0;
    case KEY_ADAPTER:
        state->adapter = value;
        return 0;
    case KEY_BY:
        if (strcmp(value, "adapter") != 0 && strcmp(value, "process") != 0)
            gtally_refuse_usage(parsing, "--by: '%s' is neither adapter nor process", value);
        state->by = value;
        return 0;
    case 'i':
        gtally_require_option(parsing, "--interval",
                              gtally_parse_duration(value, &state->period_ns, &error), &error);
        if (state->period_ns < MIN_PERIOD_NS || state->period_ns > MAX_PERIOD_NS)
            gtally_refuse_usage(parsing, "--interval: '%s' is not from 10ms to an hour", value);
        return 0;
    case 'n':
        state->count = gtally_require_count(parsing, "--count", value, 1, UINT32_MAX);
        return 0;
    case KEY_PID:
        state->process_id = gtally_require_count(parsing, "--pid", value, 1, INT32_MAX);
        if (kill((pid_t)state->process_id, 0) != 0 && errno == ESRCH)
            gtally_refuse_usage(parsing, "--pid: there is no process %s", value);
        return 0;
    case KEY_LISTEN:
        gtally_require_option(parsing, "--listen",
                              gtally_parse_listen_address(value, &state->address, &error), &error);
        return 0;
    case ARGP_KEY_END:
        if (has_format(state, "openmetrics") && (state->count > 1 || state->address.length))
            gtally_refuse_usage(parsing, "--format openmetrics prints one reading and exits: leave "
                                         "out --count and --listen, or the format");
        if (is_by_process(state) && !has_default_counters(state) && !state->address.length &&
            !has_format(state, "openmetrics"))
            gtally_refuse_usage(parsing,
                                "--by process has counters of its own: leave out -c and -s, "
                                "or use --pid for one process's process.* counters");
        state->count = has_format(state, "openmetrics") ? 1 : state->count;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"adapter", KEY_ADAPTER, "ID", 0,
             "Only the adapter with this index, UUID or PCI address (default: all)", 0},
            {"by", KEY_BY, "WHAT", 0,
             "A row for each adapter, or for each process (default: adapter, and in a table both)",
             0},
            {"interval", 'i', "TIME", 0, "How long each reading covers (default: 1s)", 0},
            {"count", 'n', "N", 0, "Stop after N readings (default: at Ctrl-C)", 0},
            {"pid", KEY_PID, "PID", 0,
             "Give rows and process.* counters for this process and its children (default: all)",
             0},
            {"listen", KEY_LISTEN, "[ADDRESS:]PORT", 0,
             "Serve OpenMetrics at /metrics, on loopback unless an address is given", 0},
            {0},
        },
    .parser = parse_option,
    .doc = "Watch the GPUs' load, clocks, power, temperature and memory, and the processes on "
           "them.\vWith no -c or -s, it "
           "shows the set 'monitor'.",
    .children = (const struct argp_child[]){{.argp = &gtally_selection_argp},
                                            {.argp = &gtally_output_argp},
                                            {0}},
};

static void note(void *user_data, gtally_log_level level, const char *message)
{
    (void)level;
    gtally_say("%s", message);
    gtally_screen_note(&((monitor *)user_data)->screen, message);
}

static void note_about(monitor *state, const gtally_watch *watch, const char *what, const char *why)
{
    char message[2048];
    snprintf(message, sizeof message, "%s (%s): %.200s%s", watch->adapter->name, watch->id, what,
             why);
    note(state, GTALLY_LOG_WARNING, message);
}

static void note_gaps(monitor *state, const gtally_watch *watch)
{
    if (watch->left_out)
        note_about(state, watch, watch->left_out,
                   ": left out, since only 'gputally stat' reads that");
    const char *told = "";
    const gtally_counter *counter;
    for (uint32_t i = 0; (counter = gtally_plan_counter(watch->plan, i)); i++)
        if (counter->unavailable && counter->problem && strcmp(counter->problem, told) != 0)
            note_about(state, watch, "", told = counter->problem);
}

/* The longest that fits a period a whole number of times, and at least twice. */
static uint64_t sample_interval_ns(const monitor *state)
{
    return state->period_ns / MAX(2, howmany(state->period_ns, MAX_SAMPLE_NS));
}

/* A software adapter is passed over in silence unless it is all that was asked about. */
static gtally_status add_watch(monitor *state, gtally_adapter *adapter, uint32_t index,
                               bool is_only, gtally_error *error)
{
    gtally_watch_params params = {state->definitions, gtally_selection_params(&state->selection),
                                  sample_interval_ns(state), state->process_id};
    const bool is_default = has_default_counters(state);
    if (is_default)
        params.selection.sets = "monitor";
    if (!GTALLY_RESERVE(&state->watches, 1))
        return GTALLY_FAIL_MEMORY(error);
    gtally_watch *watch = &state->watches.items[state->watches.count];
    gtally_error cause;
    gtally_status status = gtally_watch_open(watch, adapter, index, &params, &cause);
    if (is_default && (status == GTALLY_ERROR_UNSUPPORTED || status == GTALLY_ERROR_NOT_FOUND))
        gtally_error_format(&cause,
                            "it has no telemetry; 'gputally adapters' shows how it is read");
    if (status == GTALLY_OK && (is_by_process(state) || shows_both_tables(state))) {
        const gtally_status listing =
            gtally_processes_open(&watch->processes, adapter, state->process_id, &cause);
        status = is_by_process(state) ? listing : GTALLY_OK;
    }
    if (status == GTALLY_OK) {
        state->watches.count++;
        note_gaps(state, watch);
        return GTALLY_OK;
    }
    if (is_only || watch->adapter->device_type != VK_PHYSICAL_DEVICE_TYPE_CPU)
        note_about(state, watch, "", cause.message);
    gtally_watch_close(watch);
    return GTALLY_OK;
}

static gtally_status open_watches(monitor *state, gtally_error *error)
{
    const gtally_context_params params = {
        .struct_size = sizeof params, .log = note, .log_user_data = state};
    gtally_adapter *const *adapters = NULL;
    gtally_adapter *chosen = NULL;
    uint32_t count = 0;
    gtally_status status = gtally_selection_load(&state->selection, &state->definitions, error);
    if (status == GTALLY_OK)
        status = gtally_context_create_timed(&params, PLUGIN_TIMEOUT_S, &state->context, error);
    if (status == GTALLY_OK)
        status = gtally_adapters_list(state->context, &adapters, &count, error);
    if (status == GTALLY_OK && state->adapter)
        status = gtally_find_adapter(state->context, state->adapter, &chosen, error);
    for (uint32_t i = 0; status == GTALLY_OK && i < count; i++)
        if (!chosen || chosen == adapters[i])
            status = add_watch(state, adapters[i], i, chosen || count == 1, error);
    if (status == GTALLY_OK && state->watches.count == 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_NOT_FOUND, "there is nothing to watch");
    return status;
}

static gtally_status open_server(monitor *state, gtally_error *error)
{
    signal(SIGPIPE, SIG_IGN);
    const gtally_status status = gtally_server_open(&state->address, &state->server, error);
    if (status != GTALLY_OK)
        return status;
    char message[256];
    snprintf(message, sizeof message, "serving %s%s", gtally_server_url(state->server),
             gtally_address_is_loopback(&state->address)
                 ? ""
                 : " to anyone who can reach it, with no password");
    note(state, GTALLY_LOG_INFO, message);
    return GTALLY_OK;
}

/* By now the signal has its default action again. */
static void end_at_once(int alarm_signal)
{
    (void)alarm_signal;
    raise(interrupted);
}

static void interrupt(int signal_number)
{
    enum { GRACE_S = 4 }; /* a plugin that does not answer holds up the orderly end */
    interrupted = signal_number;
    signal(SIGALRM, end_at_once);
    alarm(GRACE_S);
}

static void catch_interrupts(void)
{
    const struct sigaction action = {.sa_handler = interrupt,
                                     .sa_flags = SA_RESTART | SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static void collect_until(monitor *state, uint64_t end_ns)
{
    for (uint64_t now_ns; !interrupted && (now_ns = gtally_monotonic_ns()) < end_ns;) {
        const uint64_t wait_ns = MIN(end_ns - now_ns, MAX_WAIT_NS);
        if (state->server)
            gtally_server_run(state->server, wait_ns);
        else
            nanosleep(&(struct timespec){.tv_nsec = (long)wait_ns}, NULL);
        for (size_t i = 0; i < state->watches.count; i++)
            gtally_watch_collect(&state->watches.items[i]);
    }
}

static gtally_status publish(monitor *state, gtally_error *error)
{
    char *text = gtally_openmetrics_text(state->watches.items, state->watches.count);
    if (!text)
        return GTALLY_FAIL_MEMORY(error);
    if (state->server) {
        gtally_server_publish(state->server, text);
    } else {
        fputs(text, state->output.file);
        free(text);
    }
    return GTALLY_OK;
}

static void end_period(monitor *state, gtally_watch *watch)
{
    gtally_watch_end_period(watch);
    gtally_error error;
    if (gtally_processes_end_period(&watch->processes, &error) == GTALLY_OK ||
        state->has_noted_processes)
        return;
    note_about(state, watch, "its processes are not listed: ", error.message);
    state->has_noted_processes = true;
}

static bool has_process(const gtally_readings *readings)
{
    for (size_t i = 0; i < readings->watch_count; i++)
        if (readings->watches[i].processes.rows.count)
            return true;
    return false;
}

static gtally_status show_processes_beneath(const gtally_readings *above, uint64_t elapsed_ns,
                                            gtally_error *error)
{
    putc('\n', above->out);
    gtally_readings table = {.watches = above->watches,
                             .watch_count = above->watch_count,
                             .out = above->out,
                             .by_process = true};
    const gtally_status status = gtally_readings_print(&table, elapsed_ns, error);
    gtally_readings_finish(&table, NULL);
    return status;
}

static gtally_status show(monitor *state, gtally_readings *readings, uint64_t elapsed_ns,
                          gtally_error *error)
{
    if (has_format(state, "openmetrics"))
        return publish(state, error);
    if (state->server && publish(state, error) != GTALLY_OK)
        return GTALLY_ERROR_MEMORY;
    FILE *out = readings->out;
    const bool is_table = has_format(state, "table");
    const bool is_live = is_table && state->count != 1 && gtally_screen_can_redraw(out);
    if (is_table && state->server && !is_live && !state->output.path)
        return GTALLY_OK; /* a service's log is no place for it */
    if (is_live)
        gtally_screen_clear(out);
    else if (is_table && readings->cells)
        putc('\n', out);
    gtally_status status = gtally_readings_print(readings, elapsed_ns, error);
    if (status == GTALLY_OK && shows_both_tables(state) && has_process(readings))
        status = show_processes_beneath(readings, elapsed_ns, error);
    if (is_table && is_by_process(state) && !has_process(readings))
        fputs("No process that this user may see has a GPU open.\n", out);
    if (is_live)
        gtally_screen_print_notes(&state->screen, out);
    return status;
}

static gtally_status watch_periods(monitor *state, gtally_readings *readings, gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; status == GTALLY_OK && i < state->watches.count; i++)
        status = gtally_watch_start(&state->watches.items[i], error);
    /* Half a sample late, so that each period's last sample is in. */
    const uint64_t start_ns = gtally_monotonic_ns() + sample_interval_ns(state) / 2;
    uint64_t elapsed_ns = 0;
    for (uint64_t i = 0; status == GTALLY_OK && (!state->count || i < state->count); i++) {
        collect_until(state, start_ns + elapsed_ns + state->period_ns);
        if (interrupted)
            break;
        elapsed_ns = (gtally_monotonic_ns() - start_ns) / state->period_ns * state->period_ns;
        for (size_t w = 0; w < state->watches.count; w++)
            end_period(state, &state->watches.items[w]);
        status = show(state, readings, elapsed_ns, error);
    }
    return status;
}

static int run(monitor *state)
{
    gtally_error error;
    gtally_status status = open_watches(state, &error);
    if (status == GTALLY_OK && state->address.length)
        status = open_server(state, &error);
    if (status != GTALLY_OK)
        return gtally_exit_for(status, &error);
    int exit_status = gtally_output_open(&state->output);
    if (exit_status != GTALLY_EXIT_OK)
        return exit_status;

    gtally_readings readings = {.watches = state->watches.items,
                                .watch_count = state->watches.count,
                                .out = state->output.file,
                                .json_lines = has_format(state, "jsonl"),
                                .by_process = is_by_process(state)};
    gtally_parse_format(readings.json_lines ? "json" : state->output.format, &readings.format,
                        NULL);
    exit_status = gtally_exit_for(watch_periods(state, &readings, &error), &error);
    status = gtally_readings_finish(&readings, &error);
    return exit_status == GTALLY_EXIT_OK ? gtally_exit_for(status, &error) : exit_status;
}

int gtally_command_monitor(int argc, char **argv)
{
    static const char *const formats[] = {"table", "csv", "json", "jsonl", "openmetrics", NULL};
    monitor state = {.output.formats = formats,
                     .output.is_live = true,
                     .period_ns = GTALLY_NS_PER_S,
                     .screen = GTALLY_SCREEN_INIT};
    gtally_parse_arguments(&parser, argc, argv, &state);
    catch_interrupts();
    int exit_status = gtally_selection_check_output(&state.selection, state.output.path);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = run(&state);
    exit_status = gtally_output_close(&state.output, exit_status);

    gtally_server_close(state.server);
    for (size_t i = 0; i < state.watches.count; i++)
        gtally_watch_close(&state.watches.items[i]);
    free(state.watches.items);
    gtally_context_destroy(state.context);
    gtally_definitions_destroy(state.definitions);
    gtally_selection_release(&state.selection);
    return exit_status;
}
