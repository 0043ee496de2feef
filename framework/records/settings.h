/* The layer's settings, parsed. The command checks its options with the same code. */
#ifndef GTALLY_RECORDS_SETTINGS_H
#define GTALLY_RECORDS_SETTINGS_H

#include "records/format.h"

#include <gputally/abi/status.h>
#include <stdbool.h>

enum { GTALLY_LONGEST_PAUSE_NS = 5000000 };

typedef struct gtally_trigger {
    enum { GTALLY_TRIGGER_NONE, GTALLY_TRIGGER_FILE, GTALLY_TRIGGER_LABEL } type;
    const char *text;     /* points into the parsed string */
    uint64_t stale_stamp; /* a file does not fire while it has this */
} gtally_trigger;

/* When the file last changed. 0 if there is none, or the trigger is no file. */
uint64_t gtally_trigger_file_stamp(const gtally_trigger *trigger);

/* Whether that file is there, and is not stale. */
bool gtally_trigger_file_fires(const gtally_trigger *trigger);

/* Each takes the value of an option or variable. An error quotes it and gives the right form; the
 * caller adds where it came from. */
gtally_status gtally_parse_sampling(const char *text, gtally_sampling *sampling,
                                    gtally_error *error);
gtally_status gtally_parse_frames(const char *text, uint64_t *first, uint64_t *last,
                                  gtally_error *error);
gtally_status gtally_parse_submits(const char *text, uint64_t *first, uint64_t *last,
                                   gtally_error *error);
gtally_status gtally_parse_duration(const char *text, uint64_t *duration_ns, gtally_error *error);
gtally_status gtally_parse_pause(const char *text, uint64_t *pause_ns, gtally_error *error);
gtally_status gtally_parse_trigger(const char *text, gtally_trigger *trigger, gtally_error *error);
gtally_status gtally_parse_count(const char *text, uint32_t least, uint32_t most, uint32_t *count,
                                 gtally_error *error);

/* As --sample takes it. */
const char *gtally_sampling_name(gtally_sampling sampling);

#endif
