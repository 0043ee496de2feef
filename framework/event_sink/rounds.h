/* Has the producers collect: on a thread of ours, and as the process ends. The file's header says
 * at every moment whether they have work left to report, so that a kill shows what it cost. */
#ifndef GTALLY_EVENT_SINK_ROUNDS_H
#define GTALLY_EVENT_SINK_ROUNDS_H

#include "event_sink/state.h"

/* With `setup_lock` held: starts the thread, and gives the process its part, which is zeroed. */
gtally_status gtally_rounds_start(gtally_process *process, gtally_sink_part *part,
                                  gtally_error *error);

/* After an API has set something up, and so may have added exit handlers. It takes the dynamic
 * loader's lock, so hold none of ours. */
void gtally_rounds_guard_exits(void);

/* For a submit that is measured. Only the first after a round that left nothing takes a lock. */
void gtally_rounds_await_submit(gtally_event_producer *producer);

/* Has the work that has finished written, and waits for no other. It may run in a signal handler.
 */
void gtally_rounds_catch_up(gtally_process *process);

#endif
