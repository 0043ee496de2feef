/* SIGTERM is how a parent ends workers that have done their work, as Python's multiprocessing does.
 * Where it would end the process at once, the work that has finished is written first. */
#ifndef GTALLY_EVENT_SINK_TERMINATION_H
#define GTALLY_EVENT_SINK_TERMINATION_H

#include "in_program/process.h"

/* It leaves a signal alone that the program handles or ignores, and the objects that are loaded now
 * still see the default action. Threads are as for imports.h. */
void gtally_termination_guard(gtally_process *process);

#endif
