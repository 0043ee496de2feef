#include "plugin_check/ranges/trial.h"

#include "plugin_check/ranges/interception.h"
#include "plugin_check/ranges/validation.h"
#include "plugin_check/verdicts.h"
#include "vulkan/queries/sampler_set.h"

#include <unistd.h>

/* The results lie between two guards. The offset of a host's copy is a multiple of 8, and no more.
 */
enum { FRONT_GUARD_BYTES = 264, BACK_GUARD_BYTES = 1 << 16, UNWRITTEN = 0xff, MOST_READS = 500 };

static const struct work {
    gtally_work kind;
    uint32_t size;
    const char *name;
} works[GTALLY_TRIAL_WORKS] = {
    {GTALLY_WORK_DRAW, 2, "a draw of 2 triangles"},
    {GTALLY_WORK_DRAW, 7, "a draw of 7 triangles"},
    {GTALLY_WORK_DRAW, 3, "a draw of 3 triangles"},
    {GTALLY_WORK_DISPATCH, 5, "a dispatch of 5 groups"},
    {GTALLY_WORK_DISPATCH, 1, "a dispatch of 1 group"},
    {GTALLY_WORK_DISPATCH, 11, "a dispatch of 11 groups"},
};

const char *gtally_trial_work_name(uint32_t work)
{
    return works[work].name;
}

gtally_status gtally_trial_verdict(gtally_status status, gtally_error *detail)
{
    if (gtally_intercepted_mistake())
        return GTALLY_FAULT(detail, "%s", gtally_intercepted_mistake());
    if (status >= GTALLY_OK && gtally_validation_error())
        return GTALLY_FAULT(detail, "its Vulkan is invalid: %s", gtally_validation_error());
    return status;
}

static void turn_to(const gtally_range_trial *trial, bool may_wait)
{
    const gtally_trial_device *device = trial->device;
    gtally_intercepted = (gtally_host_state){device->vk->device, &device->enabled,
                                             device->info->query_type, .may_wait = may_wait};
}

static gtally_status check_support(gtally_range_trial *trial, gtally_error *detail)
{
    const gtally_trial_device *device = trial->device;
    uint32_t family = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(device->vk->physical, &family, NULL);
    while (family-- > 0) { /* the last answer is for the work's family */
        trial->support = (gtally_queue_support){.struct_size = sizeof trial->support};
        device->range->queue_support(trial->sampler, family, &trial->support);
        const char *fault =
            gtally_support_fault(device->range, device->sampler->delivery, &trial->support);
        if (fault)
            return GTALLY_FAULT(detail, "%s", fault);
    }
    if (!(trial->support.measured_work & (GTALLY_WORK_DRAW | GTALLY_WORK_DISPATCH)))
        return GTALLY_FAIL(detail, GTALLY_CHECK_SKIPPED,
                           "it measures neither draws nor dispatches for a host program");
    return GTALLY_OK;
}

static gtally_status create_pool(const gtally_range_trial *trial, gtally_pool **pool,
                                 gtally_error *detail)
{
    gtally_error said = {""};
    if (trial->device->range->create_pool(trial->sampler, trial->device->vk->family,
                                          GTALLY_TRIAL_SLOTS, pool, &said) == GTALLY_OK)
        return GTALLY_OK;
    return gtally_skip_if_explained("create_pool", &said, detail);
}

