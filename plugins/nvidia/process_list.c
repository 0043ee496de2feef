/* Each process's use of a GPU, from NVML. */
#include "sampling/other_processes.h"
#include "source.h"

#include <stdlib.h>
#include <sys/param.h>

enum { MOST_SAMPLES = 4 * MOST_PROCESSES };

struct gtally_process_list {
    nvml_gpu gpu;
    pid_t root;
    unsigned long long seen_us; /* on CLOCK_REALTIME */
    gtally_missing absence;     /* of the shares */
    unsigned sample_count;
    nvmlProcessUtilizationSample_t samples[MOST_SAMPLES];
    running_processes running;
};

static void close_list(gtally_process_list *list)
{
    nvml_close(&list->gpu);
    free(list);
}

static gtally_status open_list(gtally_source *source, uint32_t root_id, gtally_process_list **list,
                               gtally_error *error)
{
    if (!source->pci_address)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                           "a target has no processes; choose a GPU");
    gtally_process_list *made = calloc(1, sizeof *made);
    if (!made)
        return GTALLY_FAIL_MEMORY(error);
    made->root = (pid_t)root_id;
    made->seen_us = gtally_clock_ns(CLOCK_REALTIME) / GTALLY_NS_PER_US;
    const gtally_status status = nvml_open(&made->gpu, source->pci_address, error);
    if (status == GTALLY_OK)
        *list = made;
    else
        close_list(made);
    return status;
}

/* NVML has samples only of processes that had work, and takes them a few times a second. So having
 * none means that all were idle only if the GPU was. */
static void take_samples(gtally_process_list *list)
{
    const nvml_gpu *gpu = &list->gpu;
    list->sample_count = MOST_SAMPLES;
    const nvmlReturn_t result = gpu->api.nvmlDeviceGetProcessUtilization(
        gpu->device, list->samples, &list->sample_count, list->seen_us);
    list->sample_count = result == NVML_SUCCESS ? MIN(list->sample_count, MOST_SAMPLES) : 0;
    for (unsigned i = 0; i < list->sample_count; i++)
        list->seen_us = MAX(list->seen_us, list->samples[i].timeStamp);
    nvmlUtilization_t load;
    if (result != NVML_SUCCESS && result != NVML_ERROR_NOT_FOUND)
        list->absence = nvml_missing(result);
    else if (list->sample_count ||
             (gpu->api.nvmlDeviceGetUtilizationRates(gpu->device, &load) == NVML_SUCCESS &&
              !load.gpu))
        list->absence = GTALLY_PRESENT;
    else
        list->absence = GTALLY_MISSING_NOT_SAMPLED;
}

static gtally_process_use use_of(const gtally_process_list *list, const nvmlProcessInfo_t *process)
{
    const double unsupported = gtally_raw_missing(GTALLY_MISSING_UNSUPPORTED);
    gtally_process_use use = {.struct_size = sizeof use,
                              .process_id = process->pid,
                              .memory_bytes = process->usedGpuMemory ==
                                                      (unsigned long long)NVML_VALUE_NOT_AVAILABLE
                                                  ? unsupported
                                                  : (double)process->usedGpuMemory,
                              .system_memory_bytes = unsupported};
    unsigned count = 0;
    for (unsigned i = 0; i < list->sample_count; i++) {
        const nvmlProcessUtilizationSample_t *sample = &list->samples[i];
        if (sample->pid != process->pid)
            continue;
        count++;
        use.busy_percent += (sample->smUtil - use.busy_percent) / count;
        use.video_busy_percent +=
            (MIN(sample->encUtil + sample->decUtil, 100) - use.video_busy_percent) / count;
    }
    if (list->absence)
        use.busy_percent = use.video_busy_percent = gtally_raw_missing(list->absence);
    return use;
}

static gtally_status read_list(gtally_process_list *list, gtally_process_visitor visit,
                               void *user_data, gtally_error *error)
{
    take_samples(list);
    const nvmlReturn_t result = running_processes_find(&list->gpu, &list->running);
    if (result != NVML_SUCCESS)
        return GTALLY_FAIL(error, GTALLY_ERROR_DRIVER,
                           "NVML cannot list the processes: %s; see whether nvidia-smi can",
                           list->gpu.api.nvmlErrorString(result));
    for (unsigned i = 0; i < list->running.count; i++) {
        const gtally_process_use use = use_of(list, &list->running.items[i]);
        if (!list->root || process_ownership((pid_t)use.process_id, list->root) == OURS)
            visit(user_data, &use);
    }
    return GTALLY_OK;
}

const gtally_ext_processes processes_extension = {
    .struct_size = sizeof processes_extension,
    .open = open_list,
    .close = close_list,
    .read = read_list,
};
