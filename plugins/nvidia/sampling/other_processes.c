#include "sampling/other_processes.h"

#include <stdlib.h>
#include <unistd.h>

#define CHECK_PERIOD_NS (50 * GTALLY_NS_PER_MS)
#define CONSEQUENCE "device-wide values include any work of its; close it, or use another GPU"

enum { MOST_ANCESTORS = 256 };

/* -1 if it cannot be read. The name in brackets may hold anything, so it goes by the last one. */
static pid_t parent_of(pid_t process)
{
    char path[32];
    char line[512];
    snprintf(path, sizeof path, "/proc/%d/stat", process);
    FILE *file = fopen(path, "re");
    if (!file)
        return -1;
    line[fread(line, 1, sizeof line - 1, file)] = '\0';
    fclose(file);
    const char *name_end = strrchr(line, ')');
    return name_end ? (pid_t)strtol(name_end + strlen(") S"), NULL, 10) : -1;
}

ownership process_ownership(pid_t process, pid_t root)
{
    for (int step = 0; step < MOST_ANCESTORS && process > 0; step++) {
        if (process == root)
            return OURS;
        process = parent_of(process);
    }
    return process < 0 ? UNKNOWN : FOREIGN;
}

nvmlReturn_t running_processes_find(const nvml_gpu *gpu, running_processes *found)
{
    nvmlReturn_t failure = NVML_SUCCESS;
    found->count = 0;
    for (int list = 0; list < 2; list++) {
        const nvmlProcessInfo_t *listed = found->items + found->count;
        unsigned count = MOST_PROCESSES;
        const nvmlReturn_t result = (list ? gpu->api.nvmlDeviceGetComputeRunningProcesses_v3
                                          : gpu->api.nvmlDeviceGetGraphicsRunningProcesses_v3)(
            gpu->device, &count, found->items + found->count);
        failure = result == NVML_SUCCESS || result == NVML_ERROR_NOT_SUPPORTED ? failure : result;
        for (unsigned i = 0; result == NVML_SUCCESS && i < count; i++) {
            unsigned known = 0;
            while (known < found->count && found->items[known].pid != listed[i].pid)
                known++;
            if (known == found->count)
                found->items[found->count++] = listed[i];
        }
    }
    return failure;
}

/* In a container NVML may give the ids of the machine outside it. One such process can be the
 * measured program, unless it was there at the first check. */
void process_watch_check(process_watch *watch)
{
    const uint64_t now_ns = gtally_monotonic_ns();
    if (!watch->host || now_ns < watch->next_check_ns)
        return;
    unsigned unknown_allowed = watch->next_check_ns ? 1 : 0;
    watch->next_check_ns = now_ns + CHECK_PERIOD_NS;
    running_processes running;
    running_processes_find(&watch->gpu, &running);
    for (unsigned i = 0; i < running.count; i++) {
        const ownership owner = process_ownership((pid_t)running.items[i].pid, getpid());
        if (owner == OURS || (owner == UNKNOWN && unknown_allowed-- > 0))
            continue;
        gtally_host_log(watch->host, GTALLY_LOG_WARNING,
                        "another process (%u) used the GPU during the run, and " CONSEQUENCE,
                        running.items[i].pid);
        watch->host = NULL;
        return;
    }
}

void process_watch_open(process_watch *watch, const gtally_host *host, const char *pci_address)
{
    gtally_error error;
    if (nvml_open(&watch->gpu, pci_address, &error) != GTALLY_OK) {
        gtally_host_log(host, GTALLY_LOG_WARNING,
                        "cannot tell whether other processes use the GPU: %s", error.message);
        return;
    }
    watch->host = host;
    process_watch_check(watch);
}

void process_watch_close(process_watch *watch)
{
    nvml_close(&watch->gpu);
}
