#include "vulkan/inspector_layer/experiments/trial_params.h"

#include "vulkan/inspector_layer/folder.h"
#include "vulkan/inspector_layer/log.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static const gtally_trial_params *params = &(const gtally_trial_params){0};

static void map_params(void)
{
    const gtally_trial_params *mapped = gtally_folder_map(GTALLY_TRIAL_PARAMS_FILE, sizeof *mapped);
    if (mapped)
        params = mapped;
    else
        gtally_log_note(GTALLY_NOTE_FAILURE, "the program cannot read the experiment's parameters");
}

const gtally_trial_params *gtally_trial_params_get(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, map_params);
    return params;
}

static const uint64_t *fingerprints(void)
{
    return (const uint64_t *)(gtally_trial_params_get() + 1);
}

const uint32_t *gtally_trial_replacement(void)
{
    return (const uint32_t *)(fingerprints() + gtally_trial_params_get()->fingerprint_count);
}

bool gtally_trial_skips(uint64_t fingerprint)
{
    return bsearch(&fingerprint, fingerprints(), gtally_trial_params_get()->fingerprint_count,
                   sizeof fingerprint, gtally_compare_fingerprints);
}

void gtally_trial_note_change(void)
{
    static atomic_bool noted;
    const int file =
        atomic_exchange(&noted, true) ? -1 : gtally_folder_open(GTALLY_CHANGED_FILE, O_CREAT);
    if (file >= 0)
        close(file);
}
