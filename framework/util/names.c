#include "util/names.h"

#include <fnmatch.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Eight bytes at a time. Setting the bit that tells the cases apart makes names that differ only
 * in case hash alike. */
static unsigned hash_name(const char *name, size_t length)
{
    uint64_t hash = length;
    for (size_t done = 0; done < length; done += sizeof hash) {
        uint64_t word = 0;
        if (length >= sizeof word)
            memcpy(&word, name + MIN(done, length - sizeof word), sizeof word);
        else
            memcpy(&word, name, length);
        hash = (hash ^ (word | UINT64_C(0x2020202020202020))) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return (unsigned)(hash * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

#define HASH_FUNCTION(key, length, hash) ((hash) = hash_name((const char *)(key), (length)))
#define HASH_KEYCMP(left, right, length) (!gtally_same_name((left), (right)))
#include "util/hash_table.h"

typedef struct gtally_name_entry {
    const void *item;
    UT_hash_handle hh;
} gtally_name_entry;

bool gtally_same_name(const char *left, const char *right)
{
    for (; gtally_fold_case(*left) == gtally_fold_case(*right); left++, right++)
        if (!*left)
            return true;
    return false;
}

bool gtally_is_pattern(const char *text)
{
    return strpbrk(text, "*?[") != NULL;
}

typedef struct folded_name {
    size_t length;
    char text[GTALLY_LONGEST_NAME + 1];
} folded_name;

static bool fold_name(const char *name, folded_name *folded)
{
    folded->length = strlen(name);
    if (folded->length > GTALLY_LONGEST_NAME)
        return false;
    for (size_t i = 0; i <= folded->length; i++)
        folded->text[i] = gtally_fold_case(name[i]);
    return true;
}

bool gtally_name_matches(const char *pattern, const char *name)
{
    folded_name folded_pattern;
    folded_name folded;
    return fold_name(pattern, &folded_pattern) && fold_name(name, &folded) &&
           fnmatch(folded_pattern.text, folded.text, 0) == 0;
}

size_t gtally_next_list_item(const char **cursor)
{
    static const char separators[] = ", \t\r\n";
    const char *item = *cursor += strspn(*cursor, separators);
    size_t length = 0;
    for (bool in_brackets = false; item[length]; length++) {
        if (!in_brackets && strchr(separators, item[length]))
            break;
        in_brackets = item[length] == '[' || (in_brackets && item[length] != ']');
    }
    return length;
}

static gtally_name_entry *find_entry(const gtally_name_index *index, const char *name)
{
    gtally_name_entry *entry = NULL;
    HASH_FIND_STR(index->entries, name, entry);
    return entry;
}

bool gtally_name_index_put(gtally_name_index *index, const char *name, const void *item)
{
    gtally_name_entry *entry = find_entry(index, name);
    if (!entry) {
        entry = calloc(1, sizeof *entry);
        if (!entry)
            return false;
        HASH_ADD_KEYPTR(hh, index->entries, name, strlen(name), entry);
        if (!GTALLY_HASH_ADDED(entry)) {
            free(entry);
            return false;
        }
    }
    entry->item = item;
    return true;
}

void *gtally_name_index_get(const gtally_name_index *index, const char *name)
{
    const gtally_name_entry *entry = find_entry(index, name);
    return entry ? (void *)entry->item : NULL;
}

void gtally_name_index_release(gtally_name_index *index)
{
    gtally_name_entry *entry = index->entries;
    HASH_CLEAR(hh, index->entries);
    while (entry) {
        gtally_name_entry *next = entry->hh.next;
        free(entry);
        entry = next;
    }
}

static size_t smaller(size_t left, size_t right)
{
    return left < right ? left : right;
}

/* Insertions, deletions, replacements and swaps of neighbours. */
static size_t edit_distance(const folded_name *left, const folded_name *right)
{
    uint16_t rows[3][GTALLY_LONGEST_NAME + 1] = {{0}};
    for (size_t j = 0; j <= right->length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= left->length; i++) {
        uint16_t *row = rows[i % 3];
        const uint16_t *above = rows[(i - 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= right->length; j++) {
            row[j] = smaller(smaller(above[j], row[j - 1]) + 1,
                             above[j - 1] + (left->text[i - 1] != right->text[j - 1]));
            if (i > 1 && j > 1 && left->text[i - 1] == right->text[j - 2] &&
                left->text[i - 2] == right->text[j - 1])
                row[j] = smaller(row[j], rows[(i - 2) % 3][j - 2] + 1);
        }
    }
    return rows[left->length % 3][right->length];
}

void gtally_suggestion_offer(gtally_suggestion *suggestion, const char *candidate)
{
    folded_name wanted;
    folded_name offered;
    if (!fold_name(suggestion->wanted, &wanted) || !fold_name(candidate, &offered))
        return;
    const size_t near = wanted.length / 3 + 1;
    const bool may_be_near =
        offered.length <= wanted.length + near && wanted.length <= offered.length + near;
    size_t distance = may_be_near ? edit_distance(&wanted, &offered) : SIZE_MAX;
    if (distance > near && wanted.length >= 3 && strstr(offered.text, wanted.text))
        distance = near + offered.length; /* part of a name: better than nothing, shortest first */
    else if (distance > near)
        return;
    if (suggestion->text[0] && distance >= suggestion->distance)
        return;
    suggestion->distance = distance;
    snprintf(suggestion->text, sizeof suggestion->text, " (did you mean %s?)", candidate);
}
