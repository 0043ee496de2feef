/* The library's objects as the commands open them: the context, the definitions, and the adapter
 * or target that --adapter and --target choose. */
#ifndef GTALLY_CLI_COMMON_HOST_H
#define GTALLY_CLI_COMMON_HOST_H

#include "cli/common/selection.h"

typedef struct gtally_adapter_choice {
    const char *target;
    const char *adapter; /* an index, a UUID or a PCI address */
    bool is_of_any_api;  /* with the options below */
    const char *api;
    bool isolates;
} gtally_adapter_choice;

/* --target and --adapter. Its input is a gtally_adapter_choice. */
extern const struct argp gtally_adapter_choice_argp;

/* The same, with --api and --isolate. */
extern const struct argp gtally_api_choice_argp;

/* Its warnings go to stderr. */
gtally_status gtally_open_context(gtally_context **context, gtally_error *error);

/* With a NULL `name`, the first GPU, or else the first adapter. No adapter at all is
 * GTALLY_ERROR_DRIVER. */
gtally_status gtally_find_adapter(gtally_context *context, const char *name,
                                  gtally_adapter **adapter, gtally_error *error);

typedef struct gtally_dashed_uuid {
    char text[37]; /* empty for a UUID of zeros */
} gtally_dashed_uuid;

gtally_dashed_uuid gtally_format_uuid(const uint8_t uuid[16]);

/* Starts zeroed. Close it even after a failure. */
typedef struct gtally_open_catalog {
    gtally_context *context;
    gtally_definitions *definitions;
    gtally_adapter *adapter;
    gtally_catalog *catalog;
    gtally_plan *plan;
} gtally_open_catalog;

gtally_status gtally_catalog_open(const gtally_adapter_choice *choice,
                                  const gtally_selection *selection, gtally_open_catalog *opened,
                                  gtally_error *error);

/* The same, and plans the selection. */
gtally_status gtally_catalog_open_planned(const gtally_adapter_choice *choice,
                                          const gtally_selection *selection,
                                          gtally_open_catalog *opened, gtally_error *error);
void gtally_catalog_close(gtally_open_catalog *opened);

/* Says which of a plan's counters can have no value, and why. */
void gtally_say_unavailable(const gtally_plan *plan);
void gtally_say_no_value(const gtally_counter *counter);

#endif
