#include "vulkan/profiler_layer/collect/drain.h"

#include "vulkan/profiler_layer/objects/device.h"

#include <gputally/abi/helpers.h>
#include <poll.h>
#include <utlist.h>

/* Between rounds, what a collector no longer holds is in the file. If it holds more, it is woken.
 */
static bool is_drained(gtally_measured_device *device)
{
    gtally_collector *collector = &device->collector;
    if (pthread_mutex_trylock(&collector->round_lock) != 0)
        return false;
    bool drained = false;
    if (pthread_mutex_trylock(&collector->lock) == 0) {
        drained = collector->must_end || (!collector->measured_submissions &&
                                          gtally_progress_is_written(&device->progress));
        if (!drained)
            pthread_cond_signal(&collector->wake);
        pthread_mutex_unlock(&collector->lock);
    }
    pthread_mutex_unlock(&collector->round_lock);
    return drained;
}

static bool are_drained(gtally_process *process)
{
    if (pthread_mutex_trylock(&process->setup_lock) != 0)
        return false;
    bool drained = true;
    gtally_measured_device *device;
    LL_FOREACH2 (gtally_layer_part_of(process)->measured_devices, device, next_measured)
        drained &= is_drained(device);
    pthread_mutex_unlock(&process->setup_lock);
    return drained;
}

void gtally_collectors_drain(gtally_process *process)
{
    const uint64_t give_up_ns = gtally_monotonic_ns() + GTALLY_NS_PER_S;
    while (!are_drained(process) && gtally_monotonic_ns() < give_up_ns)
        poll(NULL, 0, 1);
}
