#include "programs/display.h"

#include <check.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t server;

/* Check kills what a test leaves running, which would leave the server's socket behind. */
static void stop_display(void)
{
    kill(server, SIGTERM);
    waitpid(server, NULL, 0);
}

void start_display(void)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    server = fork();
    ck_assert_int_ge(server, 0);
    if (server == 0) {
        char descriptor[16];
        snprintf(descriptor, sizeof descriptor, "%d", ends[1]);
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        execlp("Xvfb", "Xvfb", "-displayfd", descriptor, "-screen", "0", "800x600x24", "-nolisten",
               "tcp", "-noreset", NULL);
        _exit(EXIT_FAILURE);
    }
    close(ends[1]);
    atexit(stop_display);

    char display[16] = ":";
    FILE *announcement = fdopen(ends[0], "r");
    ck_assert_msg(fgets(display + 1, sizeof display - 1, announcement), "Xvfb did not start");
    fclose(announcement);
    display[strcspn(display, "\n")] = '\0';
    setenv("DISPLAY", display, 1);
}
