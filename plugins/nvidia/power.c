/* Steady clocks. The driver keeps a lock after its process has gone, so before locking we start a
 * guard: a shell that waits for a socket to close, and resets the clocks unless it heard from us.
 */
#include "source.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STABLE, PEAK, STATE_COUNT };

static const gtally_power_state states[STATE_COUNT] = {
    [STABLE] = {sizeof *states, "stable", "The base clock, which the GPU keeps up under any load."},
    [PEAK] = {sizeof *states, "peak",
              "The highest shader clock. Heat or power can still lower it."},
};

/* It answers once it knows that it could do its job. */
static const char guard_script[] = "command -v nvidia-smi >/dev/null || exit; echo; "
                                   "read -r done || exec nvidia-smi -i \"$1\" -rgc >/dev/null";

struct gtally_power_hold {
    nvml_gpu gpu;
    pid_t guard;
    int guard_socket; /* or -1 */
    bool is_locked;
};

static const gtally_power_state *state_at(gtally_source *source, uint32_t index)
{
    (void)source;
    return index < STATE_COUNT ? &states[index] : NULL;
}

/* In a session of its own, so that a signal to our process group does not reach it. */
static int spawn_guard(const char *pci_address, int guard_socket, pid_t *guard)
{
    char *const arguments[] = {
        "sh", "-c", (char *)guard_script, "gputally-clock-guard", (char *)pci_address, NULL};
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, guard_socket, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, guard_socket, STDOUT_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    const int result = posix_spawn(guard, "/bin/sh", &files, &attributes, arguments, environ);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    return result;
}

static gtally_status start_guard(gtally_power_hold *hold, const char *pci_address,
                                 gtally_error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot make a socket: %s", strerror(errno));
    hold->guard_socket = ends[0];
    const int result = spawn_guard(pci_address, ends[1], &hold->guard);
    close(ends[1]);
    if (result != 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot start /bin/sh: %s", strerror(result));
    char answer;
    if (TEMP_FAILURE_RETRY(read(hold->guard_socket, &answer, 1)) != 1)
        return GTALLY_FAIL(
            error, GTALLY_ERROR_UNSUPPORTED,
            "nvidia-smi is needed to undo it if this process is killed; put it on PATH");
    return GTALLY_OK;
}

static gtally_status lock_clocks(gtally_power_hold *hold, uint32_t state, gtally_error *error)
{
    const nvml_api *api = &hold->gpu.api;
    unsigned clock = NVML_CLOCK_LIMIT_ID_TDP;
    nvmlReturn_t result =
        state == PEAK
            ? api->nvmlDeviceGetMaxClockInfo(hold->gpu.device, NVML_CLOCK_GRAPHICS, &clock)
            : NVML_SUCCESS;
    if (result == NVML_SUCCESS)
        result = api->nvmlDeviceSetGpuLockedClocks(hold->gpu.device, clock, clock);
    hold->is_locked = result == NVML_SUCCESS;
    if (result == NVML_ERROR_NO_PERMISSION)
        return GTALLY_FAIL(
            error, GTALLY_ERROR_PERMISSION,
            "only an administrator may lock the clocks; run as one, or measure without it");
    if (result != NVML_SUCCESS)
        return GTALLY_FAIL(error, GTALLY_ERROR_DRIVER, "NVML refused: %s; measure without it",
                           api->nvmlErrorString(result));
    return GTALLY_OK;
}

static void release(gtally_power_hold *hold)
{
    const bool is_undone = !hold->is_locked || hold->gpu.api.nvmlDeviceResetGpuLockedClocks(
                                                   hold->gpu.device) == NVML_SUCCESS;
    if (hold->guard_socket >= 0) {
        if (is_undone)
            send(hold->guard_socket, "\n", 1, MSG_NOSIGNAL);
        shutdown(hold->guard_socket, SHUT_WR);
        close(hold->guard_socket);
    }
    if (hold->guard > 0)
        TEMP_FAILURE_RETRY(waitpid(hold->guard, NULL, 0));
    nvml_close(&hold->gpu);
    free(hold);
}

static gtally_status hold_state(gtally_source *source, uint32_t index, gtally_power_hold **result,
                                gtally_error *error)
{
    if (source->target || index >= STATE_COUNT)
        return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED, "a target has no clocks; choose a GPU");
    gtally_power_hold *hold = calloc(1, sizeof *hold);
    if (!hold)
        return GTALLY_FAIL_MEMORY(error);
    hold->guard_socket = -1;
    gtally_status status = nvml_open(&hold->gpu, source->pci_address, error);
    if (status == GTALLY_OK)
        status = start_guard(hold, source->pci_address, error);
    if (status == GTALLY_OK)
        status = lock_clocks(hold, index, error);
    if (status == GTALLY_OK)
        *result = hold;
    else
        release(hold);
    return status;
}

const gtally_ext_power power_extension = {
    .struct_size = sizeof power_extension,
    .state = state_at,
    .hold = hold_state,
    .release = release,
};
