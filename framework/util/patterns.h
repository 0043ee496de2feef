/* The patterns by which users choose labels and pipelines. Any thread. */
#ifndef GTALLY_UTIL_PATTERNS_H
#define GTALLY_UTIL_PATTERNS_H

#include <fnmatch.h>
#include <stdbool.h>
#include <string.h>

/* As fnmatch, with its flags. A text also matches itself, since a name may hold wildcards. */
static inline bool gtally_text_matches(const char *pattern, const char *text, int flags)
{
    return strcmp(pattern, text) == 0 || fnmatch(pattern, text, flags) == 0;
}

#endif