gtally_status gtally_trial_open(gtally_range_trial *trial, gtally_trial_device *device,
                                const gtally_trial_passes *passes, const gtally_sampler_pass *pass,
                                gtally_error *detail)
{
    *trial = (gtally_range_trial){.device = device, .passes = passes, .pass = pass};
    const gtally_range_config config = {sizeof config, device->vk->device,
                                        gtally_intercepting_proc_addr, device->met_needs, pass};
    gtally_error said = {""};
    turn_to(trial, true);
    if (device->range->open(device->binding->source, &config, &trial->sampler, &said) != GTALLY_OK)
        return gtally_trial_verdict(gtally_skip_if_explained("open", &said, detail), detail);
    turn_to(trial, false);
    gtally_status status = check_support(trial, detail);
    if (status == GTALLY_OK)
        status = create_pool(trial, &trial->pool, detail);
    if (status == GTALLY_OK)
        trial->results = work_vk_create_buffer(
            device->vk, FRONT_GUARD_BYTES + BACK_GUARD_BYTES +
                            (VkDeviceSize)trial->support.slot_bytes * GTALLY_TRIAL_SLOTS);
    if (status == GTALLY_CHECK_SKIPPED) {
        turn_to(trial, true);
        device->range->close(trial->sampler);
    }
    return gtally_trial_verdict(status, detail);
}

gtally_status gtally_trial_close(gtally_range_trial *trial, gtally_error *detail)
{
    if (trial->commands)
        vkFreeCommandBuffers(trial->device->vk->device, trial->device->vk->pool, 1,
                             &trial->commands);
    turn_to(trial, false);
    trial->device->range->destroy_pool(trial->pool);
    turn_to(trial, true);
    trial->device->range->close(trial->sampler);
    return gtally_trial_verdict(GTALLY_OK, detail);
}

gtally_status gtally_trial_churn_pools(gtally_range_trial *trial, uint32_t count,
                                       gtally_error *detail)
{
    turn_to(trial, false);
    gtally_status status = GTALLY_OK;
    for (uint32_t i = 0; i < count && status == GTALLY_OK; i++) {
        gtally_pool *pool = NULL;
        if ((status = create_pool(trial, &pool, detail)) == GTALLY_OK)
            trial->device->range->destroy_pool(pool);
    }
    return gtally_trial_verdict(status, detail);
}

/* ---- Recording ---- */

static void record_work(const gtally_trial_device *device, VkCommandBuffer commands,
                        const struct work *work)
{
    if (work->kind == GTALLY_WORK_DRAW)
        work_vk_draw(device->vk, commands, device->graphics, work->size, 1);
    else
        work_vk_dispatch(device->vk, commands, device->compute, work->size, 1);
}

static void cross_pass_edge(const gtally_trial_device *device, VkCommandBuffer commands)
{
    gtally_intercepted.is_in_render_pass ^= true;
    if (gtally_intercepted.is_in_render_pass)
        work_vk_begin_pass(commands, device->target, 0);
    else
        work_vk_end_pass(commands, device->target);
}

void gtally_trial_run_unmeasured(gtally_trial_device *device)
{
    VkCommandBuffer commands = work_vk_begin(device->vk, VK_NULL_HANDLE, 0);
    cross_pass_edge(device, commands);
    record_work(device, commands, &works[0]);
    cross_pass_edge(device, commands);
    record_work(device, commands, &works[GTALLY_TRIAL_WORKS - 1]);
    work_vk_run(device->vk, commands);
}

static void record_begin(const gtally_range_trial *trial, uint32_t slot)
{
    const gtally_ext_range_begin *begin =
        trial->device->binding->plugin->extension(GTALLY_EXT_RANGE_BEGIN);
    if (begin)
        begin->cmd_begin(trial->pool, trial->commands, slot, 1, 0);
    else
        trial->device->range->cmd_begin(trial->pool, trial->commands, slot);
}

static void record_end(const gtally_range_trial *trial, uint32_t slot)
{
    trial->device->range->cmd_end(trial->pool, trial->commands, slot);
    if ((trial->support.flags & GTALLY_QUEUE_AWAIT_END) && !gtally_intercepted.is_in_render_pass)
        work_vk_barrier(trial->commands);
}

