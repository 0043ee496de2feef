/* The program in which shaders meet SPIRV-Tools and a driver's compiler, so that a
 * crash or a hang there costs one shader. It answers the requests in child/message.h. */
#include "shader/compiler/pipeline.h"
#include "util/error.h"
#include "util/io.h"
#include "util/process.h"

#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* The CPU time up to the end of the last answer's work. What follows, sending and receiving too,
 * counts towards the next. */
static uint64_t accounted_ns;

static gtally_status choose_features(compiler_device *device, const pipeline_job *job,
                                     gtally_error *error)
{
    feature_set features =
        features_of_program(&device->offers, json_object_get(job->state, "features"));
    for (const shader_stage *stage = job->stages; stage < job->stages + job->stage_count; stage++) {
        const gtally_status status =
            features_add_module(&features, &device->offers, stage->code, stage->info->name, error);
        if (status != GTALLY_OK)
            return status;
        if (!(stage->info->stage & device->stages))
            return GTALLY_FAIL(error, GTALLY_ERROR_UNSUPPORTED,
                               "this GPU lacks %s shaders, or its driver does. Try another target, "
                               "or a newer driver",
                               stage->info->name);
    }
    return device_enable(device, &features, error);
}

/* Where the listing is SPIR-V, it is worth having with no figures from the driver. Without their
 * pipeline, the size of the rays' payload is unknown, which only RADV finds out by itself. */
static bool is_only_listed(const pipeline_job *job)
{
    return !job->representation &&
           (job->stage_mask & ~job->device->stages ||
            (job->stage_mask & GTALLY_RAY_STAGES && !json_object_get(job->state, "ray_parts")));
}

static gtally_status run_driver(compiler_device *device, pipeline_job *job,
                                gtally_compiler_message *reply, gtally_error *error)
{
    gtally_status status = choose_features(device, job, error);
    if (status == GTALLY_OK)
        status = pipeline_check_matrices(job, error);
    if (status == GTALLY_OK && !(job->stage_mask & GTALLY_RAY_STAGES))
        status = pipeline_complete_stages(job, error);
    if (status == GTALLY_OK)
        status = pipeline_create_layout(job, error);
    if (status == GTALLY_OK)
        status = pipeline_create(job, error);
    return status == GTALLY_OK ? pipeline_describe(job, reply, error) : status;
}

/* The library gives this program a file in memory for stderr, and empties it after each answer. */
static gtally_status add_printed(gtally_compiler_message *reply, gtally_error *error)
{
    fflush(stderr);
    const off_t length = lseek(STDERR_FILENO, 0, SEEK_END);
    char *text = length < 0 ? NULL : malloc(length + 1);
    if (!text)
        return GTALLY_FAIL_MEMORY(error);
    const ssize_t got = pread(STDERR_FILENO, text, length, 0);
    reply->parts[reply->part_count++] = (gtally_part){text, got > 0 ? got : 0};
    return GTALLY_OK;
}

static gtally_status compile(compiler_device *device, const gtally_compiler_message *request,
                             gtally_compiler_message *reply, gtally_error *error)
{
    const gtally_part text = request->parts[request->part_count - 1];
    json_error_t fault;
    json_t *state = text.length ? json_loadb(text.bytes, text.length, 0, &fault) : NULL;
    if (text.length && !state)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "its state is not JSON: %s", fault.text);
    /* A driver prints word by word. */
    static char buffer[1 << 16];
    const bool prints = json_is_true(json_object_get(request->json, "prints"));
    if (prints)
        setvbuf(stderr, buffer, _IOFBF, sizeof buffer);
    pipeline_job job = {.device = device,
                        .state = state,
                        .checked = json_is_true(json_object_get(request->json, "checked")),
                        .representation = gtally_json_string(request->json, "representation")};
    job.stages = GTALLY_ARENA_NEW(&job.arena, shader_stage, request->part_count - 1 + MAX_MADE_UP);
    gtally_status status =
        job.stages ? pipeline_read_stages(&job, request, error) : GTALLY_FAIL_MEMORY(error);
    json_t *sizes = json_object();
    for (uint32_t i = 0; i < job.stage_count; i++)
        json_object_set_new(sizes, job.stages[i].info->name,
                            json_integer(job.stages[i].workgroup_size));
    json_object_set_new(reply->json, "workgroup_sizes", sizes);
    json_object_set_new(reply->json, "has_bad_stage", json_boolean(job.has_bad_stage));
    if (status == GTALLY_OK && device->handle && !is_only_listed(&job) &&
        !json_is_true(json_object_get(request->json, "reflect_only")))
        status = run_driver(device, &job, reply, error);
    if (status == GTALLY_OK && prints)
        status = add_printed(reply, error);
    pipeline_release(&job);
    json_decref(state);
    const uint64_t start = accounted_ns;
    accounted_ns = process_cpu_ns();
    const uint64_t other_ns = accounted_ns - start - job.compile_ns - job.validation_ns;
    json_object_set_new(reply->json, "compile_ns", json_integer((json_int_t)job.compile_ns));
    json_object_set_new(reply->json, "validation_ns", json_integer((json_int_t)job.validation_ns));
    json_object_set_new(reply->json, "other_ns", json_integer((json_int_t)other_ns));
    return status;
}

static gtally_status answer(compiler_device *device, const gtally_compiler_message *request,
                            gtally_compiler_message *reply, gtally_error *error)
{
    const char *task = gtally_json_string(request->json, "do");
    if (strcmp(task, "open") == 0) {
        const gtally_status status = device_open(device, request, reply->json, error);
        accounted_ns = process_cpu_ns();
        return status;
    }
    return compile(device, request, reply, error);
}

/* A compiler that hangs must not outlive the program that asked. */
static void *quit_when_abandoned(void *unused)
{
    (void)unused;
    gtally_await_descriptor(GTALLY_CHILD_SOCKET, POLLRDHUP, GTALLY_NO_DEADLINE);
    _exit(EXIT_SUCCESS);
}

int main(void)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    pthread_t watcher;
    if (pthread_create(&watcher, NULL, quit_when_abandoned, NULL) != 0)
        return EXIT_FAILURE;
    accounted_ns = process_cpu_ns();
    static compiler_device device;
    gtally_compiler_message request;
    gtally_status status = GTALLY_OK;
    while (status == GTALLY_OK &&
           gtally_compiler_message_receive(GTALLY_CHILD_SOCKET, &request, GTALLY_NO_DEADLINE) ==
               GTALLY_OK) {
        gtally_compiler_message reply = {.json = json_object()};
        gtally_error error = {{0}};
        if (answer(&device, &request, &reply, &error) != GTALLY_OK)
            json_object_set_new(reply.json, "error", gtally_json_text(error.message));
        status = gtally_compiler_message_send(GTALLY_CHILD_SOCKET, &reply, GTALLY_NO_DEADLINE);
        gtally_compiler_message_release(&request);
        gtally_compiler_message_release(&reply);
    }
    /* Drivers' exit handlers would find a device still open. */
    _exit(EXIT_SUCCESS);
}
