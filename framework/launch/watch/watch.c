#include "launch/watch/watch.h"

#include "launch/watch/descendants.h"
#include "launch/watch/obstacles.h"
#include "launch/watch/taken_records.h"
#include "records/environment.h"
#include "records/reader.h"
#include "util/error.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

/* A short program's work is soon over, so one that has just loaded a driver is watched closely. */
#define CLOSE_PAUSE_NS (GTALLY_NS_PER_MS / 2)
#define USUAL_PAUSE_NS (10 * GTALLY_NS_PER_MS)
#define LONGEST_PAUSE_NS (25 * GTALLY_NS_PER_MS)
#define SETTLING_NS (500 * GTALLY_NS_PER_MS)

/* A pause is at least this many times what the look before it took. */
enum { LEAST_REST = 1, SETTLED_REST = 200 };

typedef struct watched {
    pid_t id;
    gtally_proc_status status;
    gtally_mappings mappings;
    uint64_t changed_ns;        /* when its code or its threads last did */
    gtally_driver_set suspects; /* the drivers whose work in it would be unmeasured */
    gtally_driver_state state;  /* of those */
    gtally_obstacle *obstacle;  /* once it has had a suspect */
    gtally_taken_records taken;
    bool has_only_sink; /* our library is in it for another API, and not as Vulkan's layer */
    bool is_reported;
    bool is_opencl_reported;
} watched;

typedef GTALLY_ARRAY(watched) watched_list;

struct gtally_process_watch {
    const gtally_environment *environment;
    const char *folder;
    gtally_descendants descendants;
    watched_list processes; /* ascending */
    uint32_t unmeasured_count;
    bool saw_vulkan;
    const char *other_api;
    gtally_process_watch_findings findings;
};

gtally_status gtally_process_watch_begin(const gtally_environment *environment,
                                         const char *records_folder, gtally_process_watch **watch,
                                         gtally_error *error)
{
    *watch = calloc(1, sizeof **watch);
    if (!*watch)
        return GTALLY_FAIL_MEMORY(error);
    (*watch)->environment = environment;
    (*watch)->folder = records_folder;
    gtally_descendants_begin(&(*watch)->descendants);
    return GTALLY_OK;
}

static void keep_records(gtally_process_watch *watch, gtally_taken_records *taken)
{
    gtally_taken_records_keep(taken, &watch->findings.failure);
}

static void forget(gtally_process_watch *watch, watched *process)
{
    keep_records(watch, &process->taken);
    free(process->obstacle);
}

/* The name of its file in the folder, or NULL. */
static const char *records_of(const watched *process)
{
    if (process->mappings.has_handover && process->taken.path)
        return basename(process->taken.path);
    return *process->mappings.records ? process->mappings.records : NULL;
}

static gtally_driver_set find_suspects(const gtally_process_watch *watch, watched *process)
{
    const gtally_mappings *mappings = &process->mappings;
    const char *records = records_of(process);
    process->has_only_sink = !records && mappings->others.has_opencl_layer;
    if (!records)
        return mappings->has_layer && gtally_proc_is_fork(process->id)
                   ? mappings->drivers & ~gtally_drivers_shared_by_forks()
                   : mappings->drivers;
    /* Only the profiler layer says which drivers it has seen. */
    if (!gtally_environment_get(watch->environment, GTALLY_ENV_ENABLE))
        return 0;
    gtally_record_file file;
    const bool is_read = gtally_record_file_open(&file, watch->folder, records);
    gtally_record_file_close(&file);
    process->has_only_sink = is_read && !(file.header.drivers & GTALLY_HAS_VULKAN_LAYER);
    if (process->has_only_sink)
        return mappings->drivers;
    return is_read ? mappings->drivers & gtally_drivers_beside(file.header.drivers) : 0;
}

static void note_hidden(gtally_process_watch *watch, const watched *process)
{
    if (errno == EACCES && process->status.user != geteuid() && !*watch->findings.hidden.message)
        gtally_error_format(&watch->findings.hidden,
                            "'%s' ran as another user and could not be watched, so any GPU work "
                            "that it did without the layer is missing",
                            process->status.name);
}

