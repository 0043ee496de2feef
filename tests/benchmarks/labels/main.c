/* made-labels FILE FRAMES [lettered]: a made-up run with a label for each frame, and a pass inside
 * it. The labels are "Frame 7" or, lettered, "Frame h", which nothing can fold. */
#include "run/made_run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: made-labels FILE FRAMES [lettered]\n", stderr);
        return EXIT_FAILURE;
    }
    made_run *run = made_run_begin(argv[1], NULL);
    made_launch(run, 0, 0);
    unsigned short seed[3] = {1, 2, 3};
    for (unsigned long frame = 0, count = strtoul(argv[2], NULL, 10); frame < count; frame++) {
        char label[48];
        snprintf(label, sizeof label, "Frame %lu|Pass", frame);
        for (char *digit = label; argc > 3 && (digit = strpbrk(digit, "0123456789"));)
            *digit = (char)(*digit - '0' + 'a');
        made_submit(run, 0, frame, 0, 0);
        made_add(run, (made_event){label, "lit", (double)(10000 + nrand48(seed) % 1000),
                                   .fragments = 64});
    }
    made_run_save(run);
    return EXIT_SUCCESS;
}
