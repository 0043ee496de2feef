#include "launch/streams/api_switch.h"

#include "launch/writers.h"
#include "records/claims.h"
#include "util/error.h"

#include <errno.h>

static gtally_claim claim_of(const gtally_device_streams *streams,
                             const gtally_adapter_plan *planned)
{
    return gtally_claim_of(streams->request.scratch_folder, planned->plan, planned->api->plugin);
}

static bool needs_switch(const gtally_device_streams *streams, const gtally_adapter_plan *planned)
{
    bool needs = false;
    for (size_t i = 0; planned->api && !needs && i < streams->samplers.count; i++) {
        const gtally_sampler_stream *each = &streams->samplers.items[i];
        needs = each->planned == planned || gtally_sampler_stream_is_in_way(each, planned) ||
                (each->planned->api && each->planned->adapter == planned->adapter);
    }
    return needs;
}

gtally_status gtally_api_switch_invite(gtally_device_streams *streams, gtally_error *error)
{
    const gtally_adapter_plans *plans = streams->request.plans;
    for (size_t i = 0; i < plans->list.count; i++) {
        const gtally_adapter_plan *planned = &plans->list.items[i];
        if (!needs_switch(streams, planned))
            continue;
        const gtally_claim claim = claim_of(streams, planned);
        if (!GTALLY_APPEND(&streams->invited, planned))
            return GTALLY_FAIL_MEMORY(error);
        if (!gtally_claim_invite(&claim))
            return GTALLY_FAIL(error, GTALLY_ERROR_IO,
                               "cannot write %s: %s; set TMPDIR to a folder with room", claim.path,
                               strerror(errno));
    }
    return GTALLY_OK;
}

static void warn_of(const gtally_sampler_stream *each, const gtally_error *error)
{
    gtally_log(gtally_adapter_context(each->planned->adapter), GTALLY_LOG_WARNING,
               "no values from %s/%s: %s", each->sampler->plugin, each->sampler->sampler,
               error->message);
}

/* What it says as it is cut short, as of lost samples, is of no use. */
static void displace(gtally_device_streams *streams, gtally_sampler_stream *each,
                     const gtally_api *api)
{
    const size_t first_message = gtally_kept_log_count(&streams->log);
    gtally_sampler_stream_end(each);
    gtally_kept_log_drop(&streams->log, first_message, gtally_kept_log_count(&streams->log));
    each->displaced_by = api;
    each->spool.absence = GTALLY_MISSING_CONFLICT;
}

static void take_up(gtally_device_streams *streams, gtally_sampler_stream *wanted)
{
    for (size_t i = 0; !wanted->leader && i < streams->samplers.count; i++) {
        if (gtally_sampler_stream_can_follow(wanted, &streams->samplers.items[i]))
            wanted->leader = &streams->samplers.items[i];
    }
    gtally_error error;
    if (!wanted->leader && (gtally_device_streams_open(streams, wanted, &error) != GTALLY_OK ||
                            gtally_stream_start(wanted->stream, &error) != GTALLY_OK))
        warn_of(wanted, &error);
}

static void switch_to(gtally_device_streams *streams, const gtally_adapter_plan *planned)
{
    for (size_t i = 0; i < streams->samplers.count; i++) {
        if (gtally_sampler_stream_is_in_way(&streams->samplers.items[i], planned))
            displace(streams, &streams->samplers.items[i], planned->api);
    }
    for (size_t i = 0; i < streams->samplers.count; i++) {
        if (streams->samplers.items[i].planned == planned)
            take_up(streams, &streams->samplers.items[i]);
    }
}

void gtally_api_switch_serve(gtally_device_streams *streams)
{
    for (size_t i = streams->invited.count; i-- > 0;) {
        const gtally_claim claim = claim_of(streams, streams->invited.items[i]);
        if (!gtally_claim_is_made(&claim))
            continue;
        switch_to(streams, streams->invited.items[i]);
        gtally_claim_grant(&claim);
        streams->invited.items[i] = streams->invited.items[--streams->invited.count];
    }
}

/* Another API's streams begin only once it is used. */
static bool was_used(const gtally_device_streams *streams, const gtally_adapter_plan *planned)
{
    return planned->api ||
           (gtally_adapter_vulkan(planned->adapter) &&
            gtally_writers_used_driver(streams->records_folder,
                                       gtally_adapter_describe(planned->adapter)->driver_id));
}

static void explain_loss(gtally_device_streams *streams, const gtally_sampler_stream *each)
{
    const gtally_api *taker = (each->leader ? each->leader : each)->displaced_by;
    if (!taker)
        return;
    if (!was_used(streams, each->planned)) {
        gtally_kept_log_drop(&streams->log, each->first_message, each->end_message);
        return;
    }
    gtally_log(gtally_adapter_context(each->planned->adapter), GTALLY_LOG_WARNING,
               "%s's work has no values from %s/%s after %s began, whose counters needed the same "
               "hardware; measure fewer counters at once",
               each->planned->api ? each->planned->api->name : "Vulkan", each->sampler->plugin,
               each->sampler->sampler, taker->name);
}

void gtally_api_switch_finish(gtally_device_streams *streams)
{
    for (; streams->invited.count; streams->invited.count--) {
        const gtally_claim claim =
            claim_of(streams, streams->invited.items[streams->invited.count - 1]);
        gtally_claim_grant(&claim);
    }
    for (size_t i = 0; i < streams->samplers.count; i++) {
        gtally_sampler_stream *each = &streams->samplers.items[i];
        gtally_error error;
        if (each->leader &&
            gtally_sampler_stream_copy(each, streams->request.scratch_folder, &error) != GTALLY_OK)
            warn_of(each, &error);
        explain_loss(streams, each);
    }
}
