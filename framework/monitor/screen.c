#include "monitor/screen.h"

#include "print/printer.h"

#include <stdlib.h>
#include <unistd.h>

bool gtally_screen_can_redraw(FILE *out)
{
    const char *terminal = getenv("TERM");
    return isatty(fileno(out)) && terminal && strcmp(terminal, "dumb") != 0;
}

void gtally_screen_note(gtally_screen *screen, const char *message)
{
    pthread_mutex_lock(&screen->lock);
    snprintf(screen->notes[screen->note_count++ % GTALLY_SCREEN_NOTES], GTALLY_SCREEN_NOTE_BYTES,
             "%s", message);
    pthread_mutex_unlock(&screen->lock);
}

void gtally_screen_clear(FILE *out)
{
    fputs("\033[H\033[J", out);
}

void gtally_screen_print_notes(gtally_screen *screen, FILE *out)
{
    pthread_mutex_lock(&screen->lock);
    const unsigned count = screen->note_count;
    for (unsigned i = count < GTALLY_SCREEN_NOTES ? 0 : count - GTALLY_SCREEN_NOTES; i < count;
         i++) {
        gtally_print_text(out, screen->notes[i % GTALLY_SCREEN_NOTES]);
        putc('\n', out);
    }
    pthread_mutex_unlock(&screen->lock);
    fflush(out);
}
