/* Makes the file "ready", and then writes to "count" how many times SIGINT came in quick
 * succession. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static int write_number(const char *path, int number)
{
    FILE *file = fopen(path, "w");
    return file && fprintf(file, "%d", number) > 0 && fclose(file) == 0 ? EXIT_SUCCESS
                                                                        : EXIT_FAILURE;
}

int main(void)
{
    sigset_t interrupt;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    sigprocmask(SIG_BLOCK, &interrupt, NULL);
    if (write_number("ready", 1) != EXIT_SUCCESS)
        return EXIT_FAILURE;

    const struct timespec first_wait = {.tv_sec = 60};
    const struct timespec later_wait = {.tv_nsec = 500000000};
    int count = 0;
    while (sigtimedwait(&interrupt, NULL, count ? &later_wait : &first_wait) == SIGINT)
        count++;
    return write_number("count", count);
}
