#include "vulkan/profiler_layer/collect/results.h"

#include <sys/param.h>

/* A slot that chained samplers wrote, or the reason why there is none. */
typedef struct reading {
    const gtally_execution *execution;
    const gtally_entry *entry;
    gtally_missing missing;
} reading;

/* Goes through a submission's entries in order. */
typedef struct walk {
    gtally_submission *submission;
    gtally_missing failure;
    size_t recording;
    size_t next_entry;
    const gtally_execution *executions; /* of the recording */
    reading latest;
    /* Of the events since that reading. */
    const gtally_entry *compiled; /* or NULL */
    uint32_t sharing_events;
    uint32_t work_hash; /* the last one's */
    bool is_mixed;
} walk;

static walk start_walk(gtally_submission *submission, gtally_missing failure)
{
    return (walk){.submission = submission,
                  .failure = failure,
                  .executions = submission->executions.items,
                  .latest.missing = GTALLY_MISSING_SCOPE};
}

static const gtally_entry *step(walk *at)
{
    for (; at->recording < at->submission->recordings.count; at->recording++, at->next_entry = 0) {
        const gtally_recording *recording = at->submission->recordings.items[at->recording];
        if (at->next_entry < recording->entries.count)
            return &recording->entries.items[at->next_entry++];
        at->executions += recording->uses.count;
    }
    return NULL;
}

/* Whether it ends a link of the chain, with a reading or for want of one. */
static bool is_link(const gtally_entry *entry)
{
    return entry->type == GTALLY_ENTRY_ANCHOR ||
           (entry->type == GTALLY_ENTRY_SAMPLE &&
            !(entry->record_flags & (GTALLY_SAMPLE_SHARES_NEXT | GTALLY_SAMPLE_IN_WHOLE_PASS)));
}

static reading own_reading(const walk *at, const gtally_entry *entry)
{
    if (entry->results == GTALLY_RESULTS_IN_SLOT)
        return (reading){&at->executions[entry->use], entry, GTALLY_PRESENT};
    return (reading){.missing = entry->withheld ? entry->withheld_reason : GTALLY_MISSING_SCOPE};
}

static reading next_anchor(walk ahead)
{
    const gtally_entry *entry = step(&ahead);
    while (entry && !is_link(entry))
        entry = step(&ahead);
    if (entry && (entry->type == GTALLY_ENTRY_ANCHOR || entry->results == GTALLY_RESULTS_NOWHERE))
        return own_reading(&ahead, entry);
    return (reading){.missing = GTALLY_MISSING_SCOPE};
}

/* One sampler's bytes of a reading, for a sample of this sampler set. */
static gtally_missing locate(const reading *of, uint32_t set, uint32_t sampler, const void **bytes)
{
    if (!of->entry)
        return of->missing;
    if (of->entry->set != set)
        return GTALLY_MISSING_NOT_SAMPLED;
    if (!(of->entry->sampled >> sampler & 1U))
        return GTALLY_MISSING_SCOPE;
    const gtally_execution *execution = of->execution;
    const gtally_use *use = execution->use;
    if (execution->lost[sampler])
        return execution->lost[sampler];
    if (use->is_simultaneous && execution->submission->is_contested)
        return GTALLY_MISSING_REUSED;
    const gtally_chunk *chunk = &use->slots->chunk;
    const char *results = execution->host_read >> sampler & 1U
                              ? execution->read
                              : (const char *)execution->copied.bytes;
    *bytes = results + gtally_chunk_results_offset(chunk, use->slot_count, sampler) +
             (size_t)of->entry->slot * chunk->family->support[sampler].slot_bytes;
    return GTALLY_PRESENT;
}

static gtally_missing why_unsampled(const gtally_sampler_set *set, uint32_t family,
                                    const gtally_entry *entry, uint32_t sampler)
{
    const gtally_missing absence = gtally_sampler_set_absence(set, family, sampler, entry->work);
    if (absence)
        return absence;
    if (entry->withheld >> sampler & 1U)
        return entry->withheld_reason;
    return entry->conflicting >> sampler & 1U ? GTALLY_MISSING_CONFLICT : GTALLY_MISSING_SCOPE;
}

static void fill_counts(const gtally_plan *plan, const gtally_sampler_set *set, uint32_t sampler,
                        const gtally_entry *entry, double *values)
{
    const uint64_t counts[] = {[GTALLY_COUNTS_GROUPS] = entry->counts.groups,
                               [GTALLY_COUNTS_VERTICES] = entry->counts.vertices,
                               [GTALLY_COUNTS_BYTES] = entry->counts.bytes,
                               [GTALLY_COUNTS_RAYS] = entry->counts.rays};
    const gtally_pass_sampler *planned = set->samplers[sampler].planned;
    for (uint32_t i = planned->first_column; i < planned->first_column + planned->column_count;
         i++) {
        const uint32_t event = gtally_plan_column(plan, i)->event;
        double *value = &values[i - set->first_column];
        if (event >= GTALLY_COUNT_OF(counts))
            *value = gtally_raw_missing(GTALLY_MISSING_UNSUPPORTED);
        else
            *value = counts[event] ? (double)counts[event]
                                   : gtally_raw_missing(GTALLY_MISSING_NOT_APPLICABLE);
    }
}