static void record_sample(const gtally_range_trial *trial, gtally_trial_sample sample,
                          bool is_crossing)
{
    const gtally_trial_device *device = trial->device;
    const bool draws = works[sample.work].kind == GTALLY_WORK_DRAW;
    const bool is_fine = device->sampler->finest_scope == GTALLY_SCOPE_EVENT;
    if (gtally_intercepted.is_in_render_pass != (draws && is_fine && !is_crossing))
        cross_pass_edge(device, trial->commands);
    record_begin(trial, sample.slot);
    if (gtally_intercepted.is_in_render_pass != draws)
        cross_pass_edge(device, trial->commands);
    record_work(device, trial->commands, &works[sample.work]);
    if (draws && !is_fine)
        cross_pass_edge(device, trial->commands);
    record_end(trial, sample.slot);
}

static bool is_chained(const gtally_range_trial *trial)
{
    return trial->device->info->flags & GTALLY_RANGE_CHAINED;
}

static void choose_samples(gtally_range_trial *trial, unsigned flags)
{
    const bool takes_one = trial->device->sampler->finest_scope > GTALLY_SCOPE_RENDER_PASS;
    trial->sample_count = 0;
    trial->slot_count = is_chained(trial);
    for (uint32_t i = 0; i < GTALLY_TRIAL_WORKS && !(takes_one && trial->sample_count); i++) {
        const uint32_t work =
            (flags & GTALLY_TRIAL_BACKWARDS) && !takes_one ? GTALLY_TRIAL_WORKS - 1 - i : i;
        if (!(trial->support.measured_work & works[work].kind))
            continue;
        trial->slot_count += (flags & GTALLY_TRIAL_GAPS) != 0;
        trial->samples[trial->sample_count++] = (gtally_trial_sample){work, trial->slot_count++};
    }
}

static void record(gtally_range_trial *trial, unsigned flags)
{
    const gtally_trial_device *device = trial->device;
    const gtally_ext_range *range = device->range;
    if (trial->commands)
        vkFreeCommandBuffers(device->vk->device, device->vk->pool, 1, &trial->commands);
    trial->commands = work_vk_begin(device->vk, VK_NULL_HANDLE, 0);
    gtally_intercept_recording();
    gtally_intercepted.is_recording = true;
    if (range->cmd_prepare)
        range->cmd_prepare(trial->sampler, device->vk->family, trial->commands);
    /* Some drivers crash at a query with no pipeline bound, and a layer's hosts have one. */
    if (device->sampler->finest_scope <= GTALLY_SCOPE_RENDER_PASS) {
        work_vk_bind_compute(device->vk, trial->commands, device->compute, 1);
        work_vk_bind_graphics(device->vk, trial->commands, device->graphics, 1);
    }
    if (range->cmd_open_pool)
        range->cmd_open_pool(trial->pool, trial->commands);
    if (is_chained(trial))
        record_end(trial, 0);
    for (uint32_t i = 0; i < trial->sample_count; i++)
        record_sample(trial, trial->samples[i], i == 0 && (flags & GTALLY_TRIAL_CROSSING));
    if (gtally_intercepted.is_in_render_pass)
        cross_pass_edge(device, trial->commands);
    if (range->cmd_close_pool)
        range->cmd_close_pool(trial->pool, trial->commands);
    gtally_intercepted.is_recording = false;
    if (!gtally_intercepted_mistake())
        work_vk_end(trial->commands);
}

/* ---- Running ---- */

static gtally_status reset(const gtally_range_trial *trial, unsigned flags, gtally_error *detail)
{
    const gtally_ext_range *range = trial->device->range;
    const bool is_hosts_alone = trial->support.flags & GTALLY_QUEUE_HOST_RESET;
    if (range->host_reset && (is_hosts_alone || (flags & GTALLY_TRIAL_BY_HOST)) &&
        range->host_reset(trial->pool, trial->slot_count) == GTALLY_OK)
        return GTALLY_OK;
    if (is_hosts_alone && (range->host_reset || range->cmd_reset))
        return GTALLY_FAULT(detail, "it has GTALLY_QUEUE_HOST_RESET, but host_reset fails");
    VkCommandBuffer commands = work_vk_begin(trial->device->vk, VK_NULL_HANDLE, 0);
    if (range->cmd_reset)
        range->cmd_reset(trial->pool, commands, trial->slot_count);
    work_vk_run(trial->device->vk, commands);
    return GTALLY_OK;
}

