/* Writing text so that a POSIX shell reads it back as one word. */
#ifndef GTALLY_UTIL_SHELL_WORDS_H
#define GTALLY_UTIL_SHELL_WORDS_H

#include <stdio.h>

/* Quotes only where it must. */
void gtally_print_shell_word(FILE *out, const char *word);

#endif
