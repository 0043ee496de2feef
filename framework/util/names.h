/* Names that ignore ASCII letter case in every locale: comparing, matching, finding, suggesting. */
#ifndef GTALLY_UTIL_NAMES_H
#define GTALLY_UTIL_NAMES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The longest name of a counter, set, block, event or constant. */
#define GTALLY_LONGEST_NAME 255

static inline char gtally_fold_case(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? (char)(letter - 'A' + 'a') : letter;
}

bool gtally_same_name(const char *left, const char *right);

/* Whether it has one of the shell's wildcards: * ? [ */
bool gtally_is_pattern(const char *text);
bool gtally_name_matches(const char *pattern, const char *name);

/* The next item of a list that is separated by commas or white space, except within [ ]. Gives its
 * length, 0 at the end, and moves `*cursor` to its start. */
size_t gtally_next_list_item(const char **cursor);

/* Finds things by name. Zeroed, it is empty. The names must outlive it. */
typedef struct gtally_name_index {
    struct gtally_name_entry *entries;
} gtally_name_index;

/* Replaces what had that name. False when memory runs out. */
bool gtally_name_index_put(gtally_name_index *index, const char *name, const void *item);
void *gtally_name_index_get(const gtally_name_index *index, const char *name);
void gtally_name_index_release(gtally_name_index *index);

/* The nearest of some candidates to a misspelt name. Start with {.wanted = name}. */
typedef struct gtally_suggestion {
    const char *wanted;
    size_t distance;
    /* Empty if none is near; otherwise " (did you mean NAME?)", to follow the unknown name. */
    char text[GTALLY_LONGEST_NAME + 32];
} gtally_suggestion;

void gtally_suggestion_offer(gtally_suggestion *suggestion, const char *candidate);

/* Byte for byte, where NULL is "". */
static inline bool gtally_same_text(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "") == 0;
}

#endif