static bool is_unwritten(const unsigned char *bytes, size_t count)
{
    return bytes[0] == UNWRITTEN && memcmp(bytes, bytes + 1, count - 1) == 0;
}

static gtally_status check_guards(const gtally_range_trial *trial, const char *call,
                                  gtally_error *detail)
{
    const unsigned char *bytes = trial->results->data;
    const size_t end = FRONT_GUARD_BYTES + (size_t)trial->slot_count * trial->support.slot_bytes;
    if (!is_unwritten(bytes, FRONT_GUARD_BYTES))
        return GTALLY_FAULT(detail, "%s wrote before the place that it was given; add its offset",
                            call);
    if (!is_unwritten(bytes + end, trial->results->bytes - end))
        return GTALLY_FAULT(detail, "%s wrote more than its slot_bytes of %u for each slot", call,
                            trial->support.slot_bytes);
    return GTALLY_OK;
}

static bool must_be_read(const gtally_range_trial *trial)
{
    return (trial->support.flags & GTALLY_QUEUE_HOST_READ) ||
           trial->device->sampler->delivery == GTALLY_DELIVERY_HOST_READ;
}

/* Skipped if it gives nothing, where no host would ask. */
static gtally_status read_results(const gtally_range_trial *trial, gtally_error *detail)
{
    const bool is_relied_on =
        must_be_read(trial) || (trial->support.flags & GTALLY_QUEUE_HOST_OPTIONAL);
    gtally_status status = GTALLY_NOT_READY;
    for (int i = 0; i < (is_relied_on ? MOST_READS : 1) && status == GTALLY_NOT_READY; i++) {
        usleep(i ? 2000 : 0);
        char *bytes = (char *)trial->results->data + FRONT_GUARD_BYTES;
        memset(bytes, 0, (size_t)trial->slot_count * trial->support.slot_bytes);
        status = trial->device->range->read(trial->pool, trial->slot_count, bytes);
    }
    if (status != GTALLY_OK && !is_relied_on)
        return GTALLY_CHECK_SKIPPED;
    if (status == GTALLY_NOT_READY)
        return GTALLY_FAULT(detail, "read is never ready, though the work has finished; the host "
                                    "may leave slots unused");
    if (status != GTALLY_OK)
        return GTALLY_FAULT(detail, "read failed with status %d", (int)status);
    return check_guards(trial, "read", detail);
}

static gtally_status submit(const gtally_range_trial *trial, unsigned flags, gtally_error *detail)
{
    const bool is_read = must_be_read(trial) || (flags & GTALLY_TRIAL_BY_HOST);
    const bool is_at_once = flags & GTALLY_TRIAL_COPY_AT_ONCE;
    const gtally_ext_range *range = trial->device->range;
    work_vk *vk = trial->device->vk;
    memset(trial->results->data, UNWRITTEN, trial->results->bytes);
    memset((char *)trial->results->data + FRONT_GUARD_BYTES, 0,
           (size_t)trial->slot_count * trial->support.slot_bytes);
    gtally_intercept_submit();
    VkCommandBuffer after = work_vk_begin(vk, VK_NULL_HANDLE, 0);
    work_vk_barrier(after);
    if (!is_read)
        range->cmd_copy(trial->pool, after, trial->slot_count, trial->results->handle,
                        FRONT_GUARD_BYTES);
    work_vk_barrier(after);
    work_vk_end(after);
    const gtally_status status = gtally_trial_verdict(GTALLY_OK, detail);
    if (status != GTALLY_OK)
        return status;
    if (range->before_submit)
        range->before_submit(trial->sampler, vk->queue);
    work_vk_submit(vk->queue, 1 + is_at_once, (VkCommandBuffer[]){trial->commands, after});
    if (range->after_submit)
        range->after_submit(trial->sampler, vk->queue);
    WORK_VK_OK(vkQueueWaitIdle(vk->queue));
    work_vk_submit(vk->queue, !is_at_once, &after);
    WORK_VK_OK(vkQueueWaitIdle(vk->queue));
    vkFreeCommandBuffers(vk->device, vk->pool, 1, &after);
    return is_read ? read_results(trial, detail) : check_guards(trial, "cmd_copy", detail);
}

