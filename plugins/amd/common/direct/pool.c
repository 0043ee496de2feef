/* A pool's samples in the GPU's memory. Each has a routine for either end and then its results. A
 * routine holds the addresses that it writes, so it is made once and serves every later recording.
 * Samples come in pages, as they are first needed. */
#include "common/direct/sample.h"
#include "common/direct/sampler.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <sys/param.h>

enum { PAGE_BYTES = 256 << 10 };

/* What a slot of the recording has: why it has no values, or else its sample. */
typedef struct direct_slot {
    gtally_missing missing;
    uint32_t sample;
} direct_slot;

typedef struct direct_pool {
    gtally_pool base;
    direct_sampler *sampler;
    direct_route *route;
    bool is_compute;
    size_t routine_offsets[DIRECT_EDGES], results_offset, results_bytes, sample_bytes;
    uint32_t samples_per_page;
    uint32_t page_count;
    direct_buffer *pages;

    uint32_t sample_count; /* in this recording */
    uint32_t runs;         /* of this recording */
    uint32_t clock_stops;  /* direct_clocks_check() before the latest */

    /* While it waits, the route's lock guards these. */
    uint64_t charged_us;
    bool is_waiting;
    LIST_ENTRY(direct_pool) link;

    uint32_t slot_count;
    direct_slot slots[];
} direct_pool;

#define WARN_ONCE(sampler, ...) \
    do { \
        if (!atomic_flag_test_and_set(&(sampler)->has_warned)) \
            gtally_host_log((sampler)->source->host, GTALLY_LOG_WARNING, __VA_ARGS__); \
    } while (0)

static uint8_t *bytes_of(const direct_pool *self, uint32_t sample)
{
    return self->pages[sample / self->samples_per_page].bytes +
           sample % self->samples_per_page * self->sample_bytes;
}

static uint64_t address_of(const direct_pool *self, uint32_t sample)
{
    return self->pages[sample / self->samples_per_page].address +
           sample % self->samples_per_page * self->sample_bytes;
}

static direct_results *results_of(const direct_pool *self, uint32_t sample)
{
    return (void *)(bytes_of(self, sample) + self->results_offset);
}

static direct_sample describe_sample(const direct_pool *self, uint32_t sample)
{
    return (direct_sample){&self->sampler->pass, self->sampler->device->shared.address,
                           address_of(self, sample) + self->results_offset};
}

static void lay_out(direct_pool *self)
{
    const direct_sample unplaced = {.pass = &self->sampler->pass};
    for (direct_edge edge = DIRECT_BEGIN; edge < DIRECT_EDGES; edge++) {
        pm4_stream counting = {.is_compute = self->is_compute};
        direct_sample_write(&unplaced, edge, &counting);
        self->routine_offsets[edge] = self->results_offset;
        self->results_offset += direct_routine_bytes(counting.count);
    }
    self->results_bytes =
        sizeof(direct_results) + unplaced.pass->read_count * sizeof(uint64_t[DIRECT_EDGES]);
    self->sample_bytes =
        self->results_offset + roundup(self->results_bytes, (size_t)PM4_ALIGNMENT_BYTES);
    self->samples_per_page =
        (uint32_t)MAX(MIN(PAGE_BYTES / self->sample_bytes, self->slot_count), 1U);
}

gtally_status direct_pool_create(gtally_range_sampler *sampler, uint32_t family,
                                 uint32_t slot_count, gtally_pool **pool, gtally_error *error)
{
    direct_pool *made = calloc(1, sizeof *made + slot_count * sizeof *made->slots);
    if (!made)
        return GTALLY_FAIL_MEMORY(error);
    made->sampler = (direct_sampler *)sampler;
    const gtally_source *source = made->sampler->source;
    made->route = source->direct;
    made->is_compute = !(source->device.families[family].queueFlags & VK_QUEUE_GRAPHICS_BIT);
    made->slot_count = slot_count;
    lay_out(made);
    made->pages = calloc(slot_count / made->samples_per_page + 1, sizeof *made->pages);
    if (!made->pages) {
        free(made);
        return GTALLY_FAIL_MEMORY(error);
    }
    *pool = &made->base;
    return GTALLY_OK;
}

