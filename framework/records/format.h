/* The record file: what the layer writes in each process, and the command turns into a run.
 *
 * It is a header and then records, in the machine's byte order. Each record starts with its size,
 * a multiple of 8, so a file that is cut short is good up to the cut and an unknown type can be
 * passed over. A `text` field is NUL-terminated, padded with zeros, and not always valid UTF-8.
 * Times are CLOCK_MONOTONIC. A record comes after those that define the ids in it. */
#ifndef GTALLY_RECORDS_FORMAT_H
#define GTALLY_RECORDS_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

#define GTALLY_RECORDS_MAGIC "GTALLYRC"
#define GTALLY_RECORDS_SUFFIX ".records"

enum {
    GTALLY_RECORDS_VERSION = 2,
    GTALLY_MAX_RECORD_BYTES = 64 << 20,
    GTALLY_MAX_LABEL_DEPTH = 64, /* deeper labels count towards the one at this depth */
    GTALLY_MAX_NAME_BYTES = 1024 /* labels and object names are cut to this, with the NUL */
};

/* The ids of commands that plugins define start here. */
enum { GTALLY_FIRST_REPORTED_COMMAND = 1 << 15 };

/* How finely the layer cuts the work into samples, from the finest rows to the coarsest. */
typedef enum gtally_sampling {
    GTALLY_SAMPLE_AUTO, /* every event is listed, and short ones share their timestamps */
    GTALLY_SAMPLE_EVENTS,
    GTALLY_SAMPLE_PASSES, /* a render pass is one sample, as is each event outside one */
    GTALLY_SAMPLE_LABELS,
    GTALLY_SAMPLE_SUBMITS
} gtally_sampling;

static inline bool gtally_tells_pipelines_apart(gtally_sampling sampling)
{
    return sampling <= GTALLY_SAMPLE_PASSES;
}

/* The part of the header that is rewritten in place, so that it holds after a kill or a full disk.
 */
typedef struct gtally_records_totals {
    uint64_t submitted_events; /* in the window; what no sample record accounts for was lost */
    uint32_t write_errno;      /* why writing stopped, or 0 */
    uint32_t window_closed;    /* 1 once nothing more will be measured and all is written */
} gtally_records_totals;

typedef struct gtally_records_header {
    char magic[8];
    uint32_t version;
    uint32_t pid;
    uint64_t start_ns; /* when the process first used an API that we see */
    uint32_t sampling; /* gtally_sampling */
    uint32_t pass;     /* which pass this run of the program is, from 0; 0 when rotating */
    uint32_t rotating;
    uint32_t drivers; /* a bit for each on which a device was made through the layer */
    gtally_records_totals totals;
} gtally_records_header;

/* Of a VkDriverId. Those too new for a bit of their own share that of the unknown one. */
static inline uint32_t gtally_driver_bit(uint32_t driver_id)
{
    return 1U << (driver_id < 31 ? driver_id : 0);
}

/* Among those bits: the layer is in the process's Vulkan, and not only its sink in another API. */
#define GTALLY_HAS_VULKAN_LAYER (1U << 31)

typedef enum gtally_record_type {
    GTALLY_RECORD_PROCESS = 1,
    GTALLY_RECORD_COMMAND = 2,
    GTALLY_RECORD_DEVICE = 3,
    GTALLY_RECORD_QUEUE = 4,
    GTALLY_RECORD_PIPELINE = 5,
    GTALLY_RECORD_PIPELINE_NAME = 6,
    GTALLY_RECORD_SUBMIT = 7,
    GTALLY_RECORD_LABEL = 8,
    GTALLY_RECORD_SAMPLE = 9,
    GTALLY_RECORD_FRAME = 10,
    GTALLY_RECORD_NOTE = 11,
    GTALLY_RECORD_CALL = 12, /* in calls.h */
    GTALLY_RECORD_REPORTED = 13,
    GTALLY_RECORD_REPORTED_LABEL = 14,
    /* These are in shaders.h. */
    GTALLY_RECORD_MODULE = 16,
    GTALLY_RECORD_DESCRIPTION = 17,
    GTALLY_RECORD_PIPELINE_FACT = 18
} gtally_record_type;

typedef struct gtally_record {
    uint32_t bytes;
    uint32_t type;
} gtally_record;

/* The first record. The text is the command line, as a shell would take it. */
typedef struct gtally_process_record {
    gtally_record head;
    char text[];
} gtally_process_record;

/* Defines a command that makes events. The text is its name, such as "vkCmdDrawIndexed". */
typedef struct gtally_command_record {
    gtally_record head;
    uint32_t command; /* from 1, below 65536 */
    char kind[20];    /* "draw", "dispatch", "copy", "load", ...: an open list */
    char text[];
} gtally_command_record;

/* A measured device. The text is its plan, as JSON, which also describes the adapter. */
typedef struct gtally_device_record {
    gtally_record head;
    uint32_t device; /* from 0, in order of creation */
    uint32_t reserved;
    char text[];
} gtally_device_record;

typedef struct gtally_queue_record {
    gtally_record head;
    uint32_t device;
    uint32_t queue; /* from 0 within the device, in the order of VkDeviceCreateInfo */
    uint32_t family;
    uint32_t index;
    uint32_t capabilities; /* VkQueueFlags */
    uint32_t reserved;
} gtally_queue_record;

/* A pipeline or a shader object. Ids differ between runs of a threaded program; hashes do not. */
typedef struct gtally_pipeline_record {
    gtally_record head;
    uint32_t pipeline; /* from 1 within the process */
    uint32_t stages;   /* VkShaderStageFlags */
    uint64_t hash;     /* of its shaders' code, entry points and specialization constants */
} gtally_pipeline_record;

