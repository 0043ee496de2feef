#include "launch/capture/capturing.h"

#include "launch/capture/capture_file.h"
#include "util/error.h"
#include "util/output_file.h"
#include "util/paths.h"
#include "util/scratch.h"

#include <dlfcn.h>
#include <errno.h>
#include <gputally/abi/helpers.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

#define CAPTURE_LAYER "VK_LAYER_LUNARG_gfxreconstruct"
#define LAYERS_VARIABLE "VK_INSTANCE_LAYERS"
#define RANGE_END "Finished recording" /* in the layer's log */
#define POLL_NS (100 * GTALLY_NS_PER_MS)
#define TERMINATION_GRACE_NS (5 * GTALLY_NS_PER_S)

enum { MOST_LAYERS = 256 };

typedef struct session {
    const gtally_capturing *request;
    gtally_captured *result;
    gtally_output_file output;
    gtally_scratch scratch; /* beside the draft, which the capture then becomes */
    char log_path[PATH_MAX + 16];
    char found_path[PATH_MAX]; /* the largest capture that the layer wrote */
    gtally_capture_file found;
} session;

/* The loader passes over a missing layer in silence, and the program may run for long. */
static bool layer_is_installed(void)
{
    void *loader = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!loader)
        return false;
    const PFN_vkEnumerateInstanceLayerProperties list =
        (PFN_vkEnumerateInstanceLayerProperties)dlsym(loader, "vkEnumerateInstanceLayerProperties");
    uint32_t count = MOST_LAYERS;
    VkLayerProperties *layers = calloc(count, sizeof *layers);
    bool found = false;
    if (list && layers && list(&count, layers) >= 0) {
        for (uint32_t i = 0; i < count; i++)
            found |= strcmp(layers[i].layerName, CAPTURE_LAYER) == 0;
    }
    free(layers);
    dlclose(loader);
    return found;
}

static bool is_whole_program(const gtally_capturing *request)
{
    return request->first_frame == 0 && request->last_frame == UINT64_MAX;
}

static void direct_layer(const session *self, gtally_environment *environment)
{
    const gtally_capturing *request = self->request;
    gtally_environment_copy(environment, gtally_launcher_environment(request->launcher));
    const char *others = gtally_environment_get(environment, LAYERS_VARIABLE);
    gtally_environment_set(environment, LAYERS_VARIABLE, CAPTURE_LAYER "%s%s", others ? ":" : "",
                           others ? others : "");
    gtally_environment_set(environment, "GFXRECON_CAPTURE_FILE", "%s/capture" GTALLY_CAPTURE_SUFFIX,
                           self->scratch.path);
    /* So that a second process or instance does not write over the first one's file. */
    gtally_environment_set(environment, "GFXRECON_CAPTURE_FILE_TIMESTAMP", "true");
    gtally_environment_set(environment, "GFXRECON_LOG_FILE", "%s", self->log_path);
    gtally_environment_set(environment, "GFXRECON_LOG_LEVEL", "info");
    gtally_environment_set(environment, "GFXRECON_LOG_OUTPUT_TO_CONSOLE", "false");
    /* Only one file is kept. */
    gtally_environment_set(environment, "GFXRECON_CAPTURE_USE_ASSET_FILE", "false");
    gtally_environment_unset(environment, "GFXRECON_CAPTURE_FRAMES");
    /* Its frames count from 1, and fit an int. */
    if (!is_whole_program(request))
        gtally_environment_set(environment, "GFXRECON_CAPTURE_FRAMES", "%" PRIu64 "-%" PRIu64,
                               MIN(request->first_frame, INT_MAX - 1) + 1,
                               MIN(request->last_frame, INT_MAX - 1) + 1);
}

static bool range_has_ended(const session *self)
{
    FILE *log = fopen(self->log_path, "re");
    if (!log)
        return false;
    char line[256];
    bool found = false;
    while (!found && fgets(line, sizeof line, log))
        found = strstr(line, RANGE_END) != NULL;
    fclose(log);
    return found;
}

static gtally_status run_program(const session *self, gtally_workload_end *end, gtally_error *error)
{
    const gtally_capturing *request = self->request;
    gtally_environment environment = {0};
    direct_layer(self, &environment);
    pid_t program = 0;
    const gtally_status status = environment.out_of_memory
                                     ? GTALLY_FAIL_MEMORY(error)
                                     : gtally_launcher_start(request->launcher, request->arguments,
                                                             &environment, &program, error);
    gtally_environment_release(&environment);
    uint64_t kill_at_ns = UINT64_MAX;
    while (status == GTALLY_OK &&
           !gtally_launcher_wait(request->launcher, program, POLL_NS, &end->program)) {
        if (gtally_monotonic_ns() >= kill_at_ns) {
            kill(program, SIGKILL);
        } else if (request->exit_after_window && !end->ended_by_us && range_has_ended(self)) {
            kill(program, SIGTERM);
            end->ended_by_us = true;
            kill_at_ns = gtally_monotonic_ns() + TERMINATION_GRACE_NS;
        }
    }
    return status;
}