static void write_routines(const direct_pool *self, uint32_t index)
{
    const direct_sample sample = describe_sample(self, index);
    for (direct_edge edge = DIRECT_BEGIN; edge < DIRECT_EDGES; edge++) {
        uint8_t *routine = bytes_of(self, index) + self->routine_offsets[edge];
        pm4_stream stream = direct_routine_open(routine, self->is_compute);
        direct_sample_write(&sample, edge, &stream);
        direct_routine_close(routine, address_of(self, index) + self->routine_offsets[edge],
                             &stream);
    }
}

static gtally_missing add_page(direct_pool *self)
{
    const size_t bytes = self->samples_per_page * self->sample_bytes;
    gpa_budget *budget = &self->route->memory_bytes;
    if (!gpa_budget_take(budget, bytes)) {
        WARN_ONCE(self->sampler,
                  "samples have filled their %u MiB, so further work has no values; use --sample "
                  "label or --pipeline, or raise " GPA_ENV_SESSION_MEGABYTES,
                  (uint32_t)(budget->limit >> 20));
        return GTALLY_MISSING_OVERFLOW;
    }
    const VkResult result =
        direct_buffer_create(&self->sampler->device->runner, bytes, &self->pages[self->page_count]);
    if (result != VK_SUCCESS) {
        budget->used -= bytes;
        WARN_ONCE(self->sampler,
                  "RADV has no memory for more samples (VkResult %d); use --sample label or "
                  "--pipeline",
                  result);
        return GTALLY_MISSING_DRIVER;
    }
    for (uint32_t i = 0; i < self->samples_per_page; i++)
        write_routines(self, self->page_count * self->samples_per_page + i);
    self->page_count++;
    return GTALLY_PRESENT;
}

static void set_charge(direct_pool *self, uint64_t microseconds)
{
    if (self->is_waiting)
        LIST_REMOVE(self, link);
    self->is_waiting = false;
    self->route->submit_us.used += microseconds - self->charged_us;
    self->charged_us = microseconds;
}

/* A recording counts against the next submit until it has been submitted. One that runs a second
 * time may be in any later submit, so it counts for as long as it lasts. */
static void charge(direct_pool *self, uint64_t microseconds)
{
    pthread_mutex_lock(&self->route->lock);
    set_charge(self, microseconds);
    pthread_mutex_unlock(&self->route->lock);
}

/* A session tells of no submit, and may read none of its passes before it has recorded the last. */
static void release_finished(direct_route *route)
{
    pthread_mutex_lock(&route->lock);
    for (direct_pool *pool = LIST_FIRST(&route->waiting), *next; pool; pool = next) {
        next = LIST_NEXT(pool, link);
        const volatile direct_results *last = results_of(pool, pool->sample_count - 1);
        if (last->has_run[DIRECT_END])
            set_charge(pool, 0);
    }
    pthread_mutex_unlock(&route->lock);
}

static gtally_missing take_time(direct_pool *self)
{
    direct_sampler *sampler = self->sampler;
    gpa_budget *budget = &self->route->submit_us;
    bool has_time = gpa_budget_take(budget, sampler->sample_us);
    if (!has_time) {
        release_finished(self->route);
        has_time = gpa_budget_take(budget, sampler->sample_us);
    }
    if (has_time) {
        self->charged_us += sampler->sample_us;
        return GTALLY_PRESENT;
    }
    WARN_ONCE(sampler,
              "a submit has room for %u samples, as more could make the kernel reset the GPU, so "
              "the rest of its work has no values; use --sample label or --pipeline, or "
              "raise " GPA_ENV_SUBMIT_MS,
              (uint32_t)MAX(budget->limit / sampler->sample_us, 1U));
    return GTALLY_MISSING_OVERFLOW;
}