/* May come before or after the pipeline's samples. The last one holds; an empty one unnames it. */
typedef struct gtally_pipeline_name_record {
    gtally_record head;
    uint32_t pipeline;
    uint32_t reserved;
    char text[];
} gtally_pipeline_name_record;

enum {
    /* Its durations hold, but its place on the CPU's clock is a guess. */
    GTALLY_SUBMIT_UNALIGNED = 1 << 0
};

/* One vkQueueSubmit that has events. Its label and sample records follow, with no other submit's
 * among them, and it starts with no label open. A queue's submits come in order. */
typedef struct gtally_submit_record {
    gtally_record head;
    uint32_t device;
    uint32_t queue;
    uint64_t submit; /* from 0 within the queue, counting all of the program's submit calls */
    uint64_t frame;  /* from 0 within the device */
    uint64_t submit_ns;
    uint32_t thread;
    uint32_t flags;
} gtally_submit_record;

/* Closes open labels until `keep` are left; then, if `opens` is set, opens the text inside them. */
typedef struct gtally_label_record {
    gtally_record head;
    uint32_t keep;
    uint32_t opens;
    char text[];
} gtally_label_record;

/* The size of an event's work: its workgroups, rays or texels; its vertices and instances; or its
 * bytes. It is all 0 where the command does not say. */
typedef struct gtally_grid {
    uint32_t x, y, z;
} gtally_grid;

enum {
    /* It is one event with a work hash, in a pass that has a gtally_shared_time_column. */
    GTALLY_SAMPLE_MAY_SHARE = 1 << 0,
    /* It has no time: that of the next sample without this flag covers both. */
    GTALLY_SAMPLE_SHARES_NEXT = 1 << 1,
    /* It is a part of a render pass that is timed whole. The part that ends it has the time. */
    GTALLY_SAMPLE_IN_WHOLE_PASS = 1 << 2,
    GTALLY_SAMPLE_ENDS_WHOLE_PASS = 1 << 3,
    GTALLY_SAMPLE_ISOLATED = 1 << 4, /* the time since the sample before is the layer's pause */
    GTALLY_SAMPLE_PRIMED = 1 << 5    /* `compile_ns` was measured */
};

/* The kind that a run gives such a pass. */
#define GTALLY_WHOLE_PASS_KIND "pass"

/* Where a timestamp stands, which decides how much it delays the work. */
typedef enum gtally_timestamp_place {
    GTALLY_AT_EDGE, /* of a command buffer, or of what can be measured in it */
    GTALLY_AFTER_BARRIER,
    GTALLY_WITHIN_PASS,
    GTALLY_AMID_OVERLAP, /* between events that could have run together */
    GTALLY_TIMESTAMP_PLACES
} gtally_timestamp_place;

/* One event; or, when sampling by label or submit, a run of neighbouring events. Samples never
 * overlap, so a label's or a submit's value is made by combining them. */
typedef struct gtally_sample_record {
    gtally_record head;
    uint32_t position;    /* of its first event within the submit, from 0 */
    uint32_t event_count; /* where a run is cut can differ between passes; label edges always cut */
    uint32_t pipeline;    /* 0: none, or several */
    uint16_t command;     /* 0: several */
    uint16_t quality;     /* gtally_quality, for all of its values */
    uint32_t pass;
    uint16_t flags;
    uint8_t start_place; /* both are gtally_timestamp_place */
    uint8_t end_place;
    gtally_grid grid;
    uint32_t work_hash; /* the same for events of one pipeline, command, label and size */
    uint64_t start_ns;  /* both 0 when the pass has no clock, or its reading is missing */
    uint64_t end_ns;
    uint64_t compile_ns; /* the start of that time, in which the driver compiled the pipeline */
    /* A raw value for each column of the pass; streamed columns are missing as not sampled. None
     * at all if the device's plan has no such pass. */
    double values[];
} gtally_sample_record;

/* An event that a plugin reported, with its submit. These come in any order. A device has either
 * these, or submit and sample records. Its submits' times never fall as their numbers rise. */
typedef struct gtally_reported_record {
    gtally_record head;
    uint32_t device;
    uint32_t queue;
    uint64_t submit; /* from 0 within the device */
    uint64_t frame;
    uint64_t submit_ns;
    uint64_t label; /* 0: none */
    uint32_t thread;
    uint32_t pipeline;
    uint16_t command;
    uint16_t quality;
    gtally_grid grid;
    uint64_t start_ns;
    uint64_t end_ns;
    double values[]; /* as a sample's, of the header's pass */
} gtally_reported_record;

/* Defines a label of such events, maybe not for the first time. */
typedef struct gtally_reported_label_record {
    gtally_record head;
    uint64_t label;
    uint64_t parent;
    char text[];
} gtally_reported_label_record;

/* The end of a frame in the window, on the CPU. */
typedef struct gtally_frame_record {
    gtally_record head;
    uint32_t device;
    uint32_t reserved;
    uint64_t frame;
    uint64_t end_ns;
} gtally_frame_record;

enum {
    GTALLY_NOTE_WARNING = 0,
    GTALLY_NOTE_FAILURE = 1 /* measuring failed, or the device was lost: the run is incomplete */
};

/* Something that the user must be told, with its cause and remedy. */
typedef struct gtally_note_record {
    gtally_record head;
    uint32_t severity;
    uint32_t reserved;
    char text[];
} gtally_note_record;

#endif
