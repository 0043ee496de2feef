/* The inspector layer's answers come from the memory of a program that may have overwritten them.
 */
#ifndef GTALLY_INSPECT_ANSWER_CHECK_H
#define GTALLY_INSPECT_ANSWER_CHECK_H

#include "records/inspection.h"

#include <stdbool.h>

/* Whether a record that gtally_record_file_next gave holds all that it counts, and its indices are
 * within their tables. */
bool gtally_answer_is_sound(const gtally_record *record);

#endif
