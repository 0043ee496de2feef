/* Reading /proc. A process may end at any moment, so every call here can fail. Any thread. */
#ifndef GTALLY_LAUNCH_WATCH_PROC_H
#define GTALLY_LAUNCH_WATCH_PROC_H

#include "util/array.h"

#include <stdint.h>
#include <sys/types.h>

typedef struct gtally_proc_path {
    char text[64];
} gtally_proc_path;

/* "/proc/PROCESS/" and then the format's text. */
gtally_proc_path gtally_proc_path_of(pid_t process, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The start of a file, NUL-terminated. Gives its length, or 0. */
size_t gtally_proc_read(const char *path, char *text, size_t text_bytes);

typedef GTALLY_ARRAY(int) gtally_number_list;

/* Fills `list` with the entries that are numbers, in the folder's own order: processes and
 * descriptors ascend, and threads are in the order of their creation. */
bool gtally_proc_list(const char *folder, gtally_number_list *list);

/* Whether the path of one of its descriptors starts so. */
bool gtally_proc_leads_to(pid_t process, int descriptor, const char *start);

typedef struct gtally_proc_status {
    char name[16];
    pid_t parent;
    bool has_ended;
    uid_t user;         /* effective */
    bool is_privileged; /* its real and effective ids differ */
    uint64_t threads;
    uint64_t mapped_kib;
    uint64_t code_kib; /* of its libraries and what it has compiled */
} gtally_proc_status;

/* It takes no lock that the process needs. */
bool gtally_proc_status_read(pid_t process, gtally_proc_status *status);

/* Whether it has run no program of its own since its fork. */
bool gtally_proc_is_fork(pid_t process);

#endif
