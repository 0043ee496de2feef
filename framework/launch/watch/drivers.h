/* The Vulkan drivers, and how the work of each shows from outside its process. Loading a driver,
 * listing its devices or making one is no work. Any thread. */
#ifndef GTALLY_LAUNCH_WATCH_DRIVERS_H
#define GTALLY_LAUNCH_WATCH_DRIVERS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* A bit for each row of the table. */
typedef uint32_t gtally_driver_set;

/* The driver that a mapped file of this name, without its folder, belongs to; or none. */
gtally_driver_set gtally_driver_of_file(const char *name);

/* The same for a file that a driver maps only for its work. */
gtally_driver_set gtally_driver_at_work_in(const char *name);

/* Those that a process with the layer may still be using unmeasured, as far as that could show.
 * `measured` is the `drivers` of its records' header. */
gtally_driver_set gtally_drivers_beside(uint32_t measured);

/* Those whose signs of work a fork inherits. */
gtally_driver_set gtally_drivers_shared_by_forks(void);

typedef enum gtally_driver_state {
    GTALLY_DRIVERS_LOADED, /* that can change only once the process has more threads or code */
    GTALLY_DRIVERS_OPENED, /* a GPU's node, if only to list it */
    GTALLY_DRIVERS_MADE_DEVICE,
    GTALLY_DRIVERS_WORKED
} gtally_driver_state;

/* The furthest that any of `drivers` has come in that process. */
gtally_driver_state gtally_drivers_look(gtally_driver_set drivers, pid_t process);

/* The same for any driver that works through a DRM node. */
gtally_driver_state gtally_probe_drm(pid_t process);

/* Whether the name of one of its threads starts so. */
bool gtally_has_thread(pid_t process, const char *name);

/* Of a descriptor's fdinfo, as the kernel's drm-usage-stats has it. It cuts the text up. */
bool gtally_drm_usage_shows_work(char *text);

#endif
