/* The stand-in's account of what it did, and of what a card would not have survived. Any thread. */
#ifndef TESTS_STAND_IN_LOG_H
#define TESTS_STAND_IN_LOG_H

/* Adds a line to the file that GTALLY_STAND_IN_LOG names, if it names one. */
void log_step(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints the line after "stand-in GPU: " on stderr, and aborts. */
_Noreturn void log_fault(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Gives `memory`, unless allocating it failed. */
void *allocated(void *memory);

#endif
