/* Linked into a copy of an AMD plugin, this undoes the mend that PLANTED names. The plugin then
 * passes on what the real RADV gets wrong. */
#include "common/counters.h"
#include "common/routes.h"

#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
bool __real_amd_routes_build_table(gtally_source *source);
bool __wrap_amd_routes_build_table(gtally_source *source);

static gtally_block_info *block(gtally_source *source, const char *name)
{
    return amd_source_find_block(source, name, strlen(name));
}

static void capture(gtally_source *source, const char *name)
{
    block(source, name)->sampler = block(source, "CPF")->sampler;
}

static void define(gtally_source *source, const char *name, const char *formula)
{
    /* RADV has no queries while it captures. */
    if (block(source, "RADV"))
        block(source, "RADV")->event_id_limit = 17;
    amd_counters_define(source, &(amd_counter_row){.name = name, .formula = formula});
}

static bool is_planted(const char *fault)
{
    const char *planted = getenv("PLANTED");
    return planted && strcmp(planted, fault) == 0;
}

bool __wrap_amd_routes_build_table(gtally_source *source)
{
    if (!__real_amd_routes_build_table(source))
        return false;
    if (is_planted("repeated-wires")) {
        block(source, "GL2C")->slots = 8;
        define(source, "FetchSize",
               "sum(GL2C.99)*32+sum(GL2C.100)*64+sum(GL2C.101)*96+sum(GL2C.102)*128");
    }
    if (is_planted("low-half")) {
        capture(source, "SQ");
        define(source, "alu.utilization", "sum(SQ.117)/num_simds/CPF.24*100");
    }
    if (is_planted("some-wgps"))
        capture(source, "SQWGP");
    if (is_planted("some-cus"))
        capture(source, "TA");
    if (is_planted("some-engines"))
        capture(source, "SPI");
    if (is_planted("unasked-captures"))
        source->samplers[block(source, "CPF")->sampler].unavailable = GTALLY_PRESENT;
    if (is_planted("write-size"))
        define(source, "WriteSize", "RADV.13");
    /* On RDNA 3 these come from one WGP, and on RDNA 2 they lack the global loads and stores. */
    if (is_planted("summed-queries"))
        define(source, "shader.instructions", "RADV.3+RADV.4+RADV.5+RADV.6+RADV.7+RADV.8");
    return true;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
