/* Bringing the events of an API other than Vulkan: kernels, copies and the like, with their values.
 *
 * Such a plugin has two halves in one file. In the command it is a plugin like any other. Its
 * counter table has samplers with GTALLY_DELIVERY_EVENTS, and gtally_ext_events says which
 * variables make the API load the file into a program. The file also exports whatever that API
 * calls then. From there it finds the sink, and reports to it:
 *
 *     connect, open_device, add_queue, ... begin_submit, (the work runs) report, ...
 *
 * The host plans for each API apart. So the plugin's counters are those of its own events, beside
 * the adapter's device-wide ones, and it defines gpu.time for itself. It has no part in Vulkan's
 * counters, and comes first in its own API's, whatever its priority. */
#ifndef GPUTALLY_ABI_EVENTS_H
#define GPUTALLY_ABI_EVENTS_H

#include <dlfcn.h>
#include <gputally/abi/counters.h>
#include <stdbool.h>
#include <stdlib.h>

GTALLY_BEGIN_DECLS

#define GTALLY_EXT_EVENTS "gtally.events/1"

enum {
    /* A gtally_delivery: the plugin reports the values with its events. */
    GTALLY_DELIVERY_EVENTS = 5
};

enum {
    /* A flag of such a sampler. It runs each event alone, so it is used only under --isolate.
     * Otherwise its counters yield to other plugins' of the same names, and the rest have no value.
     * The host stops the device-wide samplers that it excludes before `open_device` returns. */
    GTALLY_SAMPLER_ISOLATES = 1 << 16
};

/* A variable by which the API loads a library. The host sets it to the plugin's own file. */
typedef struct gtally_event_variable {
    const char *name;
    /* What separates the entries, if it is a list: the host then adds to it. With 0, a value that
     * the user has set stays, and the run says that it may lack this API's work. */
    char separator;
} gtally_event_variable;

typedef struct gtally_ext_events {
    uint32_t struct_size;
    const char *api; /* its name, for messages */
    const gtally_event_variable *variables;
    uint32_t variable_count;
} gtally_ext_events;

/* The host defines these, and keeps them to the end of the process. */
typedef struct gtally_event_producer gtally_event_producer;
typedef struct gtally_event_device gtally_event_device;

typedef uint32_t gtally_collect_flags;
enum {
    /* The process is ending. Report all that is left, unfinished work with its times missing. Go on
     * taking work, since an exec may fail and exit handlers may submit: this may come again. */
    GTALLY_COLLECT_LAST = 1 << 0
};

typedef struct gtally_event_producer_info {
    uint32_t struct_size;
    const char *plugin; /* its name */
    /* Reports the work that has finished, and never waits long for the rest. True if nothing that
     * `begin_submit` took before the call is left to report; a process that is killed with anything
     * left makes the run incomplete. The host calls it from one thread at a time: from its own,
     * several times a second and before _exit or exec, and from one that calls exit. Never in the
     * child of a fork. */
    bool (*collect)(void *user_data, gtally_collect_flags flags);
    void *user_data;
} gtally_event_producer_info;

enum {
    /* A submit of many events, such as a graph, may be reported as one. */
    GTALLY_EVENTS_WHOLE_SUBMITS = 1 << 0
};

/* What to collect on a device. It lasts as long as the device. */
typedef struct gtally_event_request {
    uint32_t struct_size;
    uint32_t flags;
    /* One for each of the plugin's samplers that this run of the program uses. */
    const gtally_sampler_pass *passes;
    uint32_t pass_count;
    uint32_t value_count; /* the sum of their `raw_count` */
} gtally_event_request;

/* Code that events run, such as a kernel. Its row is called `name`, with those of its qualifiers
 * that tell it from the run's other pipelines of that name. */
typedef struct gtally_event_pipeline {
    uint32_t struct_size;
    uint64_t hash; /* equal for the same code in any process; runs are matched by it first */
    const char *name;
    const char *const *qualifiers; /* the most telling first; NULL-terminated, or NULL */
    const char *signature;         /* its name in full, or NULL */
} gtally_event_pipeline;

