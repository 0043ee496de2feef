#include "launch/streams/sampler_stream.h"

#include "core/plan/planned.h"
#include "core/stream/one_frame.h"
#include "util/error.h"

#include <stdlib.h>

enum { NO_COLUMN = -1 };

gtally_status gtally_sampler_stream_open(gtally_sampler_stream *self,
                                         const gtally_stream_params *params, uint64_t frame,
                                         const char *folder, gtally_error *error)
{
    const gtally_adapter_plan *planned = self->planned;
    const gtally_status status = gtally_stream_open_for_frame(
        planned->adapter, planned->plan, params, self->sampler, frame, &self->stream, error);
    if (status != GTALLY_OK)
        return status;
    const gtally_status spooled = gtally_spool_open(&self->spool, folder, planned->plan, self->pass,
                                                    gtally_stream_series(self->stream, 0), error);
    if (spooled != GTALLY_OK) {
        gtally_spool_close(&self->spool);
        gtally_stream_close(self->stream);
        self->stream = NULL;
    }
    return spooled;
}

void gtally_sampler_stream_drain(gtally_sampler_stream *self)
{
    for (const gtally_stream_row *row; (row = gtally_stream_next(self->stream));)
        gtally_spool_add(&self->spool, row);
}

void gtally_sampler_stream_end(gtally_sampler_stream *self)
{
    if (!self->stream)
        return;
    gtally_stream_stop(self->stream, NULL);
    gtally_sampler_stream_drain(self);
    gtally_spool_map(&self->spool);
    const gtally_missing unavailable = gtally_stream_series(self->stream, 0)->unavailable;
    if (unavailable)
        self->spool.absence = unavailable;
    gtally_stream_close(self->stream);
    self->stream = NULL;
}

static bool is_same_sampler(const gtally_pass_sampler *left, const gtally_pass_sampler *right)
{
    return strcmp(left->plugin, right->plugin) == 0 && strcmp(left->sampler, right->sampler) == 0;
}

/* The place of another plan's column among the stream's own. */
static int place_of(const gtally_sampler_stream *self, const gtally_column *wanted)
{
    for (uint32_t i = 0; i < self->sampler->column_count; i++) {
        const gtally_column *own =
            gtally_plan_column(self->planned->plan, self->sampler->first_column + i);
        if (own->event == wanted->event && own->instance == wanted->instance &&
            strcmp(own->block, wanted->block) == 0)
            return (int)i;
    }
    return NO_COLUMN;
}

static bool serves(const gtally_sampler_stream *self, const gtally_adapter_plan *other,
                   const gtally_pass_sampler *sampler)
{
    bool has_all = self->stream && self->planned->adapter == other->adapter &&
                   is_same_sampler(self->sampler, sampler) && self->sampler->mode == sampler->mode;
    for (uint32_t i = 0; has_all && i < sampler->column_count; i++)
        has_all =
            place_of(self, gtally_plan_column(other->plan, sampler->first_column + i)) != NO_COLUMN;
    return has_all;
}

bool gtally_sampler_stream_can_follow(const gtally_sampler_stream *self,
                                      const gtally_sampler_stream *leader)
{
    return serves(leader, self->planned, self->sampler);
}

static void copy_rows(gtally_sampler_stream *self, const int *places, double *raw)
{
    const gtally_spool *from = &self->leader->spool;
    for (uint64_t i = 0; i < from->row_count; i++) {
        const gtally_spooled_row *row = gtally_spool_row(from, i);
        for (uint32_t column = 0; column < self->sampler->column_count; column++)
            raw[column] = row->raw[places[column]];
        gtally_spool_add(&self->spool,
                         &(gtally_stream_row){.interval = {.start_ns = row->start_ns,
                                                           .end_ns = row->end_ns,
                                                           .quality = (gtally_quality)row->quality},
                                              .raw = raw});
        gtally_spool_release_pages(from, i);
    }
    gtally_spool_map(&self->spool);
    self->spool.absence = from->absence;
    if (from->write_errno)
        self->spool.write_errno = from->write_errno;
}

gtally_status gtally_sampler_stream_copy(gtally_sampler_stream *self, const char *folder,
                                         gtally_error *error)
{
    const gtally_plan *plan = self->planned->plan;
    const uint32_t count = self->sampler->column_count;
    int *places = calloc(count, sizeof *places);
    uint32_t *flags = calloc(count, sizeof *flags);
    double *raw = calloc(count, sizeof *raw);
    gtally_status status = places && flags && raw ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
    for (uint32_t i = 0; status == GTALLY_OK && i < count; i++) {
        places[i] =
            place_of(self->leader, gtally_plan_column(plan, self->sampler->first_column + i));
        flags[i] = self->leader->spool.event_flags[places[i]];
    }
    const gtally_series series = {.sampler = self->sampler,
                                  .event_flags = flags,
                                  .interval_ns = self->leader->spool.interval_ns};
    if (status == GTALLY_OK)
        status = gtally_spool_open(&self->spool, folder, plan, self->pass, &series, error);
    if (status == GTALLY_OK)
        copy_rows(self, places, raw);
    else
        gtally_spool_close(&self->spool);
    free(places);
    free(flags);
    free(raw);
    return status;
}

static bool excludes(gtally_adapter *adapter, const gtally_pass_sampler *sampler,
                     const gtally_pass_sampler *other)
{
    gtally_planned_sampler found;
    return gtally_planned_find(adapter, sampler, &found, NULL) == GTALLY_OK &&
           gtally_sampler_excludes(&found.table->samplers[found.index], other->plugin,
                                   other->sampler);
}

bool gtally_sampler_stream_is_in_way(const gtally_sampler_stream *self,
                                     const gtally_adapter_plan *other)
{
    const gtally_pass *pass = gtally_plan_pass(other->plan, self->pass);
    if (!self->stream || !pass || self->planned->adapter != other->adapter)
        return false;
    for (uint32_t i = 0; i < pass->sampler_count; i++) {
        const gtally_pass_sampler *sampler = &pass->samplers[i];
        if (is_same_sampler(self->sampler, sampler)
                ? !serves(self, other, sampler)
                : excludes(other->adapter, sampler, self->sampler) ||
                      excludes(other->adapter, self->sampler, sampler))
            return true;
    }
    return false;
}
