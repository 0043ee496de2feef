/* made-history RUNS [PIPELINES]: writes runs/NUMBER.gtally, for the browser's tests and for timing
 * `trend`. made_history.h says what is in them. */
#include "trend/made_history.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: made-history RUNS [PIPELINES]\n", stderr);
        return EXIT_FAILURE;
    }
    made_game_history((uint32_t)strtoul(argv[1], NULL, 10),
                      argc > 2 ? (uint32_t)strtoul(argv[2], NULL, 10) : 0);
    return EXIT_SUCCESS;
}
