/* Clocks, power, temperatures and memory, in the units that the kernel has made uniform. */
#include "probes/lazy_node.h"

#include <ctype.h>
#include <gputally/abi/helpers.h>
#include <stdlib.h>

/* Newer than Debian 12's headers. */
enum { SENSOR_PEAK_SCLK = 10, SENSOR_PEAK_MCLK = 11 };

/* A reading comes from the first of its sources that the card has, in the order below. */
typedef struct sysfs_sensor {
    probe_reading reading;
    const char *hwmon_file;
    const char *other_hwmon_file;
    const char *device_file;
    double file_units; /* in one unit of the reading */
    uint32_t ioctl_sensor;
    double ioctl_units;
    const char *levels_file; /* a list of clock levels, with the current one starred */
    bool may_be_placeholder; /* some APUs' drivers lack it, and always give 0 */
} sysfs_sensor;

typedef struct sysfs_state {
    lazy_node node;
    uint32_t has_moved; /* bit i: reading i has been above 0 */
} sysfs_state;

static const sysfs_sensor sensors[] = {
    {{"device.busy", "%", "How much of the time the GPU had work, by the driver's own account.", 0},
     .device_file = "gpu_busy_percent",
     .file_units = 1,
     .ioctl_sensor = AMDGPU_INFO_SENSOR_GPU_LOAD,
     .ioctl_units = 1},
    {{"memory.busy", "%", "How much of the time the memory controller had work.", 0},
     .device_file = "mem_busy_percent",
     .file_units = 1},
    {{"gpu.clock", "MHz", "The shader clock.", 0},
     .hwmon_file = "freq1_input",
     .file_units = 1e6,
     .ioctl_sensor = AMDGPU_INFO_SENSOR_GFX_SCLK,
     .ioctl_units = 1,
     .levels_file = "pp_dpm_sclk"},
    {{"memory.clock", "MHz", "The memory clock.", 0},
     .hwmon_file = "freq2_input",
     .file_units = 1e6,
     .ioctl_sensor = AMDGPU_INFO_SENSOR_GFX_MCLK,
     .ioctl_units = 1,
     .levels_file = "pp_dpm_mclk"},
    {{"gpu.power", "W", "The power that the chip draws. On an APU that includes the CPU.", 0},
     .hwmon_file = "power1_average",
     .other_hwmon_file = "power1_input",
     .file_units = 1e6,
     .ioctl_sensor = AMDGPU_INFO_SENSOR_GPU_AVG_POWER,
     .ioctl_units = 1},
    {{"gpu.power_limit", "W", "The power above which the firmware lowers the clocks.", 0},
     .hwmon_file = "power1_cap",
     .file_units = 1e6},
    {{"gpu.voltage", "V", "The graphics core's voltage.", 0},
     .hwmon_file = "in0_input",
     .file_units = 1e3,
     .ioctl_sensor = AMDGPU_INFO_SENSOR_VDDGFX,
     .ioctl_units = 1e3,
     .may_be_placeholder = true},
    {{"gpu.temperature", "°C", "The temperature at the edge of the chip.", 0},
     .hwmon_file = "temp1_input",
     .file_units = 1e3,
     .ioctl_sensor = AMDGPU_INFO_SENSOR_GPU_TEMP,
     .ioctl_units = 1e3},
    {{"gpu.hotspot_temperature", "°C", "The temperature of the hottest place on the chip.", 0},
     .hwmon_file = "temp2_input",
     .file_units = 1e3},
    {{"memory.temperature", "°C", "The temperature of the memory.", 0},
     .hwmon_file = "temp3_input",
     .file_units = 1e3},
    {{"fan.speed", "rpm", "The speed of the fan.", 0}, .hwmon_file = "fan1_input", .file_units = 1},
    {{"memory.used", "bytes", "Video memory in use, by all processes.", 0},
     .device_file = "mem_info_vram_used",
     .file_units = 1},
    {{"memory.total", "bytes", "The size of the video memory.", 0},
     .device_file = "mem_info_vram_total",
     .file_units = 1},
    {{"memory.system_used", "bytes", "System memory that is mapped for the GPU (GTT).", 0},
     .device_file = "mem_info_gtt_used",
     .file_units = 1},
    {{"gpu.stable_clock", "MHz", "The shader clock of the power state 'stable'.", 0},
     .ioctl_sensor = AMDGPU_INFO_SENSOR_STABLE_PSTATE_GFX_SCLK,
     .ioctl_units = 1,
     .may_be_placeholder = true},
    {{"memory.stable_clock", "MHz", "The memory clock of the power state 'stable'.", 0},
     .ioctl_sensor = AMDGPU_INFO_SENSOR_STABLE_PSTATE_GFX_MCLK,
     .ioctl_units = 1,
     .may_be_placeholder = true},
    {{"gpu.peak_clock", "MHz", "The shader clock of the power state 'peak'.", 0},
     .ioctl_sensor = SENSOR_PEAK_SCLK,
     .ioctl_units = 1,
     .may_be_placeholder = true},
    {{"memory.peak_clock", "MHz", "The memory clock of the power state 'peak'.", 0},
     .ioctl_sensor = SENSOR_PEAK_MCLK,
     .ioctl_units = 1,
     .may_be_placeholder = true},
};
_Static_assert(GTALLY_COUNT_OF(sensors) <= MAX_READINGS, "too many readings");

