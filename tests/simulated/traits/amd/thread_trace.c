/* The thread traces in an .rgp file. Two engines each run one wave after another, 1000 clocks long.
 * They take the work's waves in turn, and the first has the odd one. */
#include "simulated/traits/amd/gpu.h"
#include "simulated/traits/amd/rgp_writing.h"
#include "simulated/traits/amd/sqtt_writing.h"

enum { ENGINES = 2, WAVE_CLOCKS = 1000, LEAD_CLOCKS = 50000, FIRST_RDNA4_DEVICE = 0x7550 };

static void put_engine(FILE *file, uint64_t waves, bool is_marked, bool is_cut)
{
    sqtt_writer writer =
        sqtt_begin(sim_setting("GTALLY_SIM_DEVICE_ID", 0) == FIRST_RDNA4_DEVICE ? 4 : 3);
    if (is_marked)
        sqtt_put_marker(&writer, LEAD_CLOCKS);
    const uint64_t lost_after =
        is_cut ? (uint64_t)sim_setting("GTALLY_SIM_AMD_TRACED_WAVES", -1) : UINT64_MAX;
    for (uint64_t i = 0; i < waves; i++) {
        sqtt_put_wave(&writer, 0, i % 2048, true);
        if (i == lost_after)
            break;
        sqtt_put_wave(&writer, WAVE_CLOCKS, i % 2048, false);
    }
    if (is_marked)
        sqtt_wait(&writer, LEAD_CLOCKS);
    const size_t length = sqtt_end(&writer);
    const long start = rgp_begin_chunk(file, RGP_THREAD_TRACE, 1);
    RGP_PUT(file, uint32_t, (uint32_t)start + 24, (uint32_t)length);
    fwrite(writer.bytes, length, 1, file);
    rgp_end_chunk(file, start);
    free(writer.bytes);
}

void sim_amd_put_thread_traces(FILE *file, uint64_t waves, bool is_marked)
{
    put_engine(file, waves - waves / ENGINES, is_marked, false);
    put_engine(file, waves / ENGINES, is_marked, true);
}
