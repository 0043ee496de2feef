/* known-work SCENARIO [WORD...]: does GPU work whose counts are known, and prints a checksum of
 * what it computed. It knows nothing of gputally. */
#include "workloads/known_work/scenario.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static const scenario *const families[] = {
    command_scenarios,    pass_scenarios,   reuse_scenarios, submit_scenarios,   query_scenarios,
    process_scenarios,    device_scenarios, label_scenarios, frame_scenarios,    timing_scenarios,
    regression_scenarios, total_scenarios,  share_scenarios, hardware_scenarios, NULL};
static char **words;

bool has_word(const char *word)
{
    for (char **given = words; *given; given++)
        if (strcmp(*given, word) == 0)
            return true;
    return false;
}

uint32_t number_word(const char *name, uint32_t fallback)
{
    const size_t length = strlen(name);
    for (char **given = words; *given; given++)
        if (strncmp(*given, name, length) == 0 && (*given)[length] == '=')
            return (uint32_t)strtoul(*given + length + 1, NULL, 10);
    return fallback;
}

static const scenario *find_scenario(const char *name)
{
    for (const scenario *const *family = families; *family; family++)
        for (const scenario *entry = *family; entry->name; entry++)
            if (strcmp(entry->name, name) == 0)
                return entry;
    return NULL;
}

static void print_usage(void)
{
    fputs("usage: known-work SCENARIO [adapter=0] [WORD...]\n", stderr);
    for (const scenario *const *family = families; *family; family++)
        for (const scenario *entry = *family; entry->name; entry++)
            fprintf(stderr, "  %-20s %s\n", entry->name, entry->summary);
}

int main(int argc, char **argv)
{
    const scenario *chosen = argc > 1 ? find_scenario(argv[1]) : NULL;
    if (!chosen) {
        print_usage();
        return EXIT_USAGE;
    }
    words = argv + 2;
    work_vk_options options = chosen->options ? *chosen->options : (work_vk_options){0};
    options.adapter = number_word("adapter", options.adapter);
    work_vk *vk = work_vk_create(&options);
    chosen->run(vk);
    print_checksum(vk);
    work_vk_destroy(vk);
    return EXIT_SUCCESS;
}
