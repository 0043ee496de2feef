/* RADV's captures: an .rgp file in /tmp with the counters that RADV_SPM_COUNTERS_CONFIG lists. Each
 * dispatch that runs makes one, so a program has one in each submit. A capture has three intervals.
 * In each, a maximum is the workgroups plus the event's id, and a sum is ten times that. */
#include "simulated/traits/amd/gpu.h"
#include "simulated/traits/amd/rgp_writing.h"
#include "simulated/traits/clock.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { INTERVALS = 3, MAX_LINES = 64, INSTANCES = 10 };

typedef struct listed {
    char name[96];
    bool is_group;
    double value;
} listed;

static uint32_t read_list(listed lines[MAX_LINES], uint64_t workgroups)
{
    FILE *file = fopen(getenv("RADV_SPM_COUNTERS_CONFIG"), "re");
    uint32_t count = 0;
    for (char text[256]; file && count < MAX_LINES && fgets(text, sizeof text, file); count++) {
        listed *line = &lines[count];
        line->is_group = text[0] == '[';
        sscanf(text + line->is_group, "%95[^]=]", line->name);
        const char *event = strchr(text, ',');
        line->value = (double)(workgroups + (event ? strtoul(event + 1, NULL, 0) : 0)) *
                      (strstr(text, ",sum") ? INSTANCES : 1);
    }
    if (file)
        fclose(file);
    return count;
}

static void put_records(FILE *file, const listed *lines, uint32_t count, bool of_groups)
{
    const uint32_t fixed = of_groups ? 20 : 24;
    for (const listed *line = lines; line < lines + count; line++) {
        const uint32_t length = (uint32_t)strlen(line->name);
        if (line->is_group == of_groups) {
            fwrite((uint32_t[6]){fixed + length, fixed, length}, fixed, 1, file);
            fputs(line->name, file);
        }
    }
}

static void put_counters(FILE *file, uint64_t workgroups)
{
    listed lines[MAX_LINES];
    const uint32_t count = read_list(lines, workgroups);
    uint32_t groups = 0;
    for (uint32_t i = 0; i < count; i++)
        groups += lines[i].is_group;
    const long start = rgp_begin_chunk(file, RGP_DERIVED_COUNTERS, 0);
    RGP_PUT(file, uint32_t, 44, 0, INTERVALS, groups, count - groups, 0, 4096);
    RGP_PUT(file, uint64_t, 4096, 2 * 4096, 3 * 4096);
    put_records(file, lines, count, true);
    put_records(file, lines, count, false);
    for (const listed *line = lines; line < lines + count; line++)
        if (!line->is_group)
            RGP_PUT(file, double, line->value, line->value, line->value);
    rgp_end_chunk(file, start);
}

static void put_times(FILE *file, uint64_t start_ns)
{
    long start = rgp_begin_chunk(file, RGP_QUEUE_TIMINGS, 1);
    RGP_PUT(file, uint32_t, 0, 0, 1, 56);
    RGP_PUT(file, uint64_t, 0, 0, 0, 0, start_ns, sim_ticks_at(start_ns, 0),
            sim_ticks_at(sim_now_ns(), 0));
    rgp_end_chunk(file, start);
    start = rgp_begin_chunk(file, RGP_CALIBRATION, 0);
    RGP_PUT(file, uint64_t, start_ns, sim_ticks_at(start_ns, 0), 0);
    rgp_end_chunk(file, start);
}

static void capture(const sim_execution *execution, const void *workgroups)
{
    char path[64];
    snprintf(path, sizeof path, "/tmp/simulated-%d_submit%ju.rgp", getpid(),
             (uintmax_t)execution->serial);
    FILE *file = fopen(path, "wxe");
    if (!file) {
        sim_violation("cannot write %s", path);
        return;
    }
    rgp_put_header(file);
    const long start = rgp_begin_chunk(file, RGP_CHIP, 0);
    RGP_PUT(file, uint64_t, 0, 0, 0, sim_setting("GTALLY_SIM_DEVICE_ID", 0));
    rgp_end_chunk(file, start);
    put_times(file, execution->start_ns);
    sim_amd_put_thread_traces(file, *(const uint64_t *)workgroups, true);
    put_counters(file, *(const uint64_t *)workgroups);
    fflush(file);
    if (ftruncate(fileno(file), ftell(file) - sim_setting("GTALLY_SIM_AMD_CUT_TRACE_BYTES", 0)) !=
        0)
        sim_violation("cannot cut %s", path);
    fclose(file);
}

static void note_command(sim_commands *commands, const sim_command *command)
{
    if (command->work.workgroups && getenv("MESA_VK_TRACE_PER_SUBMIT"))
        sim_record(commands->handle, capture, &command->work.workgroups, sizeof(uint64_t));
}

const sim_trait sim_radv_capture_trait = {.variable = "RADV_SPM_COUNTERS_CONFIG",
                                          .command_recorded = note_command};