/* A label with all those around it. 0: none. */
typedef uint64_t gtally_event_label;

/* One call that gives the device work. The host fills it in, and the plugin keeps it unchanged for
 * `report`.
 */
typedef struct gtally_event_submit {
    uint64_t number; /* from 0 within the device */
    uint64_t frame;
    uint64_t time_ns;
    gtally_event_label label;
    uint32_t thread;
} gtally_event_submit;

/* One execution of work. */
typedef struct gtally_reported_event {
    uint32_t struct_size;
    uint32_t queue;
    uint32_t command;
    uint32_t pipeline; /* 0: none */
    gtally_event_submit submit;
    uint64_t start_ns; /* CLOCK_MONOTONIC; both 0 if they are not known */
    uint64_t end_ns;
    uint32_t size[3];       /* its workgroups, or its bytes; 0 where the command does not say */
    gtally_quality quality; /* of all its values */
    const double *values;   /* the request's raw counters, pass after pass */
} gtally_reported_event;

/* Any thread may call any of these. They copy what they are given. Ids are opaque, and 0 means that
 * the call has failed, which the run will say. In the child of a fork the parent's producers and
 * devices take nothing more, and the plugin may connect anew. */
typedef struct gtally_event_sink {
    uint32_t struct_size;
    gtally_status (*connect)(const gtally_event_producer_info *info,
                             gtally_event_producer **producer);
    /* Tells the user something, with its cause and remedy. GTALLY_LOG_ERROR says that work was not
     * measured, and makes the run incomplete. */
    void (*note)(gtally_event_producer *producer, gtally_log_level level, const char *message);

    /* Fill in as much of `adapter` as the API gives. After a failure, which the run will explain,
     * leave the device's work alone. It calls the plugin's `create`, `attach` and `table`, on this
     * thread. */
    gtally_status (*open_device)(gtally_event_producer *producer,
                                 const gtally_adapter_info *adapter, gtally_event_device **device,
                                 const gtally_event_request **request);
    uint32_t (*add_queue)(gtally_event_device *device);
    /* `kind` is a word of an open list: "kernel", "copy", "fill", "graph". */
    uint32_t (*add_command)(gtally_event_producer *producer, const char *name, const char *kind);
    uint32_t (*add_pipeline)(gtally_event_producer *producer,
                             const gtally_event_pipeline *pipeline);

    /* Call it each time that the program opens a label, which may begin a frame or the window. The
     * result stays valid, and nothing closes it. */
    gtally_event_label (*open_label)(gtally_event_producer *producer, gtally_event_label parent,
                                     const char *text);
    /* A label with no extent. It may end a frame. */
    void (*insert_label)(gtally_event_producer *producer, const char *text);
    /* For an API that has frames of its own. */
    void (*end_frame)(gtally_event_device *device);

    /* Call it in the thread that submits. It is quick. False if the work is outside the window, or
     * the options leave out `pipeline`, which is 0 if it is not known yet: then do not report it.
     */
    bool (*begin_submit)(gtally_event_device *device, gtally_event_label label, uint32_t pipeline,
                         gtally_event_submit *submit);
    /* A submit has any number of events, on any of the device's queues. They may come in any order,
     * and may overlap in time. */
    void (*report)(gtally_event_device *device, const gtally_reported_event *event);
} gtally_event_sink;

#define GTALLY_EVENT_SINK_VARIABLE "GPUTALLY_EVENT_SINK"
#define GTALLY_EVENT_SINK_SYMBOL "gtally_event_sink_1"

#ifndef __USE_GNU
char *secure_getenv(const char *name);
#endif

/* NULL if this process is not being measured, or is privileged. */
static inline const gtally_event_sink *gtally_event_sink_find(void)
{
    const char *path = secure_getenv(GTALLY_EVENT_SINK_VARIABLE);
    void *library = path && *path ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
    return library ? (const gtally_event_sink *)dlsym(library, GTALLY_EVENT_SINK_SYMBOL) : NULL;
}

GTALLY_END_DECLS

#endif
