#include "run/import/processes.h"

#include <stdlib.h>
#include <string.h>

#define WORD_ENDS " /=:,'"

/* Its key is its occurrence and its command. */
typedef struct known_process {
    int64_t id;
    uint64_t launch;            /* the latest that it was in */
    uint64_t occurrences;       /* of its command, if it is the first */
    struct known_process *next; /* of the same shape, while pairing */
    char command[];
} known_process;

enum { IN_KNOWN = 1, IN_LAUNCH = 2, IN_BOTH = IN_KNOWN | IN_LAUNCH };

typedef struct candidates {
    known_process *first, *last;
} candidates;

typedef struct pairing {
    gtally_map words;  /* the sides that each is on */
    gtally_map shapes; /* candidates */
    GTALLY_ARRAY(char) shape;
    bool lacks_memory;
} pairing;

/* Marks each word as being on `side`. Gives the command without the words that are
 * not on both, until the next call; NULL if memory ran out. */
static const char *shape_of(pairing *self, const char *command, unsigned side)
{
    self->shape.count = 0;
    self->lacks_memory |= !GTALLY_RESERVE(&self->shape, strlen(command) + 2);
    char *end = self->shape.items;
    while (!self->lacks_memory && *command) {
        const size_t length = strcspn(command, WORD_ENDS);
        *(char *)mempcpy(end, command, length) = '\0';
        unsigned *sides = gtally_map_obtain(&self->words, (gtally_key){.text = end}, sizeof *sides);
        self->lacks_memory |= !sides;
        if (sides && (*sides |= side) == IN_BOTH)
            end += length;
        command += length;
        if (*command)
            *end++ = *command++;
    }
    if (self->lacks_memory)
        return NULL;
    *end = '\0';
    return self->shape.items;
}

static candidates *candidates_for(pairing *self, const char *command, unsigned side)
{
    const char *shape = shape_of(self, command, side);
    candidates *found =
        shape ? gtally_map_obtain(&self->shapes, (gtally_key){.text = shape}, sizeof *found) : NULL;
    self->lacks_memory |= !found;
    return found;
}

static void list_candidates(pairing *self, const gtally_map *known, uint64_t launch)
{
    for (known_process *each = NULL; (each = gtally_map_next(known, each));) {
        candidates *alike =
            each->launch == launch ? NULL : candidates_for(self, each->command, IN_KNOWN);
        if (!alike)
            continue;
        each->next = NULL;
        *(alike->last ? &alike->last->next : &alike->first) = each;
        alike->last = each;
    }
}

static known_process *obtain(gtally_map *known, uint64_t occurrence, const char *command)
{
    return gtally_map_obtain(known, (gtally_key){{occurrence}, command},
                             sizeof(known_process) + strlen(command) + 1);
}

static known_process *add_process(gtally_store *store, gtally_map *known, const char *command)
{
    known_process *first = obtain(known, 0, command);
    const uint64_t occurrence = first ? first->occurrences++ : 0;
    known_process *added = first ? obtain(known, occurrence, command) : NULL;
    if (!added)
        return NULL;
    memcpy(added->command, command, strlen(command) + 1);
    added->id = gtally_store_intern(
        store, GTALLY_TABLE_PROCESSES, (gtally_key){{occurrence}, command},
        &(gtally_columns){.numbers = {(int64_t)occurrence}, .texts = {command}});
    return added;
}

void gtally_identify_processes(gtally_store *store, gtally_map *known, uint32_t repeat,
                               gtally_imported_file *recordings, size_t count)
{
    const uint64_t launch = (uint64_t)repeat << 32 | recordings->header.pass;
    pairing self = {0};
    for (size_t i = 0; i < count; i++)
        shape_of(&self, recordings[i].command, IN_LAUNCH);
    list_candidates(&self, known, launch);
    for (size_t i = 0; !self.lacks_memory && i < count; i++) {
        candidates *alike = candidates_for(&self, recordings[i].command, IN_LAUNCH);
        known_process *process = alike ? alike->first : NULL;
        if (process)
            alike->first = process->next;
        else
            process = add_process(store, known, recordings[i].command);
        self.lacks_memory |= !process;
        if (process) {
            process->launch = launch;
            recordings[i].process = process->id;
            recordings[i].is_command_repeated = process->occurrences == 0;
        }
    }
    if (self.lacks_memory)
        gtally_store_lack_memory(store);
    gtally_map_clear(&self.words);
    gtally_map_clear(&self.shapes);
    free(self.shape.items);
}
