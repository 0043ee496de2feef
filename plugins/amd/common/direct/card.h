/* Which blocks a card has, and how each instance of them is addressed. Instances have GPUPerfAPI's
 * numbers: by engine, then array, then place. A fused-off engine has none, and a fused-off CU keeps
 * its own. It never changes once it is read. */
#ifndef GTALLY_AMD_DIRECT_CARD_H
#define GTALLY_AMD_DIRECT_CARD_H

#include "common/device.h"
#include "common/direct/generation.h"

enum { DIRECT_MAX_ENGINES = 8, DIRECT_MAX_ARRAYS = 2 };

/* In GRBM_GFX_INDEX. */
#define DIRECT_EVERY_ARRAY (1U << 29)
#define DIRECT_EVERY_INSTANCE (1U << 30)
#define DIRECT_EVERY_ENGINE (1U << 31)

typedef struct direct_card {
    uint32_t engine_count; /* of those that work */
    struct {
        uint32_t number; /* physical */
        uint32_t live_units[DIRECT_MAX_ARRAYS];
    } engines[DIRECT_MAX_ENGINES];
    /* These four count what is fused off too. */
    uint32_t arrays_per_engine;
    uint32_t units_per_array;
    uint32_t backends_per_array;
    uint32_t channels; /* of the L2 cache */
} direct_card;

typedef struct direct_block {
    const direct_block_row *row; /* NULL if the route cannot reach it on this card */
    const direct_counter_row *counters;
    uint32_t counter_count; /* of an instance */
    uint32_t sharers;       /* instances with one index, whose counters follow each other */
    uint32_t places;        /* instances in each scope */
    uint32_t instance_count;
} direct_block;

/* Asks the kernel. False if that does not answer, or describes no card that we can address. */
bool direct_card_read(const amd_device *device, direct_card *card);

direct_block direct_card_block(const direct_card *card, const amd_chip_row *chip, const char *name);

/* The GRBM_GFX_INDEX for an instance. False for one that is fused off. */
bool direct_card_index(const direct_card *card, const direct_block *block, uint32_t instance,
                       uint32_t *index);

/* The same for all that is in the nth working engine. */
uint32_t direct_card_engine_index(const direct_card *card, uint32_t engine);

#endif
