/* Works out the times of events that shared a timestamp, and what the timestamps themselves took.
 *
 * A span of alike events gives their mean time, with that of its timestamps in it. Spans with fewer
 * timestamps are shorter than those means predict, and a least-squares fit of the difference gives
 * the cost of a timestamp at each kind of place. Each span's measured time, less that cost, is then
 * divided among its events by their corrected means, of which the least certain give way most. */
#ifndef GTALLY_RUN_IMPORT_ESTIMATES_H
#define GTALLY_RUN_IMPORT_ESTIMATES_H

#include "records/reader.h"
#include "run/import/spans.h"
#include "run/store/map.h"

/* For one record file. Zeroed, it knows nothing. */
typedef struct gtally_estimator {
    gtally_map means;
    gtally_map fits; /* by device */
    GTALLY_ARRAY(struct gtally_span_part) parts;
    uint64_t divided_spans;
} gtally_estimator;

/* Reads the file twice, and rewinds it. False if memory ran out. */
bool gtally_estimator_learn(gtally_estimator *estimator, gtally_record_file *file);

/* Settles a device's costs, none of which is above `most_ns`. Gives whether its spans showed them.
 */
bool gtally_estimator_fit(gtally_estimator *estimator, uint32_t device, double most_ns);

/* Sets the time and the margin of each event of a whole span. Their times add up to its duration,
 * less what its timestamps took. False if memory ran out. */
bool gtally_estimator_divide(gtally_estimator *estimator, gtally_timed_span *span);

void gtally_estimator_release(gtally_estimator *estimator);

#endif
