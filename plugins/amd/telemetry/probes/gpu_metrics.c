#include "probes/gpu_metrics.h"

#include <gputally/abi/helpers.h>

typedef enum layout { DISCRETE, APU_2, APU_3, LAYOUT_COUNT } layout;

/* A later revision of a layout only adds fields at the end. Those left out, 1.0, 1.4 and later, and
 * 2.0, have layouts of their own. */
static const struct version {
    uint8_t format;
    uint8_t revision;
    uint16_t bytes;
    layout layout;
} versions[] = {
    {1, 1, 96, DISCRETE}, {1, 2, 104, DISCRETE}, {1, 3, 120, DISCRETE}, {2, 1, 120, APU_2},
    {2, 2, 128, APU_2},   {2, 3, 152, APU_2},    {2, 4, 168, APU_2},    {3, 0, 264, APU_3},
};

typedef struct field {
    uint16_t offset;
    uint8_t bytes;        /* 0: this layout lacks it */
    uint8_t min_revision; /* older ones lack it, or have padding there */
    double units;         /* in one unit of the reading */
    uint64_t flag_mask;   /* not 0: the reading is 100 % while any of these bits is set */
} field;

#define U16(at, per_unit) \
    { \
        .offset = (at), .bytes = 2, .units = (per_unit) \
    }
#define U32(at, per_unit) \
    { \
        .offset = (at), .bytes = 4, .units = (per_unit) \
    }
#define THROTTLERS(mask) \
    { \
        [DISCRETE] = {.offset = 112, .bytes = 8, .min_revision = 3, .flag_mask = UINT64_C(mask)}, \
        [APU_2] = {.offset = 120, .bytes = 8, .min_revision = 2, .flag_mask = UINT64_C(mask)}, \
    }

/* Where an APU's unit depends on its firmware, the reading is named "_raw" and left unscaled. */
static const struct metric {
    probe_reading reading;
    field fields[LAYOUT_COUNT];
} metrics[] = {
    {{"metrics.temperature", "°C", "The edge temperature; on an APU, the graphics core's.", 0},
     {U16(4, 1), U16(4, 100), U16(4, 100)}},
    {{"metrics.hotspot_temperature", "°C", "The temperature of the hottest place on the chip.", 0},
     {[DISCRETE] = U16(6, 1)}},
    {{"metrics.memory_temperature", "°C", "The temperature of the memory.", 0},
     {[DISCRETE] = U16(8, 1)}},
    {{"metrics.soc_temperature", "°C", "The temperature of an APU's system agent.", 0},
     {[APU_2] = U16(6, 100), [APU_3] = U16(6, 100)}},
    {{"metrics.gfx_activity", "%", "How busy the graphics core was.", 0},
     {[DISCRETE] = U16(16, 1)}},
    {{"metrics.memory_activity", "%", "How busy the memory controller was.", 0},
     {[DISCRETE] = U16(18, 1)}},
    {{"metrics.media_activity", "%", "How busy the video engines were.", 0},
     {[DISCRETE] = U16(20, 1)}},
    {{"metrics.gfx_activity_raw", "count",
      "How busy an APU's graphics core was, in its firmware's unit: 1 % or 0.01 %.", 0},
     {[APU_2] = U16(28, 1), [APU_3] = U16(42, 1)}},
    {{"metrics.media_activity_raw", "count",
      "How busy an APU's video engines were, in its firmware's unit: 1 % or 0.01 %.", 0},
     {[APU_2] = U16(30, 1), [APU_3] = U16(44, 1)}},
    {{"metrics.socket_power", "W", "The power that the whole chip draws.", 0},
     {[DISCRETE] = U16(22, 1), [APU_3] = U32(112, 1000)}},
    {{"metrics.socket_power_raw", "count",
      "The power that an APU before Strix draws, in its firmware's unit: W or mW.", 0},
     {[APU_2] = U16(40, 1)}},
    {{"metrics.gfx_power", "W",
      "The power that an APU's graphics core draws. Some desktop APUs give 25 W for an idle one.",
      GTALLY_UNRELIABLE},
     {[APU_2] = U16(46, 1000), [APU_3] = U32(124, 1000)}},
    {{"metrics.average_gfx_clock", "MHz", "The shader clock, averaged by the firmware.", 0},
     {U16(40, 1), U16(64, 1), U16(174, 1)}},
    {{"metrics.average_memory_clock", "MHz",
      "The memory clock, averaged by the firmware. Some cards give twice the true figure.",
      GTALLY_UNRELIABLE},
     {U16(44, 1), U16(68, 1), U16(186, 1)}},
    {{"metrics.gfx_clock", "MHz", "The shader clock at this moment.", 0},
     {[DISCRETE] = U16(54, 1), [APU_2] = U16(76, 1)}},
    {{"metrics.memory_clock", "MHz", "The memory clock at this moment.", 0},
     {[DISCRETE] = U16(58, 1), [APU_2] = U16(80, 1)}},
    {{"metrics.fan_speed", "rpm", "The speed of the fan.", 0}, {[DISCRETE] = U16(72, 1)}},
    {{"metrics.gfx_voltage", "V", "The graphics core's voltage.", 0},
     {[DISCRETE] = {.offset = 106, .bytes = 2, .min_revision = 3, .units = 1000}}},
    {{"metrics.dram_read_rate", "MB/s", "The rate at which the whole APU reads memory.", 0},
     {[APU_3] = U16(94, 1)}},
    {{"metrics.dram_write_rate", "MB/s", "The rate at which the whole APU writes memory.", 0},
     {[APU_3] = U16(96, 1)}},
    {{"throttle.power", "%", "How much of the time a power limit held the clocks down.", 0},
     THROTTLERS(0xffff)},
    {{"throttle.current", "%", "How much of the time a current limit held the clocks down.", 0},
     THROTTLERS(0xffff0000)},
    {{"throttle.thermal", "%",
      "How much of the time heat held the clocks down. Some cards say so while cool and idle.",
      GTALLY_UNRELIABLE},
     THROTTLERS(0xffff00000000)},
};
_Static_assert(GTALLY_COUNT_OF(metrics) <= MAX_READINGS, "too many readings");

