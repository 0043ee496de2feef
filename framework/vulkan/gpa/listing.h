/* The counters that a context shows its client. GPUPerfAPI knows a counter by its index in one
 * fixed list, and by AMD's name and uuid; this maps those to the catalog. */
#ifndef GTALLY_VULKAN_GPA_LISTING_H
#define GTALLY_VULKAN_GPA_LISTING_H

#include "util/arena.h"
#include "util/array.h"
#include "util/names.h"
#include "vulkan/gpa/device.h"

typedef struct gpa_counter {
    const char *name;
    const char *selector; /* what the catalog calls it */
    const char *group;
    const char *description;
    uint32_t type;
    uint32_t usage;
    uint8_t uuid[16]; /* in the order of its text */
} gpa_counter;

typedef struct gpa_listing {
    /* They are AMD's, read through its interface, which needs no queries. */
    bool is_amds;
    GTALLY_ARRAY(gpa_counter) counters;
    gtally_name_index names;
    gtally_arena arena;
} gpa_listing;

/* `listing` starts zeroed, and needs releasing after a failure too. The device must outlive it. */
gpa_status gpa_listing_fill(gpa_listing *listing, const gpa_device *device, uint32_t open_flags);
void gpa_listing_release(gpa_listing *listing);

/* Both fail the call if there is no such counter. */
gpa_status gpa_listing_check_index(const gpa_listing *listing, uint32_t index);
gpa_status gpa_listing_find(const gpa_listing *listing, const char *name, uint32_t *index);

#endif
