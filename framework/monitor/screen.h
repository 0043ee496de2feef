/* A terminal that is redrawn, with the warnings so far kept beneath what is drawn. */
#ifndef GTALLY_MONITOR_SCREEN_H
#define GTALLY_MONITOR_SCREEN_H

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>

enum { GTALLY_SCREEN_NOTES = 8, GTALLY_SCREEN_NOTE_BYTES = 512 };

typedef struct gtally_screen {
    pthread_mutex_t lock;
    unsigned note_count;
    char notes[GTALLY_SCREEN_NOTES][GTALLY_SCREEN_NOTE_BYTES];
} gtally_screen;

#define GTALLY_SCREEN_INIT \
    { \
        .lock = PTHREAD_MUTEX_INITIALIZER \
    }

bool gtally_screen_can_redraw(FILE *out);

/* From any thread. Only the latest few are kept. */
void gtally_screen_note(gtally_screen *screen, const char *message);

void gtally_screen_clear(FILE *out);
void gtally_screen_print_notes(gtally_screen *screen, FILE *out);

#endif