enum { HEADER_BYTES = 4 };

static uint64_t load(const uint8_t *bytes, uint32_t count)
{
    uint64_t number = 0;
    while (count-- > 0)
        number = number << 8 | bytes[count];
    return number;
}

static double decode_field(const uint8_t *table, const struct version *version, const field *place)
{
    if (place->bytes == 0 || version->revision < place->min_revision)
        return gtally_raw_missing(GTALLY_MISSING_UNSUPPORTED);
    const uint64_t number = load(table + place->offset, place->bytes);
    if (number == UINT64_MAX >> (64 - 8 * place->bytes))
        return gtally_raw_missing(GTALLY_MISSING_UNSUPPORTED);
    if (place->flag_mask)
        return number & place->flag_mask ? 100 : 0;
    return (double)number / place->units;
}

gtally_status gpu_metrics_decode(const uint8_t *bytes, size_t length, double values[MAX_READINGS],
                                 gtally_error *error)
{
    if (length < HEADER_BYTES)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "is cut short: it has %zu bytes", length);
    const struct version *version = NULL;
    for (size_t i = 0; i < GTALLY_COUNT_OF(versions); i++)
        if (versions[i].format == bytes[2] && versions[i].revision == bytes[3])
            version = &versions[i];
    if (!version)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED, "has the unknown version %u.%u",
                           bytes[2], bytes[3]);
    const size_t declared = load(bytes, 2);
    const size_t usable = declared < length ? declared : length;
    if (usable < version->bytes)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "is cut short: it has %zu of version %u.%u's %u bytes", usable,
                           version->format, version->revision, version->bytes);
    for (size_t i = 0; i < GTALLY_COUNT_OF(metrics); i++)
        values[i] = decode_field(bytes, version, &metrics[i].fields[version->layout]);
    return GTALLY_OK;
}

static const probe_reading *reading_at(uint32_t index)
{
    return &metrics[index].reading;
}

#define USE_SENSORS "gpu.clock, gpu.power and gpu.temperature do not need it"

static gtally_status check(const amd_card *card, gtally_error *error)
{
    if (card_has_file(card, "gpu_metrics"))
        return GTALLY_OK;
    return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                       "this card has no gpu_metrics file; " USE_SENSORS);
}

static void read_metrics(void *state, const probe_config *config, double values[MAX_READINGS])
{
    if (card_is_asleep(config->card)) {
        probe_all_missing(values, GTALLY_MISSING_ASLEEP);
        return;
    }
    char bytes[1024];
    const ssize_t length = card_read(config->card, "gpu_metrics", bytes, sizeof bytes);
    if (length < 0) {
        probe_all_missing(values, card_missing_from_errno((int)-length));
        return;
    }
    gtally_error cause;
    const gtally_status status =
        gpu_metrics_decode((const uint8_t *)bytes, (size_t)length, values, &cause);
    if (status == GTALLY_OK)
        return;
    probe_all_missing(values, missing_from_status(status));
    bool *warned = state;
    if (!*warned) {
        gtally_host_log(config->host, GTALLY_LOG_WARNING, "gpu_metrics of %s %s; " USE_SENSORS,
                        config->card->pci_address, cause.message);
    }
    *warned = true;
}

const probe metrics_probe = {
    .sampler = "gpu-metrics",
    .block = "GPU_METRICS",
    .group = "Firmware metrics",
    .reading_count = GTALLY_COUNT_OF(metrics),
    .reading = reading_at,
    .state_bytes = sizeof(bool),
    .check = check,
    .read = read_metrics,
};
