/* VK_AMD_gpa_interface's sessions, with the status codes and the pitfalls of AMD's driver. Where
 * that driver would crash or give wrong numbers without a word, this one reports a violation. */
#include "simulated/traits/amd/gpu.h"
#include "simulated/traits/clock.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { STALE_BYTE = 0x5a };

/* A session takes 8 MiB. A counter costs four copies of about 1 µs, and the kernel allows 2 s. */
enum { MOST_SESSIONS = 128, COUNTER_US = 4, MOST_JOB_US = 1000000 };

typedef struct sample {
    gpa_sample_info info; /* owns its counters */
    VkCommandBuffer begun_in;
    bool is_ended;
    uint64_t work_before;
    void *results; /* NULL until it has run */
    size_t result_bytes;
} sample;

typedef struct session {
    enum { FRESH, BEGUN, ENDED } state;
    bool is_done;
    gpa_session_handle source;
    uint32_t copy_count;
    uint32_t sample_count;
    sample *samples;
} session;

typedef struct sample_use {
    gpa_session_handle session;
    uint32_t id;
} sample_use;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static sim_table sessions;
static atomic_uint session_count;
static bool is_counting[SIM_MAX_ADAPTERS];

/* Takes the lock, unless it gives NULL. */
static session *lock_session(gpa_session_handle handle)
{
    pthread_mutex_lock(&lock);
    session *found = handle ? sim_table_find(&sessions, handle) : NULL;
    if (!found) {
        pthread_mutex_unlock(&lock);
        sim_violation("a GPA session is null or was destroyed");
    }
    return found;
}

static VkResult unlock(VkResult result)
{
    pthread_mutex_unlock(&lock);
    return result;
}