/* Fills in the values of a sample, and gives when it ran. */
static gtally_span decode(const walk *at, const gtally_entry *entry, double *values)
{
    const gtally_measured_queue *queue = at->submission->queue;
    const gtally_sampler_set *set = queue->device->sets[entry->set];
    const gtally_family_samplers *family = &set->families[queue->base.family];
    const reading end =
        entry->results == GTALLY_RESULTS_AT_NEXT_ANCHOR ? next_anchor(*at) : own_reading(at, entry);
    gtally_span when = {0};
    for (uint32_t i = 0; i < set->sampler_count; i++) {
        if (set->samplers[i].planned->delivery == GTALLY_DELIVERY_COMMANDS) {
            fill_counts(queue->device->plan, set, i, entry, values);
            continue;
        }
        gtally_sample_bytes bytes = {.struct_size = sizeof bytes,
                                     .flags = entry->sample_flags,
                                     .queue_family = queue->base.family,
                                     .slot_count = end.entry ? end.entry->slot_count : 0};
        gtally_missing missing = entry->sampled >> i & 1U
                                     ? at->failure
                                     : why_unsampled(set, queue->base.family, entry, i);
        if (!is_link(entry) && entry->type == GTALLY_ENTRY_SAMPLE && (family->chained >> i & 1U))
            missing = GTALLY_MISSING_NOT_APPLICABLE;
        if (!missing)
            missing = locate(&end, entry->set, i, &bytes.slots);
        if (!missing && (family->chained >> i & 1U))
            missing = locate(&at->latest, entry->set, i, &bytes.previous);

        gtally_span span;
        if (missing)
            gtally_sampler_set_fill_missing(set, i, missing, values);
        else
            gtally_sampler_set_decode(set, i, &bytes, values,
                                      (int)i == family->clock_sampler ? &when : &span);
    }
    return when;
}

static void move_chain_on(walk *at, const gtally_entry *entry)
{
    if (is_link(entry) && entry->results != GTALLY_RESULTS_AT_NEXT_ANCHOR)
        at->latest = own_reading(at, entry);
}

static gtally_time_bounds bounds_of(const gtally_submission *submission)
{
    return (gtally_time_bounds){submission->submit_ns, submission->finished_ns};
}

/* Goes by the submission's first sample that has a time. Gives the flags of its submit record. */
static uint32_t align(gtally_submission *submission, gtally_missing failure)
{
    gtally_measured_queue *queue = submission->queue;
    gtally_measured_device *device = queue->device;
    walk at = start_walk(submission, failure);
    for (const gtally_entry *entry; !failure && (entry = step(&at));) {
        if (!is_link(entry))
            continue;
        const gtally_sampler_set *set = device->sets[entry->set];
        const gtally_family_samplers *family = &set->families[queue->base.family];
        const gtally_span span = entry->type == GTALLY_ENTRY_SAMPLE && family->clock_sampler >= 0
                                     ? decode(&at, entry, device->collector.values)
                                     : (gtally_span){0};
        move_chain_on(&at, entry);
        if (!span.known)
            continue;
        gtally_gpu_clock_align(&queue->clock, set, queue->base.family, &span,
                               bounds_of(submission));
        gtally_gpu_clock_keep_order(&queue->clock, &span, bounds_of(submission),
                                    queue->last_end_ns);
        const gtally_alignment alignment = queue->clock.alignment;
        if (alignment == GTALLY_MISCALIBRATED &&
            GTALLY_FIRST_TIME(device->collector.noted_calibration))
            gtally_process_note(device->process, GTALLY_NOTE_WARNING,
                                "by the driver's calibration of its clock, work ran outside the "
                                "time between its submit and its fence; durations hold, but their "
                                "place on the timeline is a guess");
        return alignment == GTALLY_ALIGNED ? 0 : GTALLY_SUBMIT_UNALIGNED;
    }
    return 0;
}

static void write_submit(const gtally_submission *submission, uint32_t flags,
                         gtally_record_writer *writer)
{
    const gtally_measured_queue *queue = submission->queue;
    gtally_submit_record *record =
        gtally_record_writer_add(writer, GTALLY_RECORD_SUBMIT, sizeof *record);
    if (record)
        *record = (gtally_submit_record){.head = record->head,
                                         .device = queue->device->number,
                                         .queue = queue->base.number,
                                         .submit = submission->submit,
                                         .frame = submission->frame,
                                         .submit_ns = submission->submit_ns,
                                         .thread = submission->thread,
                                         .flags = flags};
}