static const probe_reading *reading_at(uint32_t index)
{
    return &sensors[index].reading;
}

static double read_number(const amd_card *card, const char *name, double units)
{
    char text[64];
    const ssize_t length = card_read(card, name, text, sizeof text);
    if (length < 0)
        return gtally_raw_missing(card_missing_from_errno((int)-length));
    char *end;
    const long long number = strtoll(text, &end, 10);
    if (end == text || (*end && !isspace((unsigned char)*end)))
        return gtally_raw_missing(GTALLY_MISSING_DRIVER);
    return (double)number / units;
}

static double read_hwmon(const amd_card *card, const char *name, double units)
{
    char path[64];
    snprintf(path, sizeof path, "%s/%s", card->hwmon, name);
    return read_number(card, path, units);
}

/* Lines read "1: 456Mhz *". */
static double read_current_level(const amd_card *card, const char *name)
{
    char text[1024];
    const ssize_t length = card_read(card, name, text, sizeof text);
    if (length < 0)
        return gtally_raw_missing(card_missing_from_errno((int)-length));
    const char *star = strchr(text, '*');
    const char *colon = star ? memrchr(text, ':', (size_t)(star - text)) : NULL;
    unsigned megahertz;
    if (!colon || sscanf(colon, ": %9u", &megahertz) != 1)
        return gtally_raw_missing(GTALLY_MISSING_DRIVER);
    return megahertz;
}

static double read_ioctl(lazy_node *lazy, const probe_config *config, const sysfs_sensor *source)
{
    const gtally_missing problem = lazy_node_open(lazy, config);
    if (problem)
        return gtally_raw_missing(problem);
    uint32_t number = 0;
    const int result = lazy->node.amdgpu_query_sensor_info(lazy->node.device, source->ioctl_sensor,
                                                           sizeof number, &number);
    return result < 0 ? gtally_raw_missing(card_missing_from_errno(-result))
                      : number / source->ioctl_units;
}

static bool lacks(double value)
{
    return gtally_raw_reason(value) == GTALLY_MISSING_UNSUPPORTED;
}

static double read_sensor(lazy_node *lazy, const probe_config *config, const sysfs_sensor *source)
{
    const amd_card *card = config->card;
    double value = gtally_raw_missing(GTALLY_MISSING_UNSUPPORTED);
    if (source->hwmon_file && card->hwmon[0])
        value = read_hwmon(card, source->hwmon_file, source->file_units);
    if (lacks(value) && source->other_hwmon_file && card->hwmon[0])
        value = read_hwmon(card, source->other_hwmon_file, source->file_units);
    if (lacks(value) && source->device_file)
        value = read_number(card, source->device_file, source->file_units);
    if (lacks(value) && source->ioctl_sensor)
        value = read_ioctl(lazy, config, source);
    if (source->levels_file &&
        (lacks(value) || gtally_raw_reason(value) == GTALLY_MISSING_PERMISSION)) {
        const double level = read_current_level(card, source->levels_file);
        value = lacks(level) ? value : level;
    }
    return value;
}

static void read_sensors(void *opaque, const probe_config *config, double values[MAX_READINGS])
{
    sysfs_state *state = opaque;
    if (card_is_asleep(config->card)) {
        probe_all_missing(values, GTALLY_MISSING_ASLEEP);
        return;
    }
    for (uint32_t i = 0; i < GTALLY_COUNT_OF(sensors); i++) {
        if (!(config->wanted >> i & 1))
            continue;
        values[i] = read_sensor(&state->node, config, &sensors[i]);
        state->has_moved |= (uint32_t)(values[i] > 0) << i;
        if (values[i] == 0 && sensors[i].may_be_placeholder && !(state->has_moved >> i & 1))
            values[i] = gtally_raw_missing(GTALLY_MISSING_UNSUPPORTED);
    }
}

static void close_sensors(void *state)
{
    render_node_close(&((sysfs_state *)state)->node.node);
}

const probe sensor_probe = {
    .sampler = "sensors",
    .block = "SENSORS",
    .group = "Sensors",
    .reading_count = GTALLY_COUNT_OF(sensors),
    .reading = reading_at,
    .state_bytes = sizeof(sysfs_state),
    .read = read_sensors,
    .close = close_sensors,
};