/* False if it is ending, or closed to us. */
static bool examine(gtally_process_watch *watch, watched *process)
{
    if (!gtally_mappings_read(process->id, watch->folder, &process->mappings)) {
        note_hidden(watch, process);
        process->suspects = 0;
        return false;
    }
    watch->saw_vulkan |= process->mappings.has_loader || process->mappings.drivers;
    if (!watch->other_api)
        watch->other_api = process->mappings.others.name;
    gtally_taken_records offered;
    if (process->mappings.has_handover &&
        gtally_records_take(process->id, watch->folder, &offered)) {
        keep_records(watch, &process->taken);
        process->taken = offered;
    }
    process->suspects = find_suspects(watch, process);
    const gtally_mappings of_vulkan =
        process->has_only_sink ? (gtally_mappings){.has_loader = process->mappings.has_loader}
                               : process->mappings;
    /* Now, since it may be ending by the time that its work shows. */
    if (process->suspects &&
        (process->obstacle || (process->obstacle = calloc(1, sizeof *process->obstacle))))
        gtally_obstacle_find(process->id, &process->status, &of_vulkan, watch->environment,
                             process->obstacle);
    return true;
}

static gtally_driver_state look_at_suspects(const watched *process)
{
    return process->suspects & process->mappings.drivers_at_work
               ? GTALLY_DRIVERS_WORKED
               : gtally_drivers_look(process->suspects, process->id);
}

static const char *reason_of(const watched *process)
{
    return process->obstacle && *process->obstacle->reason.message
               ? process->obstacle->reason.message
               : "the layer was not in it";
}

static bool is_left_out_on_purpose(const watched *process)
{
    return process->obstacle && process->obstacle->is_chosen;
}

static void report(gtally_process_watch *watch, watched *process)
{
    process->is_reported = true;
    if (!is_left_out_on_purpose(process) && !watch->unmeasured_count++)
        gtally_error_format(&watch->findings.failure, "'%s' used the GPU unmeasured: %s",
                            process->status.name, reason_of(process));
}

/* Its work may have been too short to show. */
static void note_device(gtally_process_watch *watch, const watched *process)
{
    if (!is_left_out_on_purpose(process) && !*watch->findings.hidden.message)
        gtally_error_format(&watch->findings.hidden,
                            "'%s' had a Vulkan device that was not measured, though no work was "
                            "seen on it: %s",
                            process->status.name, reason_of(process));
}

/* The layer may have begun on a suspect since we last examined the process, so progress counts only
 * once that is ruled out. */
static void follow_suspects(gtally_process_watch *watch, watched *process)
{
    const gtally_driver_state before = process->state;
    gtally_driver_state state = look_at_suspects(process);
    if (state > before) {
        const gtally_driver_set suspects = process->suspects;
        const bool is_ending = !examine(watch, process);
        if (is_ending && before == GTALLY_DRIVERS_LOADED)
            return;
        if (!is_ending && process->suspects != suspects)
            state = look_at_suspects(process);
    }
    process->state = state;
    if (state == GTALLY_DRIVERS_WORKED)
        report(watch, process);
    else if (state == GTALLY_DRIVERS_MADE_DEVICE && before < state)
        note_device(watch, process);
}

static bool may_use_opencl_unmeasured(const gtally_process_watch *watch, const watched *process)
{
    return !process->is_opencl_reported &&
           gtally_lacks_opencl_layer(&process->mappings.others, watch->environment);
}

/* The loader loads its layers after its drivers, so only mappings from after the work count. */
static void follow_opencl(gtally_process_watch *watch, watched *process)
{
    const gtally_other_apis *apis = &process->mappings.others;
    if (!gtally_opencl_seems_at_work(apis, process->id) ||
        (!apis->has_opencl_kernel && (!examine(watch, process) || apis->has_opencl_layer)))
        return;
    process->is_opencl_reported = true;
    gtally_obstacle obstacle = {.reason = {"the layer was not in it"}};
    gtally_opencl_obstacle_find(process->id, watch->environment, &obstacle);
    if (obstacle.is_chosen)
        return;
    if (apis->has_opencl_kernel || !records_of(process)) {
        if (!watch->unmeasured_count++)
            gtally_error_format(&watch->findings.failure, "'%s' used OpenCL unmeasured: %s",
                                process->status.name, obstacle.reason.message);
    } else if (!*watch->findings.hidden.message) {
        gtally_error_format(&watch->findings.hidden,
                            "'%s' had an OpenCL driver that was not measured, so any work on it "
                            "is missing: %s",
                            process->status.name, obstacle.reason.message);
    }
}

