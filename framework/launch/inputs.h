/* Giving the same input to one program after another, on each descriptor that we were given to
 * read. A file is rewound. A pipe or a socket is replayed, as kept_input.h has it, if it is stdin
 * or an argument names it, as a shell's <(...) does. Any other may be a signal that must not be
 * read ahead, such as make's job server. One thread. */
#ifndef GTALLY_LAUNCH_INPUTS_H
#define GTALLY_LAUNCH_INPUTS_H

#include "launch/kept_input.h"
#include "util/array.h"

#include <sys/types.h>

typedef struct gtally_given_input {
    int descriptor;
    off_t offset;            /* -1 if it cannot seek */
    gtally_kept_input *kept; /* or NULL */
    int stream;              /* what the present program gets as `descriptor` */
} gtally_given_input;

/* Zeroed, it is empty. */
typedef struct gtally_inputs {
    GTALLY_ARRAY(gtally_given_input) list;
    bool are_repeated; /* set it before the first program; until then only stdin is rewound */
} gtally_inputs;

/* Notes where a descriptor stands, if it is an input. False when memory runs out. */
bool gtally_inputs_add(gtally_inputs *inputs, int descriptor);
void gtally_inputs_release(gtally_inputs *inputs);

/* Before each program. */
gtally_status gtally_inputs_begin(gtally_inputs *inputs, char *const *arguments,
                                  gtally_error *error);

/* In its process, before exec. Async-signal-safe. */
void gtally_inputs_connect(const gtally_inputs *inputs);

/* After it and its descendants: fails if they did not get what they would have without us. */
gtally_status gtally_inputs_end(gtally_inputs *inputs, gtally_error *error);

#endif
