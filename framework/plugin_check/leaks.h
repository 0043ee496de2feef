/* Telling a leak from a cache: a leak grows in every round of the same work. */
#ifndef GTALLY_PLUGIN_CHECK_LEAKS_H
#define GTALLY_PLUGIN_CHECK_LEAKS_H

#include <gputally/abi/status.h>
#include <stddef.h>

enum { GTALLY_LEAK_ROUNDS = 4, GTALLY_LEAK_KINDS = 3 };

/* Zeroed, it has seen no round. */
typedef struct gtally_leak_watch {
    uint32_t rounds;
    size_t held[GTALLY_LEAK_ROUNDS][GTALLY_LEAK_KINDS];
} gtally_leak_watch;

/* Notes this process's files, threads and heap. Call it after each of GTALLY_LEAK_ROUNDS rounds. */
void gtally_leak_watch_note(gtally_leak_watch *watch);

/* A fault of `call` if one of those grew in each round: the heap, by `least_bytes` or more. */
gtally_status gtally_leak_watch_check(const gtally_leak_watch *watch, size_t least_bytes,
                                      const char *call, gtally_error *detail);

#endif
