/* The portable names. A plugin maps them onto what it has; where none does, they stay known, and
 * their values are missing. */
#include "core/catalog/catalog_state.h"

#define PORTABLE(name_, unit_, description_) \
    { \
        .struct_size = sizeof(gtally_counter_info), .name = (name_), .group = "Portable", \
        .unit = (unit_), .description = (description_), .formula = "" \
    }

static const gtally_counter_info names[] = {
    PORTABLE("gpu.time", "ns", "Time from the end of the work before to the end of this work"),
    PORTABLE("input.vertices", "count", "Vertices read by the input assembler"),
    PORTABLE("input.primitives", "count", "Primitives made by the input assembler"),
    PORTABLE("vertex.invocations", "count", "Runs of the vertex shader"),
    PORTABLE("fragment.invocations", "count", "Runs of the fragment shader"),
    PORTABLE("compute.invocations", "count", "Runs of the compute shader"),
    PORTABLE("samples.passed", "count", "Samples that passed the depth and stencil tests"),
    PORTABLE("shader.waves", "count", "Waves, or warps, launched"),
    PORTABLE("shader.instructions", "count", "Instructions run, counted once for each wave"),
    PORTABLE("shader.occupancy", "%", "Share of the wave slots in use"),
    PORTABLE("alu.utilization", "%", "Share of its peak that the busiest arithmetic unit reached"),
    PORTABLE("memory.utilization", "%",
             "Share of its peak that the busiest level of memory reached"),
    PORTABLE("dram.read_bytes", "bytes", "Bytes read from the GPU's memory"),
    PORTABLE("dram.write_bytes", "bytes", "Bytes written to the GPU's memory"),
    PORTABLE("l2.hit_rate", "%", "Share of the L2 cache's requests that hit"),
    PORTABLE("gpu.busy", "%", "Share of the time that the GPU had work"),
    PORTABLE("gpu.clock", "MHz", "The shader cores' clock"),
    PORTABLE("gpu.power", "W", "Power drawn"),
    PORTABLE("gpu.temperature", "°C", "The chip's temperature"),
    PORTABLE("memory.used", "bytes", "The GPU's memory in use"),
};

const gtally_counter_table gtally_portable_names = {.struct_size = sizeof gtally_portable_names,
                                                    .counters = names,
                                                    .counter_count = GTALLY_COUNT_OF(names)};