/* Tells the budget what a timestamp's events took. */
static void pay_budget(walk *at, const gtally_entry *entry, uint64_t time_ns)
{
    if (time_ns && (entry->record_flags & GTALLY_SAMPLE_MAY_SHARE))
        gtally_timestamp_budget_learn(&at->submission->queue->device->budget, entry->work_hash,
                                      at->is_mixed ? 0 : at->sharing_events, (double)time_ns);
    at->sharing_events = 0;
    at->is_mixed = false;
}

static void add_compile_time(walk *at, gtally_sample_record *record)
{
    gtally_measured_queue *queue = at->submission->queue;
    const gtally_span span = decode(at, at->compiled, queue->device->collector.values);
    at->compiled = NULL;
    if (!span.known)
        return;
    uint64_t start_ns;
    uint64_t end_ns;
    gtally_gpu_clock_place(&queue->clock, &span, bounds_of(at->submission), &start_ns, &end_ns);
    record->flags |= GTALLY_SAMPLE_PRIMED;
    record->compile_ns = end_ns - start_ns;
}

/* A plugin may log as it decodes, which moves the writer's records, so this one is added last. */
static void write_sample(walk *at, const gtally_entry *entry, uint32_t position,
                         gtally_record_writer *writer)
{
    gtally_measured_queue *queue = at->submission->queue;
    const gtally_sampler_set *set = queue->device->sets[entry->set];
    double *values = queue->device->collector.values;
    gtally_sample_record sample = {
        .position = position,
        .event_count = entry->event_count,
        .pipeline = entry->pipeline,
        .command = entry->command,
        .pass = set->pass,
        .flags = entry->record_flags,
        .start_place = at->latest.entry ? at->latest.entry->end_place : GTALLY_AT_EDGE,
        .end_place = entry->end_place,
        .grid = entry->grid,
        .work_hash = entry->work_hash,
    };
    at->is_mixed |= at->sharing_events++ && entry->work_hash != at->work_hash;
    at->work_hash = entry->work_hash;
    if (at->compiled)
        add_compile_time(at, &sample);
    const gtally_span span = decode(at, entry, values);
    if (span.known) {
        const gtally_time_bounds bounds = bounds_of(at->submission);
        gtally_gpu_clock_place(&queue->clock, &span, bounds, &sample.start_ns, &sample.end_ns);
        queue->last_end_ns = sample.end_ns;
        sample.quality = gtally_gpu_clock_may_wrap(&queue->clock, bounds) ? GTALLY_UNRELIABLE : 0;
    }
    if (!(entry->record_flags & GTALLY_SAMPLE_SHARES_NEXT))
        pay_budget(at, entry,
                   sample.end_ns - sample.start_ns -
                       MIN(sample.compile_ns, sample.end_ns - sample.start_ns));

    const size_t value_bytes = set->column_count * sizeof *values;
    gtally_sample_record *record =
        gtally_record_writer_add(writer, GTALLY_RECORD_SAMPLE, sizeof *record + value_bytes);
    if (!record)
        return;
    sample.head = record->head;
    *record = sample;
    memcpy(record->values, values, value_bytes);
}

void gtally_submission_write(gtally_submission *submission, gtally_missing failure)
{
    gtally_process *process = submission->queue->device->process;
    const uint32_t flags = submission->is_measured ? align(submission, failure) : 0;
    gtally_label_path path = {.outer = &submission->queue_labels,
                              .inner = &submission->queue->base.buffer_labels};
    pthread_mutex_lock(&process->writer_lock);
    if (submission->is_measured)
        write_submit(submission, flags, process->writer);
    walk at = start_walk(submission, failure);
    uint32_t position = 0;
    for (const gtally_entry *entry; (entry = step(&at));) {
        if (entry->type == GTALLY_ENTRY_OPEN_LABEL) {
            gtally_label_stack_push(
                path.inner, submission->recordings.items[at.recording]->texts.items + entry->use);
        } else if (entry->type == GTALLY_ENTRY_CLOSE_LABEL) {
            gtally_label_path_close(&path);
        } else if (submission->is_measured) {
            if (entry->type == GTALLY_ENTRY_SAMPLE) {
                gtally_label_path_write(&path, process->writer);
                write_sample(&at, entry, position, process->writer);
            }
            if (entry->type == GTALLY_ENTRY_COMPILED)
                at.compiled = entry;
            position += entry->event_count;
            move_chain_on(&at, entry);
        }
    }
    pthread_mutex_unlock(&process->writer_lock);
    submission->is_written = true;
}
