/* The drm-shim's chips, and what the stand-in GPU must count on them. The shapes are from AMD's
 * product specifications, not from the stand-in's tables. */
#ifndef TESTS_RADV_CHIPS_H
#define TESTS_RADV_CHIPS_H

#include <stdint.h>

typedef struct radv_chip {
    const char *name; /* the shim's */
    const char *generation;
    const char *target;   /* for `gputally derive` */
    uint32_t engines;     /* live ones */
    uint32_t arrays;      /* in each engine */
    uint32_t units;       /* CUs in each array */
    uint32_t channels;    /* of the L2 cache */
    const char *cu_masks; /* in place of the shim's, or NULL */
} radv_chip;

/* The RX 6800 is a Navi21 with its second engine fused off. */
enum { NAVI10, NAVI21, VANGOGH, NAVI31, STRIX, NAVI48, WHOLE_CHIPS, RX_6800 = WHOLE_CHIPS, CHIPS };

/* Only the direct route has counters there. */
enum { VEGA10 = CHIPS, CHIPS_WITH_VEGA };

/* Sets this process's environment for that chip. */
const radv_chip *use_chip(int index);

/* Asks for the capture route, with small buffers that keep the tests quick. */
void allow_captures(void);

/* Gives the stand-in this file of counts, in place of the known ones. */
void use_counts(const char *text);

/* Over all instances of a block of the plugins' tables, in one step of work. */
double known_sum(const radv_chip *chip, const char *block, uint32_t event);
double known_maximum(const radv_chip *chip, const char *block, uint32_t event);

/* In one instance; 0 for one that the chip lacks. */
double known_rate(const radv_chip *chip, const char *block, uint32_t event, uint32_t instance);

#endif
