#include "metrics/portable.h"

#define NAMED(text, group_, unit_, description_) \
    { \
        .struct_size = sizeof(gtally_counter_info), .name = (text), .group = (group_), \
        .unit = (unit_), .description = (description_), .formula = CHIP_PREFIX text \
    }

#define OF_PEAK(counter) counter ".sum.pct_of_peak_sustained_elapsed"

/* With the tensor cores, it is FP16 on Turing and FP64 on GA100. */
#define SHARED_PIPE OF_PEAK("sm__pipe_shared_cycles_active_realtime")

/* clang-format off */
#define DRAM {"DRAM", .candidates = {OF_PEAK("dram__bytes"), "dramc__throughput.avg.pct_of_peak_sustained_elapsed"}}
#define L2 {"the L2 cache", .candidates = {OF_PEAK("lts__t_sectors")}}
#define L1_LOADS {"the L1 cache's loads and stores", .candidates = {OF_PEAK("l1tex__data_pipe_lsu_wavefronts")}}
#define L1_TEXTURES {"the L1 cache's textures", .candidates = {OF_PEAK("l1tex__data_pipe_tex_wavefronts_realtime")}}
/* clang-format on */

const portable_name portable_names[PORTABLE_COUNT] = {
    {NAMED("gpu.busy", "Shaders", "%", "Share of the time that the graphics engine had work."),
     {{.candidates = {OF_PEAK("gr__cycles_active")}}}},
    {NAMED("shader.waves", "Shaders", "count", "Warps launched, in all stages."),
     {{.candidates = {"sm__warps_launched.sum"}}}},
    {NAMED("shader.groups", "Shaders", "count", "Compute work groups launched."),
     {{.candidates = {"gr__ctas_launched.sum", "sm__ctas_launched.sum"}}}},
    {NAMED("shader.instructions", "Shaders", "count", "Instructions run, once for each warp."),
     {{.candidates = {"sm__inst_executed_realtime.sum", "sm__inst_executed.sum"}}}},
    {NAMED("shader.busy", "Shaders", "%", "Share of the time that the average SM held a warp."),
     {{.candidates = {OF_PEAK("sm__cycles_active")}}}},
    {NAMED("shader.occupancy", "Occupancy", "%", "Share of the warp slots in use."),
     {{.candidates = {OF_PEAK("sm__warps_active_realtime"), OF_PEAK("sm__warps_active")}}}},
    {NAMED("compute.occupancy", "Occupancy", "%", "Share of the warp slots held by compute work."),
     {{.candidates = {OF_PEAK("sm__warps_active_shader_cs_realtime")}}}},
    {NAMED("fragment.occupancy", "Occupancy", "%",
           "Share of the warp slots held by fragment work."),
     {{.candidates = {OF_PEAK("sm__warps_active_shader_ps_realtime")}}}},
    {NAMED("vertex.occupancy", "Occupancy", "%",
           "Share of the warp slots held by the stages before the rasteriser."),
     {{.candidates = {OF_PEAK("sm__warps_active_shader_vtg_realtime")}}}},
    {NAMED("alu.utilization", "Shaders", "%",
           "Share of peak reached by instruction issue or the busiest arithmetic pipe."),
     {{"instruction issue", .candidates = {OF_PEAK("sm__inst_executed_realtime")}},
      {"the integer pipe", .candidates = {OF_PEAK("sm__inst_executed_pipe_alu_realtime")}},
      {"the FP32 pipe", .candidates = {OF_PEAK("sm__inst_executed_pipe_fmaheavy_realtime"),
                                       OF_PEAK("sm__inst_executed_pipe_fma_realtime"),
                                       OF_PEAK("sm__pipe_fma_cycles_active")}},
      {"the transcendental pipe", .candidates = {OF_PEAK("sm__inst_executed_pipe_xu_realtime")}},
      {"the FP64 pipe",
       .candidates = {OF_PEAK("sm__pipe_fp64_cycles_active_realtime"), SHARED_PIPE},
       .last_only_on = "GA100", .stand_alone = OF_PEAK("sm__inst_executed_pipe_fp64")},
      {"the tensor pipe",
       .candidates = {OF_PEAK("sm__pipe_tensor_cycles_active_realtime"), SHARED_PIPE}}}},
    {NAMED("dram.read_bytes", "Memory", "bytes", "Bytes read from the GPU's memory."),
     {{.candidates = {"dram__bytes_read.sum", "dram__bytes_op_read.sum"}}}},
    {NAMED("dram.write_bytes", "Memory", "bytes", "Bytes written to the GPU's memory."),
     {{.candidates = {"dram__bytes_write.sum", "dram__bytes_op_write.sum"}}}},
    {NAMED("dram.utilization", "Memory", "%", "Share of the memory's peak bandwidth reached."),
     {DRAM}},
    {NAMED("l2.utilization", "Memory", "%", "Share of the L2 cache's peak bandwidth reached."),
     {L2}},
    {NAMED("l1.utilization", "Memory", "%",
           "Share of peak reached by the L1 cache, with shared memory and textures."),
     {L1_LOADS, L1_TEXTURES}},
    {NAMED("memory.utilization", "Memory", "%",
           "Share of peak reached by the busiest of the memory, L2 and L1."),
     {DRAM, L2, L1_LOADS, L1_TEXTURES}},
    {NAMED("l2.hit_rate", "Memory", "%", "Share of the L2 cache's sector lookups that hit."),
     {{.candidates = {"lts__t_sector_hit_rate.pct",
                      "lts__average_t_sector_hit_rate_realtime.pct"}}}},
};

