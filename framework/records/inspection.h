/* What the inspector layer is asked, and what it answers. Both ends are of one build.
 *
 * The answers are a record file (format.h) with the types below among its records. Its header's
 * `pass` is the process's number: from 0, in the order of first using Vulkan. */
#ifndef GTALLY_RECORDS_INSPECTION_H
#define GTALLY_RECORDS_INSPECTION_H

#include "records/format.h"

#include <gputally/resources.h>
#include <vulkan/vulkan_core.h>

#define GTALLY_INSPECTOR_LAYER "VK_LAYER_GPUTALLY_inspector"
#define GTALLY_ENV_TOOL "GPUTALLY_INSPECT"               /* the name of the tool */
#define GTALLY_ENV_TOOL_FOLDER "GPUTALLY_INSPECT_FOLDER" /* for requests and answers */

/* Files in that folder. */
#define GTALLY_REQUEST_FILE "request"
#define GTALLY_DUMP_FILE "dump"
#define GTALLY_PROCESS_CLAIM "process-%u" /* made by the process that takes that number */

/* One more severity of a note: the answers are right as far as they go, and lack something. */
enum { GTALLY_NOTE_GAP = 64 };

enum { GTALLY_MAX_NUMBERED_QUEUES = 256 };

/* Events are numbered queue by queue, so only an earlier run can tell where any but the first
 * queue's numbers start. */
typedef struct gtally_queue_place {
    uint32_t process, device, queue;
    uint64_t first_event;
    uint64_t event_count;
} gtally_queue_place;

/* Which recording of which command an event is: the same in each run of a repeatable program. */
typedef struct gtally_site {
    uint64_t fingerprint;
    uint64_t occurrence; /* how many with that fingerprint the device recorded before it */
} gtally_site;

/* One mip, layer and aspect of an image; or, with no aspect, a range of a buffer. */
typedef struct gtally_dump_region {
    VkBufferImageCopy copy;
    uint64_t source_offset, bytes;
    VkImageLayout layout;
    VkImageAspectFlags layout_aspects; /* those that change layout together */
} gtally_dump_region;

typedef struct gtally_request {
    uint64_t first_event, last_event;
    uint32_t queue_count;
    gtally_queue_place queues[GTALLY_MAX_NUMBERED_QUEUES];

    uint32_t weighs_events; /* blocks count only in the range */

    /* For both runs of a dump. */
    uint32_t follows_layouts;
    uint32_t wanted_element; /* of descriptor arrays: it is listed however long they are */

    /* For the second, which dumps at `first_event` on the one queue in `queues`. */
    gtally_site site;
    gtally_resource_info resource; /* with no texts */
    uint32_t is_before;
    uint64_t dump_bytes;
    uint32_t region_count;
    gtally_dump_region regions[];
} gtally_request;

enum {
    GTALLY_RECORD_RESOURCE = 64,
    GTALLY_RECORD_RESOURCE_NAME,
    GTALLY_RECORD_RESOURCE_END,
    GTALLY_RECORD_LAYOUT,
    GTALLY_RECORD_EVENT,
    GTALLY_RECORD_QUEUE_PLACE,
    GTALLY_RECORD_SHADER,
    GTALLY_RECORD_BLOCK_COUNTS
};

typedef struct gtally_resource_record {
    gtally_record head;
    uint32_t device;
    gtally_resource_info resource; /* with no texts, and no `bytes` for an image */
} gtally_resource_record;

/* Names a resource, or says that it was destroyed. */
typedef struct gtally_resource_name_record {
    gtally_record head;
    uint32_t resource;
    char text[];
} gtally_resource_name_record;

/* The layout that a part of an image has from here on, whenever no render pass is open. */
typedef struct gtally_layout_record {
    gtally_record head;
    uint32_t resource;
    uint32_t is_by_event; /* the event before it made the change */
    VkImageLayout layout;
    gtally_view view;
} gtally_layout_record;

typedef struct gtally_recorded_use {
    uint32_t resource;
    gtally_role role;
    gtally_view view;
    uint32_t access, evidence, stages;
    uint32_t set, binding, index;
} gtally_recorded_use;

/* Label records come before it. */
typedef struct gtally_event_record {
    gtally_record head;
    uint32_t device, queue;
    uint64_t index; /* among its queue's events */
    gtally_site site;
    uint32_t command; /* gtally_command */
    uint32_t label_depth;
    uint32_t unlisted;
    uint32_t use_count;
    gtally_recorded_use uses[];
} gtally_event_record;

/* After each submit. It has no `first_event`. */
typedef struct gtally_queue_place_record {
    gtally_record head;
    gtally_queue_place place;
} gtally_queue_place_record;

#define GTALLY_SHADER_FACT "shader"

/* A shader as the program gave it. The words are its SPIR-V, and then its entry point's name. */
typedef struct gtally_shader_record {
    gtally_record head;
    uint32_t shader; /* from 0 within the process */
    uint32_t stage;
    uint64_t hash;
    uint64_t
        key; /* each pipeline that it is counted in has this, in hex, as a GTALLY_SHADER_FACT */
    uint32_t word_count;
    uint32_t words[];
} gtally_shader_record;

/* How often each of a shader's blocks ran since any earlier such record, in the module's order. */
typedef struct gtally_block_counts_record {
    gtally_record head;
    uint32_t shader;
    uint32_t block_count;
    struct {
        uint64_t executions;
        uint32_t label;
        uint32_t instruction_count;
    } blocks[];
} gtally_block_counts_record;

#endif
