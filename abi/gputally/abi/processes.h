/* What each process uses of a GPU, as its driver accounts for it. It needs no VkDevice:
 *
 *     open, (read)..., close
 *
 * Calls on one list come from one thread at a time. */
#ifndef GPUTALLY_ABI_PROCESSES_H
#define GPUTALLY_ABI_PROCESSES_H

#include <gputally/abi/adapters.h>
#include <gputally/abi/value.h>

GTALLY_BEGIN_DECLS

#define GTALLY_EXT_PROCESSES "gtally.processes/1"

/* The plugin defines the struct. */
typedef struct gtally_process_list gtally_process_list;

/* Each figure is a number or gtally_raw_missing(). The shares are of the time since the `read`
 * before, or since `open`. */
typedef struct gtally_process_use {
    uint32_t struct_size;
    uint32_t process_id;
    double busy_percent;       /* with graphics or compute work */
    double video_busy_percent; /* decoding or encoding */
    double memory_bytes;       /* video memory */
    double system_memory_bytes;
} gtally_process_use;

/* `use` is valid only during the call. */
typedef void (*gtally_process_visitor)(void *user_data, const gtally_process_use *use);

typedef struct gtally_ext_processes {
    uint32_t struct_size;
    /* It lists the process `root_id` and its descendants, or with 0 all that this user may see. */
    gtally_status (*open)(gtally_source *source, uint32_t root_id, gtally_process_list **list,
                          gtally_error *error);
    void (*close)(gtally_process_list *list);
    /* Visits each process that has the GPU open, once and in any order. It may be called again
     * after a failure. */
    gtally_status (*read)(gtally_process_list *list, gtally_process_visitor visit, void *user_data,
                          gtally_error *error);
} gtally_ext_processes;

GTALLY_END_DECLS

#endif
