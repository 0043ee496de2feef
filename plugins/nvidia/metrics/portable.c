#include "metrics/portable.h"

#define NAMED(text, group_, unit_, description_) \
    { \
        .struct_size = sizeof(gtally_counter_info), .name = (text), .group = (group_), \
        .unit = (unit_), .description = (description_), .formula = CHIP_PREFIX text \
    }

#define OF_PEAK(counter) counter ".sum.pct_of_peak_sustained_elapsed"

const portable_name portable_names[PORTABLE_COUNT] = {
    {NAMED("gpu.busy", "Shaders", "%", "Share of the time that the graphics engine had work."),
     FIRST_OF,
     {OF_PEAK("gr__cycles_active")}},
    {NAMED("shader.waves", "Shaders", "count", "Warps launched, in all stages."),
     FIRST_OF,
     {"sm__warps_launched.sum"}},
    {NAMED("shader.groups", "Shaders", "count", "Compute work groups launched."),
     FIRST_OF,
     {"gr__ctas_launched.sum", "sm__ctas_launched.sum"}},
    {NAMED("shader.instructions", "Shaders", "count", "Instructions run, once for each warp."),
     FIRST_OF,
     {"sm__inst_executed_realtime.sum", "sm__inst_executed.sum"}},
    {NAMED("shader.busy", "Shaders", "%", "Share of the time that the average SM held a warp."),
     FIRST_OF,
     {OF_PEAK("sm__cycles_active")}},
    {NAMED("shader.occupancy", "Occupancy", "%", "Share of the warp slots in use."),
     FIRST_OF,
     {OF_PEAK("sm__warps_active_realtime"), OF_PEAK("sm__warps_active")}},
    {NAMED("compute.occupancy", "Occupancy", "%", "Share of the warp slots held by compute work."),
     FIRST_OF,
     {OF_PEAK("sm__warps_active_shader_cs_realtime")}},
    {NAMED("fragment.occupancy", "Occupancy", "%",
           "Share of the warp slots held by fragment work."),
     FIRST_OF,
     {OF_PEAK("sm__warps_active_shader_ps_realtime")}},
    {NAMED("vertex.occupancy", "Occupancy", "%",
           "Share of the warp slots held by the stages before the rasteriser."),
     FIRST_OF,
     {OF_PEAK("sm__warps_active_shader_vtg_realtime")}},
    {NAMED("alu.utilization", "Shaders", "%",
           "Share of peak reached by instruction issue or the busiest arithmetic pipe."),
     GREATEST_OF,
     {OF_PEAK("sm__inst_executed_realtime"), OF_PEAK("sm__inst_executed_pipe_alu_realtime"),
      OF_PEAK("sm__inst_executed_pipe_fmaheavy_realtime"),
      OF_PEAK("sm__inst_executed_pipe_xu_realtime"),
      OF_PEAK("sm__pipe_fp64_cycles_active_realtime"),
      OF_PEAK("sm__pipe_tensor_cycles_active_realtime")}},
    {NAMED("dram.read_bytes", "Memory", "bytes", "Bytes read from the GPU's memory."),
     FIRST_OF,
     {"dram__bytes_read.sum", "dram__bytes_op_read.sum"}},
    {NAMED("dram.write_bytes", "Memory", "bytes", "Bytes written to the GPU's memory."),
     FIRST_OF,
     {"dram__bytes_write.sum", "dram__bytes_op_write.sum"}},
    {NAMED("dram.utilization", "Memory", "%", "Share of the memory's peak bandwidth reached."),
     FIRST_OF,
     {OF_PEAK("dram__bytes")}},
    {NAMED("l2.utilization", "Memory", "%", "Share of the L2 cache's peak bandwidth reached."),
     FIRST_OF,
     {OF_PEAK("lts__t_sectors")}},
    {NAMED("l1.utilization", "Memory", "%",
           "Share of peak reached by the L1 cache, with shared memory and textures."),
     GREATEST_OF,
     {OF_PEAK("l1tex__data_pipe_lsu_wavefronts"),
      OF_PEAK("l1tex__data_pipe_tex_wavefronts_realtime")}},
    {NAMED("memory.utilization", "Memory", "%",
           "Share of peak reached by the busiest of the memory, L2 and L1."),
     GREATEST_OF,
     {OF_PEAK("dram__bytes"), OF_PEAK("lts__t_sectors"), OF_PEAK("l1tex__data_pipe_lsu_wavefronts"),
      OF_PEAK("l1tex__data_pipe_tex_wavefronts_realtime")}},
    {NAMED("l2.hit_rate", "Memory", "%", "Share of the L2 cache's sector lookups that hit."),
     FIRST_OF,
     {"lts__t_sector_hit_rate.pct", "lts__average_t_sector_hit_rate_realtime.pct"}},
};

static bool can_sample(const chip_metrics *metrics, const char *name, found_metric *found)
{
    gtally_error ignored;
    return chip_metrics_find(metrics, name, found) &&
           chip_metrics_fit(metrics, &(const char *){found->name}, 1, &ignored) == GTALLY_OK;
}

void write_portable_formula(const chip_metrics *metrics, const portable_name *portable,
                            char formula[FORMULA_BYTES])
{
    const bool takes_all = portable->rule == GREATEST_OF;
    char *end = formula;
    for (size_t i = 0; i < MOST_CANDIDATES && portable->candidates[i]; i++) {
        found_metric found;
        if (!metrics || !can_sample(metrics, portable->candidates[i], &found))
            continue;
        if (takes_all)
            end = stpcpy(end, end == formula ? "max(" : ", ");
        end = stpcpy(end, found.name);
        if (!takes_all)
            return;
    }
    if (end == formula)
        snprintf(formula, FORMULA_BYTES, PM_BLOCK ".%s", portable->candidates[0]);
    else
        stpcpy(end, ")");
}