/* Gives the time to leave until the next look at it. */
static uint64_t look_at(gtally_process_watch *watch, watched *process, uint64_t now_ns)
{
    const gtally_proc_status before = process->status;
    const gtally_proc_status *status = &process->status;
    if (!gtally_proc_status_read(process->id, &process->status))
        process->status.has_ended = true;
    if (status->has_ended || !status->mapped_kib)
        return USUAL_PAUSE_NS;
    if (status->code_kib != before.code_kib || status->threads != before.threads)
        process->changed_ns = now_ns;
    const bool is_settling = now_ns - process->changed_ns < SETTLING_NS;
    const bool awaits_records = process->mappings.has_layer && !records_of(process);
    if (status->code_kib != before.code_kib ||
        (awaits_records && (is_settling || status->mapped_kib != before.mapped_kib)))
        examine(watch, process);
    if (may_use_opencl_unmeasured(watch, process))
        follow_opencl(watch, process);
    if (!process->suspects || process->is_reported)
        return is_settling && may_use_opencl_unmeasured(watch, process) ? CLOSE_PAUSE_NS
                                                                        : USUAL_PAUSE_NS;
    if (is_settling || process->state != GTALLY_DRIVERS_LOADED)
        follow_suspects(watch, process);
    return is_settling && (!records_of(process) || process->has_only_sink) ? CLOSE_PAUSE_NS
                                                                           : USUAL_PAUSE_NS;
}

/* Makes `processes` match the descendants. */
static void update_processes(gtally_process_watch *watch, bool is_thorough)
{
    gtally_descendants_update(&watch->descendants, is_thorough);
    const gtally_number_list *found = &watch->descendants.found;
    watched_list *known = &watch->processes;
    watched_list next = {0};
    next.items = calloc(found->count + 1, sizeof *next.items);
    if (!next.items)
        return;
    size_t at = 0;
    for (; next.count < found->count; next.count++) {
        const pid_t id = found->items[next.count];
        while (at < known->count && known->items[at].id < id)
            forget(watch, &known->items[at++]);
        const bool is_known = at < known->count && known->items[at].id == id;
        next.items[next.count] = is_known ? known->items[at++] : (watched){.id = id};
    }
    while (at < known->count)
        forget(watch, &known->items[at++]);
    free(known->items);
    *known = next;
}

static uint64_t own_time_ns(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (uint64_t)time.tv_sec * GTALLY_NS_PER_S + (uint64_t)time.tv_nsec;
}

uint64_t gtally_process_watch_look(gtally_process_watch *watch, pid_t program)
{
    const uint64_t start_ns = own_time_ns();
    gtally_reap_orphans(program);
    update_processes(watch, false);
    const uint64_t now_ns = gtally_monotonic_ns();
    uint64_t pause_ns = USUAL_PAUSE_NS;
    bool is_settled = true;
    for (size_t i = 0; i < watch->processes.count; i++) {
        watched *process = &watch->processes.items[i];
        const uint64_t wanted_ns = look_at(watch, process, now_ns);
        pause_ns = MIN(pause_ns, wanted_ns);
        is_settled &= records_of(process) || now_ns - process->changed_ns >= SETTLING_NS;
    }
    const uint64_t rest_ns = (own_time_ns() - start_ns) * (is_settled ? SETTLED_REST : LEAST_REST);
    return MAX(pause_ns, MIN(rest_ns, LONGEST_PAUSE_NS));
}

void gtally_process_watch_signal(const gtally_process_watch *watch, pid_t program,
                                 int signal_number)
{
    for (size_t i = 0; i < watch->processes.count; i++) {
        const watched *process = &watch->processes.items[i];
        if (process->id != program && !process->status.has_ended && records_of(process))
            kill(process->id, signal_number);
    }
}

const char *gtally_process_watch_other_api(const gtally_process_watch *watch)
{
    return watch->saw_vulkan ? NULL : watch->other_api;
}

static const watched *first_running(const gtally_process_watch *watch)
{
    for (size_t i = 0; i < watch->processes.count; i++) {
        if (!watch->processes.items[i].status.has_ended)
            return &watch->processes.items[i];
    }
    return NULL;
}

/* One that has ended may have started another first. */
bool gtally_process_watch_has_processes(gtally_process_watch *watch)
{
    if (!first_running(watch))
        update_processes(watch, true);
    return first_running(watch);
}

void gtally_process_watch_end(gtally_process_watch *watch, gtally_process_watch_findings *findings)
{
    for (size_t i = 0; i < watch->processes.count; i++) {
        watched *process = &watch->processes.items[i];
        if (!process->status.has_ended && *process->status.name && !records_of(process) &&
            !*watch->findings.remaining.message)
            gtally_error_format(&watch->findings.remaining,
                                "'%s' was left running, and any GPU work that it starts later is "
                                "missing: --wait-for-children waits for it",
                                process->status.name);
        forget(watch, process);
    }
    *findings = watch->findings;
    if (watch->unmeasured_count > 1)
        gtally_error_format(&findings->failure, "%s (and so did %u more)",
                            watch->findings.failure.message, watch->unmeasured_count - 1);
    gtally_descendants_end(&watch->descendants);
    free(watch->processes.items);
    free(watch);
}
