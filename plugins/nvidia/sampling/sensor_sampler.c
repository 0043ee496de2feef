/* Reads NVML's sensors at the end of each interval. */
#include "sampling/worker.h"
#include "source.h"

#include <sys/param.h>

/* A reading takes up to 3 ms, and most change only every 20 to 100 ms. */
#define SHORTEST_INTERVAL_NS (20 * GTALLY_NS_PER_MS)

typedef struct sensor_state {
    nvml_gpu gpu;
    uint64_t interval_ns;
    uint64_t start_ns;
    uint32_t count;
    const sensor *chosen[SENSOR_COUNT];
    double totals[SENSOR_COUNT]; /* the latest readings of sums */
} sensor_state;

static gtally_status open_sensors(void *opaque, gtally_source *source,
                                  const gtally_stream_config *config, uint64_t *interval_ns,
                                  gtally_error *error)
{
    sensor_state *state = opaque;
    const gtally_sampler_pass *pass = config->pass;
    for (; state->count < pass->raw_count; state->count++) {
        if (state->count == SENSOR_COUNT || pass->raws[state->count].event >= SENSOR_COUNT)
            return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT,
                               "the plan is for another version of this plugin");
        state->chosen[state->count] = &sensors[pass->raws[state->count].event];
    }
    *interval_ns = state->interval_ns = MAX(config->interval_ns, SHORTEST_INTERVAL_NS);
    return nvml_open(&state->gpu, source->pci_address, error);
}

static void read_row(sensor_state *state, double *raw)
{
    for (uint32_t i = 0; i < state->count; i++) {
        const sensor *from = state->chosen[i];
        const nvmlReturn_t result = from->read(&state->gpu, from->which, &raw[i]);
        if (result != NVML_SUCCESS)
            raw[i] = gtally_raw_missing(nvml_missing(result));
        if (from->combine != GTALLY_COMBINE_SUM)
            continue;
        const double earlier = state->totals[i];
        state->totals[i] = raw[i];
        if (!gtally_raw_reason(raw[i]))
            raw[i] = gtally_raw_reason(earlier) ? earlier : raw[i] - earlier;
    }
}

static gtally_status start_sensors(void *opaque, gtally_error *error)
{
    (void)error;
    sensor_state *state = opaque;
    double discarded[SENSOR_COUNT];
    read_row(state, discarded);
    state->start_ns = gtally_monotonic_ns();
    return GTALLY_OK;
}

static gtally_status run_sensors(void *opaque, gtally_stream_sampler *stream, gtally_error *error)
{
    (void)error;
    sensor_state *state = opaque;
    gtally_interval row = {.end_ns = state->start_ns, .ordinal = GTALLY_NO_ORDINAL};
    for (bool is_last = false; !is_last;) {
        /* On a grid, so that a late reading does not shift those after it. */
        const uint64_t into_step_ns = (row.end_ns - state->start_ns) % state->interval_ns;
        is_last = !worker_sleep_until(stream, row.end_ns - into_step_ns + state->interval_ns);
        row.start_ns = row.end_ns;
        row.end_ns = gtally_monotonic_ns();
        double raw[SENSOR_COUNT];
        read_row(state, raw);
        worker_add_row(stream, row, raw);
    }
    return GTALLY_OK;
}

static void close_sensors(void *opaque)
{
    nvml_close(&((sensor_state *)opaque)->gpu);
}

const worker_kind sensor_sampler = {sizeof(sensor_state), open_sensors, start_sensors, run_sensors,
                                    close_sensors};