void direct_pool_destroy(gtally_pool *pool)
{
    direct_pool *self = (direct_pool *)pool;
    charge(self, 0);
    for (uint32_t i = 0; i < self->page_count; i++)
        direct_buffer_destroy(&self->sampler->device->runner, &self->pages[i]);
    self->route->memory_bytes.used -=
        self->sample_bytes * self->samples_per_page * self->page_count;
    free(self->pages);
    free(self);
}

void direct_pool_cmd_open(gtally_pool *pool, VkCommandBuffer commands)
{
    (void)commands;
    direct_pool *self = (direct_pool *)pool;
    charge(self, 0);
    self->sample_count = self->runs = 0;
    for (uint32_t i = 0; i < self->slot_count; i++)
        self->slots[i].missing = GTALLY_MISSING_NOT_SAMPLED;
}

void direct_pool_cmd_close(gtally_pool *pool, VkCommandBuffer commands)
{
    (void)commands;
    direct_pool *self = (direct_pool *)pool;
    pthread_mutex_lock(&self->route->lock);
    if (self->sample_count && !self->is_waiting) {
        LIST_INSERT_HEAD(&self->route->waiting, self, link);
        self->is_waiting = true;
    }
    pthread_mutex_unlock(&self->route->lock);
}

static void cmd_run(const direct_pool *self, VkCommandBuffer commands, uint32_t sample,
                    direct_edge edge)
{
    direct_runner_cmd_run(&self->sampler->device->runner, commands,
                          address_of(self, sample) + self->routine_offsets[edge]);
}

void direct_pool_cmd_begin(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    direct_pool *self = (direct_pool *)pool;
    gtally_missing missing = take_time(self);
    if (!missing && self->sample_count == self->page_count * self->samples_per_page)
        missing = add_page(self);
    self->slots[slot] = (direct_slot){missing, self->sample_count};
    if (missing)
        return;
    memset(results_of(self, self->sample_count), 0, self->results_bytes);
    direct_runner_cmd_prepare(&self->sampler->device->runner, commands);
    cmd_run(self, commands, self->sample_count++, DIRECT_BEGIN);
}

void direct_pool_cmd_end(gtally_pool *pool, VkCommandBuffer commands, uint32_t slot)
{
    const direct_pool *self = (direct_pool *)pool;
    if (!self->slots[slot].missing)
        cmd_run(self, commands, self->slots[slot].sample, DIRECT_END);
}

gtally_status direct_pool_host_reset(gtally_pool *pool, uint32_t slot_count)
{
    (void)slot_count;
    direct_pool *self = (direct_pool *)pool;
    charge(self, self->runs++ ? self->sample_count * self->sampler->sample_us : 0);
    for (uint32_t i = 0; i < self->sample_count; i++)
        memset(results_of(self, i), 0, self->results_bytes);
    self->clock_stops = direct_clocks_check(&self->sampler->device->clocks);
    return GTALLY_OK;
}

gtally_status direct_pool_read(gtally_pool *pool, uint32_t slot_count, void *bytes)
{
    direct_pool *self = (direct_pool *)pool;
    const direct_pass *pass = &self->sampler->pass;
    /* A host that does not see submits resets before it records. */
    if (!self->runs)
        charge(self, 0);
    const bool had_clock = direct_clocks_check(&self->sampler->device->clocks) == self->clock_stops;
    double *values = bytes;
    for (const direct_slot *slot = self->slots; slot < self->slots + slot_count; slot++) {
        if (slot->missing || !had_clock) {
            direct_fill_missing(pass, slot->missing ? slot->missing : GTALLY_MISSING_CONFLICT,
                                values);
        } else {
            const direct_sample sample = describe_sample(self, slot->sample);
            direct_sample_decode(&sample, results_of(self, slot->sample), values);
        }
        values += pass->column_count;
    }
    return GTALLY_OK;
}
