/* The buffers and images that a workload's events use. inspection.h has the calls that find them.
 */
#ifndef GPUTALLY_RESOURCES_H
#define GPUTALLY_RESOURCES_H

#include <gputally/abi/status.h>

GTALLY_BEGIN_DECLS

typedef struct gtally_resource_info {
    uint32_t struct_size;
    uint32_t number;         /* from 1 within its process, in order of creation */
    const char *name;        /* its debug name, or NULL */
    uint64_t bytes;          /* of an image, all its texels tightly packed; 0 if that is unknown */
    uint32_t is_image;       /* the rest is 0 or NULL for a buffer */
    uint32_t format;         /* VkFormat */
    const char *format_name; /* "R8G8B8A8_UNORM" */
    uint32_t width, height, depth;
    uint32_t mips, layers, samples;
} gtally_resource_info;

/* The part of a resource that a descriptor, an attachment or a command names. */
typedef struct gtally_view {
    uint64_t offset, bytes; /* of a buffer */
    uint32_t format;        /* VkFormat; 0 for a plain buffer */
    uint32_t aspects;       /* VkImageAspectFlags */
    uint32_t first_mip, mips;
    uint32_t first_layer, layers;
} gtally_view;

/* The first five are descriptors. */
typedef uint32_t gtally_role;
enum {
    GTALLY_ROLE_UNIFORM = 0,
    GTALLY_ROLE_STORAGE = 1,
    GTALLY_ROLE_SAMPLED = 2,
    GTALLY_ROLE_TEXEL = 3,
    GTALLY_ROLE_INPUT = 4,
    GTALLY_ROLE_COLOR = 5,
    GTALLY_ROLE_DEPTH = 6, /* or stencil */
    GTALLY_ROLE_RESOLVE = 7,
    GTALLY_ROLE_VERTEX = 8,
    GTALLY_ROLE_INDEX = 9,
    GTALLY_ROLE_INDIRECT = 10,
    GTALLY_ROLE_INDIRECT_COUNT = 11, /* the buffer that says how many indirect draws there are */
    GTALLY_ROLE_FEEDBACK = 12,
    GTALLY_ROLE_SOURCE = 13,
    GTALLY_ROLE_DESTINATION = 14
};

/* "uniform", "color", ...; NULL past the last. */
GTALLY_EXPORT const char *gtally_role_name(gtally_role role);

/* Neither: it is bound, and no shader of the event uses it. */
enum { GTALLY_READS = 1 << 0, GTALLY_WRITES = 1 << 1 };

/* How a use is known. */
typedef uint32_t gtally_evidence;
enum {
    GTALLY_FROM_BINDING = 0, /* it is within the event's reach */
    GTALLY_FROM_SHADER = 1,  /* the shaders' code has these loads and stores, on some path */
    GTALLY_FROM_COMMAND = 2  /* the command itself names it */
};

/* "binding", "shader" or "command"; NULL past the last. */
GTALLY_EXPORT const char *gtally_evidence_name(gtally_evidence evidence);

typedef struct gtally_resource_use {
    uint32_t struct_size;
    gtally_role role;
    const gtally_resource_info *resource;
    gtally_view view;
    uint32_t access; /* GTALLY_READS and GTALLY_WRITES */
    gtally_evidence evidence;
    uint32_t stages;       /* VkShaderStageFlags of the shaders that use it */
    uint32_t set, binding; /* of a descriptor */
    uint32_t index;        /* in a descriptor array, or among those of its role */
    const char *slot;      /* its place as a dump takes it: "0.2", "color0", "index" */
} gtally_resource_use;

enum { GTALLY_MAX_LISTED_ELEMENTS = 256 };

/* Why an event may use more than is listed. */
enum {
    GTALLY_UNLISTED_ADDRESSES = 1 << 0,   /* it reaches memory by device address */
    GTALLY_UNLISTED_DESCRIPTORS = 1 << 1, /* in a heap or a descriptor buffer, and not found */
    GTALLY_UNLISTED_ELEMENTS = 1 << 2     /* an array has over GTALLY_MAX_LISTED_ELEMENTS in use */
};

typedef struct gtally_event_resources {
    uint32_t struct_size;
    uint32_t unlisted; /* GTALLY_UNLISTED_... */
    uint64_t event;    /* its number, as in a run */
    const char *kind;
    const char *command;
    const char *label; /* the open labels, joined by "/"; or "" */
    const gtally_resource_use *uses;
    uint32_t use_count;
} gtally_event_resources;

GTALLY_END_DECLS

#endif
