/* A card's power_dpm_force_performance_level. Whoever puts the card in a profiling state looks here
 * first: when that ends, the kernel brings back `auto` or another profiling state, and forgets any
 * other level. It is inline, as the telemetry plugin links none of the common code. Any thread. */
#ifndef GTALLY_AMD_PERFORMANCE_LEVEL_H
#define GTALLY_AMD_PERFORMANCE_LEVEL_H

#include <gputally/abi/helpers.h>
#include <stdbool.h>
#include <string.h>

#define AMD_LEVEL_PATH "/sys/bus/pci/devices/%s/power_dpm_force_performance_level"

typedef struct amd_level {
    char name[32]; /* empty if it cannot be read */
} amd_level;

static inline amd_level amd_level_read(const char *pci_address)
{
    char path[128];
    snprintf(path, sizeof path, AMD_LEVEL_PATH, pci_address);
    amd_level level = {""};
    FILE *file = fopen(path, "re");
    if (!file)
        return level;
    if (fscanf(file, "%31[a-z_]", level.name) != 1)
        level.name[0] = '\0';
    fclose(file);
    return level;
}

/* As it is under `gputally stat --power`, or another profiler. */
static inline bool amd_level_is_profiling(amd_level level)
{
    return strncmp(level.name, "profile_", strlen("profile_")) == 0 &&
           strcmp(level.name, "profile_exit") != 0;
}

/* GTALLY_ERROR_BUSY if a profiling state would make the kernel forget the user's level. */
static inline gtally_status amd_level_check(const char *pci_address, gtally_error *error)
{
    static const char *const forgotten[] = {"low", "high", "manual", "perf_determinism"};
    const amd_level level = amd_level_read(pci_address);
    for (size_t i = 0; i < GTALLY_COUNT_OF(forgotten); i++) {
        if (strcmp(level.name, forgotten[i]) == 0)
            return GTALLY_FAIL(error, GTALLY_ERROR_BUSY,
                               "the card's performance level is '%s', which the kernel would not "
                               "restore afterwards; set it to 'auto' while you measure (echo auto "
                               "| sudo tee " AMD_LEVEL_PATH ")",
                               level.name, pci_address);
    }
    return GTALLY_OK;
}

#endif