static gtally_status consider(void *user_data, const char *path, gtally_error *error)
{
    (void)error;
    session *self = user_data;
    gtally_capture_file capture;
    if (gtally_capture_file_read(path, &capture, NULL) == GTALLY_OK && capture.submits) {
        self->result->left_out += self->found.submits > 0;
        if (capture.whole_bytes > self->found.whole_bytes) {
            const gtally_capture_file smaller = self->found;
            self->found = capture;
            capture = smaller;
            snprintf(self->found_path, sizeof self->found_path, "%s", path);
        }
    }
    gtally_capture_file_release(&capture);
    return GTALLY_OK;
}

static gtally_status keep(session *self, bool failed, gtally_error *error)
{
    gtally_captured *result = self->result;
    const char *wanted = self->request->path;
    if (truncate(self->found_path, (off_t)self->found.whole_bytes) != 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot write %s: %s", wanted, strerror(errno));
    char copy_path[PATH_MAX + 16];
    snprintf(copy_path, sizeof copy_path, "%s/sealed", self->scratch.path);
    /* With no room for the copy, it is still as good as any other capture. */
    if (!failed)
        gtally_capture_file_seal(&self->found, self->found_path, copy_path);
    gtally_status status = gtally_output_file_adopt(&self->output, self->found_path, error);
    if (status == GTALLY_OK && failed)
        status = gtally_output_file_spare(&self->output, GTALLY_SPARE_FAILED, error);
    if (status == GTALLY_OK)
        status = gtally_output_file_commit(&self->output, error);
    if (status != GTALLY_OK)
        return status;
    memcpy(result->path, self->output.name, sizeof result->path);
    result->outcome.saw_work = true;
    result->bytes = self->found.whole_bytes;
    result->submits = self->found.submits;
    result->frames = self->found.frames;
    return GTALLY_OK;
}

static gtally_ending judge_capture(const session *self, gtally_error *error)
{
    const char *name = self->request->arguments[0];
    if (self->found.submits == 0 && access(self->log_path, F_OK) != 0)
        return GTALLY_FAIL(
            error, GTALLY_ENDED_MEASURING_FAILED,
            "'%s' never used Vulkan, so there is nothing to capture: " GTALLY_VULKAN_ONLY, name);
    if (self->found.submits == 0)
        return GTALLY_FAIL(error, GTALLY_ENDED_MEASURING_FAILED, "'%s' submitted no work%s", name,
                           is_whole_program(self->request)
                               ? " to the GPU"
                               : " in those frames, which count from 0 and end at a present");
    if (self->found.whole_bytes != self->found.bytes)
        return GTALLY_FAIL(error, GTALLY_ENDED_MEASURING_FAILED,
                           "the capture's end was lost: the disk is full, or '%s' ended without "
                           "flushing its files (then set GFXRECON_CAPTURE_FILE_FLUSH=true)",
                           name);
    return GTALLY_ENDED_WELL;
}

static gtally_ending capture(session *self, gtally_error *error)
{
    const gtally_capturing *request = self->request;
    if (!layer_is_installed())
        return GTALLY_FAIL(
            error, GTALLY_ENDED_MEASURING_FAILED,
            "the Vulkan loader has no " CAPTURE_LAYER ": install GFXReconstruct (on "
            "Debian 12, the package gfxreconstruct), or set VK_LAYER_PATH to a copy");
    if (gtally_output_file_open(&self->output, request->path, error) != GTALLY_OK ||
        gtally_scratch_create_beside(self->output.draft_path, &self->scratch, error) != GTALLY_OK)
        return GTALLY_ENDED_MEASURING_FAILED;
    snprintf(self->log_path, sizeof self->log_path, "%s/log", self->scratch.path);

    gtally_workload_end end = {0};
    gtally_ending ending = gtally_ending_of_start(run_program(self, &end, error));
    if (ending != GTALLY_ENDED_WELL)
        return ending;
    const gtally_workload program = {.arguments = request->arguments};
    ending = gtally_workload_judge(&program, request->launcher, &end, &self->result->outcome);
    if (gtally_visit_folder(self->scratch.path, GTALLY_CAPTURE_SUFFIX, consider, self, error))
        return GTALLY_ENDED_MEASURING_FAILED;
    if (ending == GTALLY_ENDED_WELL)
        ending = judge_capture(self, error);
    if (self->found.submits && keep(self, ending != GTALLY_ENDED_WELL, error) != GTALLY_OK)
        return GTALLY_ENDED_MEASURING_FAILED;
    return ending;
}

void gtally_capture(const gtally_capturing *request, gtally_captured *result)
{
    *result = (gtally_captured){0};
    session self = {.request = request, .result = result};
    result->outcome.ending = capture(&self, &result->outcome.reason);
    gtally_capture_file_release(&self.found);
    gtally_scratch_remove(&self.scratch);
    gtally_output_file_close(&self.output);
}