#define DERIVED(text, group_, unit_, description_, formula_) \
    { \
        .struct_size = sizeof(gtally_counter_info), .name = (text), .group = (group_), \
        .unit = (unit_), .description = (description_), .formula = (formula_) \
    }

/* Graphics work on a Hopper GPU reaches only four of its SMs, and a small grid fills only some. */
#define IN_BUSY_SMS(share) "min(100 * " share " / max(shader.busy, 0.1), 100)"

/* The tensor cores read their operands through the L1 cache, which in a good matrix product is as
 * busy as they are. */
#define L1_FEEDS_ARITHMETIC \
    "min(max(verdict.alu - 80, 0), max(l1.utilization - memory.utilization + 0.01, 0))"

/* The sampler's own time stands for gpu.time, so that `monitor` and `series` have the rates too. */
const gtally_counter_info derived_names[DERIVED_COUNT] = {
    DERIVED("dram.read_rate", "Rates", "GB/s", "Gigabytes read from the GPU's memory in a second.",
            "dram.read_bytes / gpu__time_duration.sum"),
    DERIVED("dram.write_rate", "Rates", "GB/s",
            "Gigabytes written to the GPU's memory in a second.",
            "dram.write_bytes / gpu__time_duration.sum"),
    DERIVED("verdict.busy", "Verdict", "%", "Share of the time that the graphics engine had work.",
            "gpu.busy"),
    DERIVED("verdict.alu", "Verdict", "%", "alu.utilization of the SMs while they hold a warp.",
            IN_BUSY_SMS("alu.utilization")),
    DERIVED(
        "verdict.memory", "Verdict", "%",
        "memory.utilization, with the L1 caches of the SMs while they hold a warp, unless those "
        "only feed arithmetic that is near its peak.",
        "ifnotzero(" L1_FEEDS_ARITHMETIC ", l2.utilization, "
        "max(memory.utilization, " IN_BUSY_SMS("l1.utilization") "))"),
};

/* The parts of a ratio come from different runs of a kernel, in which a short one varies so much
 * that a share may pass the whole. */
#define WITHIN_WHOLE "ifnotzero(max(%s - 105, 0), 0 / 0, min(%s, 100))"

static bool find_for_sampling(const chip_metrics *metrics, const char *name, found_metric *found)
{
    gtally_error ignored;
    return chip_metrics_find(metrics, name, found) &&
           chip_metrics_fit(metrics, &(const char *){found->name}, 1, &ignored) == GTALLY_OK;
}

/* A _realtime form fits one pass by counting in coarse steps, so the plain one is the exact one. */
static bool find_for_replay(const chip_metrics *metrics, const char *name, found_metric *found)
{
    const char *form = strstr(name, "_realtime");
    char plain[NAME_BYTES];
    if (form)
        write_name(plain, "%.*s%s", (int)(form - name), name, form + strlen("_realtime"));
    return chip_metrics_find(metrics, form ? plain : name, found);
}

static bool find_candidate(const chip_metrics *metrics, const portable_unit *unit,
                           found_metric *found)
{
    for (size_t i = 0; i < MOST_CANDIDATES && unit->candidates[i]; i++) {
        const bool is_last = i + 1 == MOST_CANDIDATES || !unit->candidates[i + 1];
        if (is_last && unit->last_only_on && strcmp(unit->last_only_on, metrics->chip) != 0)
            return false;
        if (metrics->replays ? find_for_replay(metrics, unit->candidates[i], found)
                             : find_for_sampling(metrics, unit->candidates[i], found))
            return true;
    }
    return false;
}

static gtally_quality warn_of_lack(const gtally_host *host, const chip_metrics *metrics,
                                   const portable_name *portable, const portable_unit *unit)
{
    gtally_host_log(host, GTALLY_LOG_WARNING,
                    "on %s, %s leaves out %s, so the verdict cannot name it as the limit%s%s",
                    metrics->chip, portable->listed.name, unit->name,
                    unit->stand_alone ? "; another pass measures it, with -c " : "",
                    unit->stand_alone ? unit->stand_alone : "");
    return unit->stand_alone ? 0 : GTALLY_UNRELIABLE;
}

gtally_quality write_portable_formula(const gtally_host *host, const chip_metrics *metrics,
                                      const portable_name *portable, char formula[FORMULA_BYTES])
{
    const bool has_several = portable->units[1].name;
    const portable_unit *lacking[MOST_UNITS];
    size_t lacking_count = 0;
    char *end = formula;
    for (size_t i = 0; metrics && i < MOST_UNITS && portable->units[i].candidates[0]; i++) {
        found_metric found;
        if (!find_candidate(metrics, &portable->units[i], &found)) {
            lacking[lacking_count++] = &portable->units[i];
            continue;
        }
        if (has_several)
            end = stpcpy(end, end == formula ? "max(" : ", ");
        if (metrics->replays && strcmp(found.suffix, ".pct") == 0)
            end += sprintf(end, WITHIN_WHOLE, found.name, found.name);
        else
            end = stpcpy(end, found.name);
    }
    if (end == formula) {
        snprintf(formula, FORMULA_BYTES, "%s.%s", metrics ? REPLAY_BLOCK : PM_BLOCK,
                 portable->units[0].candidates[0]);
        return 0;
    }
    stpcpy(end, has_several ? ")" : "");
    gtally_quality quality = 0;
    for (size_t i = 0; i < lacking_count; i++)
        quality |= warn_of_lack(host, metrics, portable, lacking[i]);
    return quality;
}
