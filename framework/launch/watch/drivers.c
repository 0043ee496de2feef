#include "launch/watch/drivers.h"

#include "launch/watch/proc.h"
#include "records/format.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

typedef gtally_driver_state (*driver_probe)(pid_t process);

typedef struct thread_times {
    uint64_t ran_ns;
    uint64_t timeslices;
} thread_times;

static thread_times times_of(pid_t process, int thread)
{
    char text[96];
    char *rest = text;
    gtally_proc_read(gtally_proc_path_of(process, "task/%d/schedstat", thread).text, text,
                     sizeof text);
    const uint64_t ran_ns = strtoull(rest, &rest, 10);
    strtoull(rest, &rest, 10); /* the time that it waited for a core */
    return (thread_times){ran_ns, strtoull(rest, NULL, 10)};
}

static bool is_named(pid_t process, int thread, const char *start)
{
    char name[32];
    gtally_proc_read(gtally_proc_path_of(process, "task/%d/comm", thread).text, name, sizeof name);
    return strncmp(name, start, strlen(start)) == 0;
}

/* A device's threads are its queue's, which has no name, and then llvmpipe-0 and the other
 * rasterizers. Every submit runs on the queue's. Idle, that runs once or twice for under 0.15 ms;
 * the least dispatch takes it 0.4 ms and wakes it more often. */
static gtally_driver_state probe_lavapipe(pid_t process)
{
    enum { WORK_NS = 250000, WORK_TIMESLICES = 3, CERTAIN_WORK_NS = 5000000 };
    gtally_number_list threads = {0};
    gtally_proc_list(gtally_proc_path_of(process, "task").text, &threads);
    gtally_driver_state state = GTALLY_DRIVERS_LOADED;
    for (size_t i = 2; state != GTALLY_DRIVERS_WORKED && i < threads.count; i++) {
        if (!is_named(process, threads.items[i], "llvmpipe-0"))
            continue;
        const thread_times queue = times_of(process, threads.items[i - 1]);
        state = queue.ran_ns >= (queue.timeslices >= WORK_TIMESLICES ? WORK_NS : CERTAIN_WORK_NS)
                    ? GTALLY_DRIVERS_WORKED
                    : GTALLY_DRIVERS_MADE_DEVICE;
    }
    free(threads.items);
    return state;
}

bool gtally_has_thread(pid_t process, const char *name)
{
    gtally_number_list threads = {0};
    gtally_proc_list(gtally_proc_path_of(process, "task").text, &threads);
    bool is_found = false;
    for (size_t i = 0; !is_found && i < threads.count; i++)
        is_found = is_named(process, threads.items[i], name);
    free(threads.items);
    return is_found;
}

/* It accounts for no work in /proc, so any device may have done some. Each has this thread. */
static gtally_driver_state probe_nvidia(pid_t process)
{
    return gtally_has_thread(process, "[vkps] Update") ? GTALLY_DRIVERS_WORKED
                                                       : GTALLY_DRIVERS_LOADED;
}

/* Making a device may itself submit a little. */
bool gtally_drm_usage_shows_work(char *text)
{
    static const struct {
        const char *key;
        uint64_t least;
    } figures[] = {{"drm-engine-", 1000000 /* ns */}, {"drm-cycles-", 100000}};
    for (char *rest = text, *value; (value = strsep(&rest, "\n"));) {
        const char *key = strsep(&value, ":");
        for (size_t i = 0; value && i < GTALLY_COUNT_OF(figures); i++) {
            if (strncmp(key, figures[i].key, strlen(figures[i].key)) == 0 &&
                strtoull(value, NULL, 10) >= figures[i].least)
                return true;
        }
    }
    return false;
}

gtally_driver_state gtally_probe_drm(pid_t process)
{
    gtally_number_list descriptors = {0};
    gtally_proc_list(gtally_proc_path_of(process, "fd").text, &descriptors);
    gtally_driver_state state = GTALLY_DRIVERS_LOADED;
    for (size_t i = 0; state != GTALLY_DRIVERS_WORKED && i < descriptors.count; i++) {
        const int descriptor = descriptors.items[i];
        if (!gtally_proc_leads_to(process, descriptor, "/dev/dri/"))
            continue;
        char text[4096];
        gtally_proc_read(gtally_proc_path_of(process, "fdinfo/%d", descriptor).text, text,
                         sizeof text);
        state = gtally_drm_usage_shows_work(text) ? GTALLY_DRIVERS_WORKED : GTALLY_DRIVERS_OPENED;
    }
    free(descriptors.items);
    return state;
}

/* The first row that matches holds. */
static const struct {
    const char *library;
    VkDriverId id; /* only if its sign of work is its alone, and never OpenGL's too */
    driver_probe probe;
    const char *work_file;
} table[] = {
    {"libvulkan_lvp.so*", 0, probe_lavapipe, NULL},
    {"libvk_swiftshader.so*", VK_DRIVER_ID_GOOGLE_SWIFTSHADER, NULL, "memfd:swiftshader_jit*"},
    {"libnvidia-*glcore.so*", 0, probe_nvidia, NULL},
    {"libvulkan_*.so*", 0, gtally_probe_drm, NULL},
    {"amdvlk*.so*", 0, gtally_probe_drm, NULL},
};

gtally_driver_set gtally_driver_of_file(const char *name)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(table); i++) {
        if (fnmatch(table[i].library, name, 0) == 0)
            return 1U << i;
    }
    return 0;
}

gtally_driver_set gtally_driver_at_work_in(const char *name)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(table); i++) {
        if (table[i].work_file && fnmatch(table[i].work_file, name, 0) == 0)
            return 1U << i;
    }
    return 0;
}

gtally_driver_set gtally_drivers_beside(uint32_t measured)
{
    gtally_driver_set drivers = 0;
    /* A device of an unknown driver could be any one's. */
    for (size_t i = 0; !(measured & gtally_driver_bit(0)) && i < GTALLY_COUNT_OF(table); i++) {
        if (table[i].id && !(measured & gtally_driver_bit(table[i].id)))
            drivers |= 1U << i;
    }
    return drivers;
}

gtally_driver_set gtally_drivers_shared_by_forks(void)
{
    gtally_driver_set drivers = 0;
    for (size_t i = 0; i < GTALLY_COUNT_OF(table); i++) {
        if (table[i].work_file || table[i].probe == gtally_probe_drm)
            drivers |= 1U << i;
    }
    return drivers;
}

gtally_driver_state gtally_drivers_look(gtally_driver_set drivers, pid_t process)
{
    gtally_driver_state furthest = GTALLY_DRIVERS_LOADED;
    for (size_t i = 0; i < GTALLY_COUNT_OF(table); i++) {
        const gtally_driver_state state =
            (drivers >> i & 1U) && table[i].probe ? table[i].probe(process) : GTALLY_DRIVERS_LOADED;
        furthest = state > furthest ? state : furthest;
    }
    return furthest;
}
