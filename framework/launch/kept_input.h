/* Giving a pipe or a socket that we were given to one program after another. Each gets a pipe of
 * its own, with what earlier ones read and then the rest. Until a program reads from it, nothing is
 * taken from ours, so a shell's loop that shares that loses nothing.
 *
 * A thread feeds the pipe, with the signal mask of the one that calls here. */
#ifndef GTALLY_LAUNCH_KEPT_INPUT_H
#define GTALLY_LAUNCH_KEPT_INPUT_H

#include <gputally/abi/status.h>

typedef struct gtally_kept_input gtally_kept_input;

/* `*input` is NULL if `source` is neither. What is read is kept in a file under TMPDIR. */
gtally_status gtally_kept_input_create(int source, gtally_kept_input **input, gtally_error *error);
void gtally_kept_input_destroy(gtally_kept_input *input);

/* Starts to feed a new pipe. `*stream` is its end for the program, and is ours to close. */
gtally_status gtally_kept_input_begin(gtally_kept_input *input, int *stream, gtally_error *error);

/* Stops that, if it has begun. Fails if the program did not get what it would have without us. */
gtally_status gtally_kept_input_end(gtally_kept_input *input, gtally_error *error);

#endif