static gtally_status check_value(gtally_range_trial *trial, uint32_t work, uint32_t index,
                                 const double *value, unsigned flags, gtally_error *detail)
{
    const char *name =
        trial->passes->raws[gtally_trial_place_of(trial->passes, &trial->pass->raws[index])].name;
    if (is_unwritten((const unsigned char *)value, sizeof *value))
        return GTALLY_FAULT(detail, "decode left %s unwritten; use gtally_raw_missing()", name);
    const gtally_missing reason = gtally_raw_reason(*value);
    if (reason != GTALLY_MISSING_DRIVER && reason != GTALLY_MISSING_UNDEFINED)
        return GTALLY_OK;
    if ((flags & GTALLY_TRIAL_COPY_AT_ONCE) && !must_be_read(trial)) {
        trial->copied_too_early = true;
        return GTALLY_OK;
    }
    return GTALLY_FAULT(detail, "%s of %s is missing: %s", name, works[work].name,
                        gtally_missing_text(reason));
}

static gtally_status decode(gtally_range_trial *trial, uint32_t index, unsigned flags,
                            gtally_trial_values values, gtally_error *detail)
{
    const gtally_trial_sample sample = trial->samples[index];
    const size_t slot_bytes = trial->support.slot_bytes;
    const char *slots = (const char *)trial->results->data + FRONT_GUARD_BYTES;
    const char *previous = slots + (index ? trial->samples[index - 1].slot : 0) * slot_bytes;
    const gtally_sample_bytes bytes = {sizeof bytes, .queue_family = trial->device->vk->family,
                                       .slot_count = 1, .slots = slots + sample.slot * slot_bytes,
                                       .previous = is_chained(trial) ? previous : NULL};
    double room[4 * GTALLY_MOST_TRIAL_RAWS];
    memset(room, UNWRITTEN, sizeof room);
    gtally_span span = {0};
    trial->device->range->decode(trial->sampler, &bytes, room, &span);
    const uint32_t count = trial->pass->raw_count;
    if (!is_unwritten((unsigned char *)(room + count), sizeof room - count * sizeof *room))
        return GTALLY_FAULT(detail,
                            "decode wrote more than the %u values of its pass; write one for each "
                            "of the pass's `raws`, in their order",
                            count);
    gtally_status status = GTALLY_OK;
    for (uint32_t i = 0; i < count && status == GTALLY_OK; i++)
        status = check_value(trial, sample.work, i, &room[i], flags, detail);
    memcpy(values[sample.work], room, count * sizeof *room);
    return status;
}

gtally_status gtally_trial_run(gtally_range_trial *trial, unsigned flags,
                               gtally_trial_values values, gtally_error *detail)
{
    for (uint32_t work = 0; work < GTALLY_TRIAL_WORKS; work++)
        for (uint32_t i = 0; i < trial->pass->raw_count; i++)
            values[work][i] = gtally_raw_missing(GTALLY_MISSING_NOT_SAMPLED);
    turn_to(trial, false);
    if (!(flags & GTALLY_TRIAL_AGAIN))
        choose_samples(trial, flags);
    gtally_status status = reset(trial, flags, detail);
    if (status == GTALLY_OK && !(flags & GTALLY_TRIAL_AGAIN))
        record(trial, flags);
    if (status == GTALLY_OK)
        status = submit(trial, flags, detail);
    for (uint32_t i = 0; i < trial->sample_count && status == GTALLY_OK; i++)
        status = decode(trial, i, flags, values, detail);
    return gtally_trial_verdict(status == GTALLY_CHECK_SKIPPED ? GTALLY_OK : status, detail);
}