static void *duplicate(const void *bytes, size_t size)
{
    void *copy = sim_allocate(size + 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

static void add_sample(session *owner, const gpa_sample_info *info, VkCommandBuffer commands)
{
    owner->samples = reallocarray(owner->samples, owner->sample_count + 1, sizeof(sample));
    if (!owner->samples)
        abort();
    sample *added = &owner->samples[owner->sample_count++];
    *added = (sample){.info = *info, .begun_in = commands};
    if (info->sampleType == GPA_SAMPLE_TIMING)
        added->info.perfCounterCount = 0;
    added->info.pPerfCounters =
        duplicate(info->pPerfCounters, added->info.perfCounterCount * sizeof(gpa_perf_counter));
}

static void forget_samples(session *owner)
{
    if (owner->copy_count)
        sim_violation("a GPA session was reset or destroyed before its copies");
    for (uint32_t i = 0; i < owner->sample_count; i++) {
        free((void *)owner->samples[i].info.pPerfCounters);
        free(owner->samples[i].results);
    }
    free(owner->samples);
    owner->samples = NULL;
    owner->sample_count = 0;
}

static VkResult create_session(VkDevice device, const gpa_session_info *info,
                               const VkAllocationCallbacks *allocator, gpa_session_handle *handle)
{
    (void)device, (void)allocator;
    static uintptr_t last_handle;
    *handle = (gpa_session_handle)__atomic_add_fetch(&last_handle, 1, __ATOMIC_RELAXED);
    session *made = sim_table_add(&sessions, *handle, sizeof *made);
    if (++session_count == MOST_SESSIONS + 2) /* one may be replacing another */
        sim_violation("GPA sessions hold over 1 GiB");
    session *source = info->secondaryCopySource ? lock_session(info->secondaryCopySource) : NULL;
    if (!source)
        return VK_SUCCESS;
    if (source->state != ENDED)
        sim_violation("the source of a copy must have been ended, and not reset");
    source->copy_count++;
    made->source = info->secondaryCopySource;
    made->state = ENDED;
    for (uint32_t i = 0; i < source->sample_count; i++) {
        if (source->samples[i].info.sampleType == GPA_SAMPLE_TRACE)
            sim_violation("a copy of a trace sample crashes the driver, or is empty");
        add_sample(made, &source->samples[i].info, VK_NULL_HANDLE);
    }
    return unlock(VK_SUCCESS);
}

static void destroy_session(VkDevice device, gpa_session_handle handle,
                            const VkAllocationCallbacks *allocator)
{
    (void)device, (void)allocator;
    session *self = lock_session(handle);
    if (!self)
        return;
    session *source = self->source ? sim_table_find(&sessions, self->source) : NULL;
    if (source)
        source->copy_count--;
    forget_samples(self);
    sim_table_remove(&sessions, handle);
    session_count--;
    unlock(VK_SUCCESS);
}

static VkResult reset_session(VkDevice device, gpa_session_handle handle)
{
    (void)device;
    session *self = lock_session(handle);
    if (!self)
        return VK_ERROR_UNKNOWN;
    if (self->state == BEGUN || self->source)
        return unlock(self->source ? VK_ERROR_FORMAT_NOT_SUPPORTED : VK_NOT_READY);
    forget_samples(self);
    self->state = FRESH;
    return unlock(VK_SUCCESS);
}

/* It records nothing, so a command buffer that is submitted again looks finished at once. */
static VkResult begin_session(VkCommandBuffer commands, gpa_session_handle handle)
{
    if (!(sim_family(sim_commands_of(commands)->family).queueFlags &
          (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)))
        sim_violation("a GPA session needs a graphics or compute queue");
    session *self = lock_session(handle);
    if (!self)
        return VK_ERROR_UNKNOWN;
    if (self->state != FRESH)
        return unlock(VK_ERROR_UNKNOWN);
    self->state = BEGUN;
    self->is_done = false;
    return unlock(VK_SUCCESS);
}

static void run_session_end(const sim_execution *execution, const void *data)
{
    (void)execution;
    session *self = lock_session(*(const gpa_session_handle *)data);
    if (!self)
        return;
    const session *source = self->source ? sim_table_find(&sessions, self->source) : NULL;
    for (uint32_t i = 0; source && i < self->sample_count && i < source->sample_count; i++) {
        const sample *from = &source->samples[i];
        free(self->samples[i].results);
        self->samples[i].results =
            from->results ? duplicate(from->results, from->result_bytes) : NULL;
        self->samples[i].result_bytes = from->result_bytes;
    }
    self->is_done = true;
    unlock(VK_SUCCESS);
}

static VkResult end_session(VkCommandBuffer commands, gpa_session_handle handle)
{
    session *self = lock_session(handle);
    if (!self)
        return VK_ERROR_UNKNOWN;
    if (self->state != BEGUN)
        return unlock(VK_ERROR_UNKNOWN);
    for (uint32_t i = 0; i < self->sample_count; i++) {
        if (!self->samples[i].is_ended)
            sim_violation("a GPA session was ended with sample %u open", i);
    }
    self->state = ENDED;
    sim_record(commands, run_session_end, &handle, sizeof(gpa_session_handle));
    return unlock(VK_SUCCESS);
}

static void copy_results(VkCommandBuffer commands, gpa_session_handle handle)
{
    const session *self = lock_session(handle);
    if (!self)
        return;
    if (!self->source)
        sim_violation("results were copied into a GPA session that has no source");
    sim_record(commands, run_session_end, &handle, sizeof(gpa_session_handle));
    unlock(VK_SUCCESS);
}

/* Takes the lock, unless it gives NULL. */
static sample *lock_sample(gpa_session_handle handle, uint32_t id)
{
    session *owner = lock_session(handle);
    if (owner && id < owner->sample_count)
        return &owner->samples[id];
    if (owner) {
        unlock(VK_SUCCESS);
        sim_violation("a GPA session has no sample %u", id);
    }
    return NULL;
}

static uint64_t work_of(const sim_execution *execution)
{
    return execution->device->work.workgroups + execution->device->work.vertices;
}

/* With the lock held. */
static void add_to_job(const sim_execution *execution, const gpa_sample_info *info)
{
    static uint64_t serial;
    static uint64_t job_us;
    const uint64_t before_us = serial == execution->serial ? job_us : 0;
    serial = execution->serial;
    job_us = before_us +
             (info->sampleType == GPA_SAMPLE_CUMULATIVE ? info->perfCounterCount * COUNTER_US : 0);
    if (before_us <= MOST_JOB_US && job_us > MOST_JOB_US)
        sim_violation("reading counters brings a command buffer near the kernel's timeout");
}

static void run_sample_begin(const sim_execution *execution, const void *data)
{
    const sample_use *use = data;
    sample *self = lock_sample(use->session, use->id);
    if (!self)
        return;
    if (self->info.sampleType != GPA_SAMPLE_TIMING) {
        if (is_counting[execution->device->adapter])
            sim_violation("counter and trace samples overlap");
        is_counting[execution->device->adapter] = true;
        sim_amd_begin_counting();
    }
    self->work_before = work_of(execution);
    add_to_job(execution, &self->info);
    unlock(VK_SUCCESS);
}

static void run_sample_end(const sim_execution *execution, const void *data)
{
    const sample_use *use = data;
    sample *self = lock_sample(use->session, use->id);
    if (!self)
        return;
    const gpa_sample_info *info = &self->info;
    const uint32_t adapter = execution->device->adapter;
    const uint64_t work = work_of(execution) - self->work_before;
    free(self->results);
    if (info->sampleType == GPA_SAMPLE_TRACE) {
        self->results = sim_amd_trace(adapter, info, work, &self->result_bytes);
    } else {
        const bool is_timing = info->sampleType == GPA_SAMPLE_TIMING;
        self->result_bytes = (is_timing ? 2 : info->perfCounterCount) * sizeof(uint64_t);
        uint64_t *words = self->results = sim_allocate(self->result_bytes + 1);
        if (is_timing && sim_setting("GTALLY_SIM_AMD_REAL_TIME", 0)) {
            words[0] = sim_ticks_at(execution->start_ns, 0);
            words[1] = sim_ticks_at(sim_now_ns(), 0);
        } else if (is_timing) {
            sim_amd_time(info, self->work_before, work, words);
        }
        for (uint32_t i = 0; i < info->perfCounterCount; i++)
            words[i] = sim_amd_count(adapter, info, info->pPerfCounters[i], work);
    }
    is_counting[adapter] &= info->sampleType == GPA_SAMPLE_TIMING;
    unlock(VK_SUCCESS);
}

static VkResult begin_sample(VkCommandBuffer commands, gpa_session_handle handle,
                             const gpa_sample_info *info, uint32_t *id)
{
    *id = UINT32_MAX;
    const VkResult result = sim_amd_check_sample(info);
    session *self = lock_session(handle);
    if (!self)
        return VK_ERROR_UNKNOWN;
    if (self->state != BEGUN)
        sim_violation("a sample was begun outside its GPA session");
    if (result != VK_SUCCESS)
        return unlock(result);
    *id = self->sample_count;
    add_sample(self, info, commands);
    sim_record(commands, run_sample_begin, &(sample_use){handle, *id}, sizeof(sample_use));
    return unlock(VK_SUCCESS);
}

static void end_sample(VkCommandBuffer commands, gpa_session_handle handle, uint32_t id)
{
    sample *self = id == UINT32_MAX ? NULL : lock_sample(handle, id);
    if (!self)
        return;
    if (self->is_ended)
        sim_violation("sample %u was ended twice", id);
    if (self->info.sampleType == GPA_SAMPLE_CUMULATIVE && self->begun_in != commands)
        sim_violation("a cumulative sample must stay within one command buffer");
    self->is_ended = true;
    sim_record(commands, run_sample_end, &(sample_use){handle, id}, sizeof(sample_use));
    unlock(VK_SUCCESS);
}

static VkResult get_status(VkDevice device, gpa_session_handle handle)
{
    (void)device;
    const session *self = lock_session(handle);
    return self ? unlock(self->is_done ? VK_SUCCESS : VK_NOT_READY) : VK_ERROR_UNKNOWN;
}

static VkResult get_results(VkDevice device, gpa_session_handle handle, uint32_t id, size_t *bytes,
                            void *data)
{
    (void)device;
    const sample *self = id == UINT32_MAX ? NULL : lock_sample(handle, id);
    if (!self)
        return VK_ERROR_INITIALIZATION_FAILED;
    const bool is_timing = self->info.sampleType == GPA_SAMPLE_TIMING;
    const size_t size = self->results
                            ? self->result_bytes
                            : (is_timing ? 2 : self->info.perfCounterCount) * sizeof(uint64_t);
    if (!data) {
        *bytes = size;
        return unlock(VK_SUCCESS);
    }
    if (*bytes < size && !is_timing)
        return unlock(self->info.sampleType == GPA_SAMPLE_TRACE && self->info.perfCounterCount
                          ? VK_ERROR_OUT_OF_HOST_MEMORY
                          : VK_INCOMPLETE);
    if (*bytes < size)
        sim_violation("a timing sample writes 16 bytes, whatever the size given");
    else if (self->results)
        memcpy(data, self->results, size);
    else
        memset(data, STALE_BYTE, size);
    return unlock(VK_SUCCESS);
}

static const sim_hook hooks[] = {
    SIM_ADD(CreateGpaSessionAMD, create_session),
    SIM_ADD(DestroyGpaSessionAMD, destroy_session),
    SIM_ADD(ResetGpaSessionAMD, reset_session),
    SIM_ADD(CmdBeginGpaSessionAMD, begin_session),
    SIM_ADD(CmdEndGpaSessionAMD, end_session),
    SIM_ADD(CmdBeginGpaSampleAMD, begin_sample),
    SIM_ADD(CmdEndGpaSampleAMD, end_sample),
    SIM_ADD(CmdCopyGpaSessionResultsAMD, copy_results),
    SIM_ADD(GetGpaSessionStatusAMD, get_status),
    SIM_ADD(GetGpaSessionResultsAMD, get_results),
    SIM_ADD(SetGpaDeviceClockModeAMD, sim_amd_set_clock_mode),
    SIM_ADD(GetGpaDeviceClockInfoAMD, sim_amd_get_clock_info),
    {0},
};

const sim_trait sim_amd_gpa_trait = {
    .variable = SIM_AMD_VARIABLE,
    .extension = GPA_EXTENSION_NAME,
    .features = GPA_TYPE_FEATURES,
    .hooks = hooks,
    .describe = sim_amd_describe,
};

const sim_trait sim_amd_cores_trait = {.variable = SIM_AMD_VARIABLE,
                                       .extension = VK_AMD_SHADER_CORE_PROPERTIES_EXTENSION_NAME};

const sim_trait sim_amd_active_cores_trait = {
    .variable = SIM_AMD_VARIABLE, .extension = VK_AMD_SHADER_CORE_PROPERTIES_2_EXTENSION_NAME};
