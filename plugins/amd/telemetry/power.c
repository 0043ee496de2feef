/* Steady clocks, through a context of the kernel's. The state lasts as long as that context, so the
 * kernel itself restores the clocks if we are killed. */
#include "common/performance_level.h"
#include "render_node.h"
#include "source.h"

#include <errno.h>
#include <gputally/abi/helpers.h>
#include <stdlib.h>

/* Newer than Debian 12's headers. */
enum { FAMILY_PHOENIX = 148, FAMILY_RAPHAEL = 149, FAMILY_STRIX = 150, FAMILY_MENDOCINO = 151 };

/* The first amdgpu with which a state holds the clocks. Before 3.49 the call exists, but AMD's own
 * driver does not trust it. Until later, these APUs' drivers accept every state and set no clock.
 */
static const struct first_kernel {
    uint32_t family; /* 0: any other */
    uint32_t drm_minor;
    const char *release;
} first_kernels[] = {
    {AMDGPU_FAMILY_YC, 54, "6.5"}, /* Rembrandt */
    {FAMILY_RAPHAEL, 54, "6.5"},
    {FAMILY_MENDOCINO, 54, "6.5"},
    {FAMILY_PHOENIX, 54, "6.5"},
    {FAMILY_STRIX, 58, "6.11"},
    {0, 49, "6.1"},
};

#define STATE(name, description) \
    { \
        sizeof(gtally_power_state), name, description \
    }

/* RADV sets a state of its own before it counts, and fails if another one is held. */
static const struct state {
    gtally_power_state info;
    uint32_t kernel_state;
    const char *environment[2];
} states[] = {
    {STATE("stable", "Clocks that the card can keep up under any load."),
     AMDGPU_CTX_STABLE_PSTATE_STANDARD,
     {"RADV_PROFILE_PSTATE=standard"}},
    {STATE("peak", "The highest shader and memory clocks. Heat can still lower them."),
     AMDGPU_CTX_STABLE_PSTATE_PEAK,
     {"RADV_PROFILE_PSTATE=peak"}},
    {STATE("min-gpu-clock", "The lowest shader clock, to see what depends on it."),
     AMDGPU_CTX_STABLE_PSTATE_MIN_SCLK,
     {"RADV_PROFILE_PSTATE=min_sclk"}},
    {STATE("min-memory-clock", "The lowest memory clock, to see what depends on it."),
     AMDGPU_CTX_STABLE_PSTATE_MIN_MCLK,
     {"RADV_PROFILE_PSTATE=min_mclk"}},
};

struct gtally_power_hold {
    const struct state *state;
    render_node node;
    amdgpu_context_handle context;
};

static const gtally_power_state *state_at(gtally_source *source, uint32_t index)
{
    (void)source;
    return index < GTALLY_COUNT_OF(states) ? &states[index].info : NULL;
}

static gtally_status check_kernel(const render_node *node, gtally_error *error)
{
    struct amdgpu_gpu_info chip = {0};
    node->amdgpu_query_gpu_info(node->device, &chip);
    const struct first_kernel *first = first_kernels;
    while (first->family && first->family != chip.family_id)
        first++;
    if (node->drm_minor >= first->drm_minor)
        return GTALLY_OK;
    return GTALLY_FAIL(
        error, GTALLY_ERROR_UNSUPPORTED,
        "the kernel's amdgpu is version 3.%u, and holds this GPU's clocks only from 3.%u; "
        "use Linux %s or later",
        node->drm_minor, first->drm_minor, first->release);
}

static gtally_status set_state(gtally_power_hold *hold, const amd_card *card, gtally_error *error)
{
    const render_node *node = &hold->node;
    int result = node->amdgpu_cs_ctx_create(node->device, &hold->context);
    if (result == 0)
        result = node->amdgpu_cs_ctx_stable_pstate(hold->context, AMDGPU_CTX_OP_SET_STABLE_PSTATE,
                                                   hold->state->kernel_state, NULL);
    if (result == -EBUSY)
        return GTALLY_FAIL(
            error, GTALLY_ERROR_BUSY,
            "another process holds the clocks of %s; close the other profiler (`fuser -v "
            "%s` lists the card's users)",
            card->pci_address, card->render_node);
    if (result != 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_DRIVER,
                           "the kernel refused it for %s: %s; see dmesg, or measure without it",
                           card->pci_address, strerror(-result));
    return GTALLY_OK;
}

/* Freeing the context brings back the earlier state, which asking for "none" would not. */
static void release(gtally_power_hold *hold)
{
    if (hold->context)
        hold->node.amdgpu_cs_ctx_free(hold->context);
    render_node_close(&hold->node);
    free(hold);
}

static gtally_status hold_state(gtally_source *source, uint32_t index, gtally_power_hold **result,
                                gtally_error *error)
{
    if (source->is_target)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED, "a target has no clocks; choose a GPU");
    if (index >= GTALLY_COUNT_OF(states))
        return GTALLY_FAIL(error, GTALLY_ERROR_ARGUMENT, "there is no power state %u", index);
    gtally_power_hold *hold = calloc(1, sizeof *hold);
    if (!hold)
        return GTALLY_FAIL_MEMORY(error);
    hold->state = &states[index];
    gtally_status status = render_node_open(&hold->node, &source->card, error);
    if (status == GTALLY_OK)
        status = check_kernel(&hold->node, error);
    /* Only now that the card is awake can its level be read. */
    if (status == GTALLY_OK)
        status = amd_level_check(source->card.pci_address, error);
    if (status == GTALLY_OK)
        status = set_state(hold, &source->card, error);
    if (status == GTALLY_OK)
        *result = hold;
    else
        release(hold);
    return status;
}

static const char *const *environment(gtally_power_hold *hold)
{
    return hold->state->environment;
}

const gtally_ext_power power_extension = {
    .struct_size = sizeof power_extension,
    .state = state_at,
    .hold = hold_state,
    .release = release,
    .environment = environment,
};
