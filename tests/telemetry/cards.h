/* Describing AMD cards to umockdev, in ./cards.umockdev. Commands then run among them as
 * `with-cards PROGRAM ...`, where "$UMOCKDEV_DIR/sys" is the sysfs that they see. */
#ifndef TESTS_TELEMETRY_CARDS_H
#define TESTS_TELEMETRY_CARDS_H

#include "support/rows.h"
#include "support/suite.h"

#define CAPTURES TEST_SOURCE_DIR "/../shared/amd/captures"
#define FIRST_CARD "0000:03:00.0"
#define SECOND_CARD "0000:0a:00.0"
#define FIRST_CARD_FOLDER "$UMOCKDEV_DIR/sys/devices/pci0000:00/" FIRST_CARD
#define LEVEL_FILE "power_dpm_force_performance_level"

/* The folder of other people's captures. If it is absent: NULL, and a skip of `tests`. */
const char *cards_find_captures(const char *tests);

/* Starts a card with no files but its identity. The first is renderD128. */
void cards_add(const char *pci_address);

/* These give files to the card that was added last. */
void cards_add_file(const char *name, const char *text);
void cards_add_bytes(const char *name, const void *bytes, size_t length);
void cards_add_folder(const char *path);

/* A card that is 25 % busy at 1500 MHz, 41.5 W and 56 °C, with 1 of its 8 GiB in use. */
void cards_add_typical(const char *pci_address);

/* The same at FIRST_CARD, with the simulated Vulkan driver on it, so that programs can run. */
void cards_add_measurable(void);

/* Runs a command among the cards, with no right to open renderD128. */
test_output cards_run_denied(const char *command);

/* Runs `gputally monitor` for one short reading, and gives the rows. It must exit 0. `output` may
 * be NULL. */
json_t *cards_monitor(test_output *output, const char *options);

/* The one row of such a reading of these counters. */
json_t *cards_read(const char *counters);

#endif
