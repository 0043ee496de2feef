#include "radv/command_dump.h"

#include <stdio.h>
#include <stdlib.h>

enum { EVENT_IDS = 1024 };

static void note_event(json_t *pass, const char *block, unsigned long event)
{
    char key[16];
    snprintf(key, sizeof key, "%lu", event);
    if (!json_object_get(pass, block))
        json_object_set_new(pass, block, json_object());
    if (event)
        json_object_set_new(json_object_get(pass, block), key, json_true());
}

/* A write to a register is a line such as "0010000f  TA_PERFCOUNTER0_SELECT <- 0x0010000f". It
 * holds two ids of 10 bits, or in the SQ blocks one of 9. */
static void read_line(char *line, json_t *pass)
{
    char *mark = strstr(line, "_PERFCOUNTER");
    if (!mark || !strstr(mark, "_SELECT") || !strstr(mark, " <- "))
        return;
    *mark = '\0';
    const char *block = strrchr(line, ' ') + 1;
    const unsigned long value = strtoul(line, NULL, 16);
    if (strncmp(block, "SQ", 2) == 0) {
        note_event(pass, block, value % (EVENT_IDS / 2));
    } else {
        note_event(pass, block, value % EVENT_IDS);
        note_event(pass, block, value / EVENT_IDS % EVENT_IDS);
    }
}

dumped_run measure_and_dump(const char *counters)
{
    const test_output printed = test_run_ok(
        "RADV_DEBUG=dumpibs,noibchaining AMD_COLOR=false with-radv gputally stat --by event "
        "--format json -o rows.json -c %s -- sh -c 'echo NEXT PASS >&2; exec with-radv known-work "
        "frames count=1' 2>errors.txt; status=$?; grep -a -e ^gputally -e '^NEXT PASS' -e "
        "'_PERFCOUNTER' -e ^ac/ errors.txt >&2; exit $status",
        counters);
    const dumped_run run = {test_parse_rows(test_read_file("rows.json")), strdup(printed.err),
                            json_array()};
    json_t *pass = NULL;
    for (char *rest = printed.err; rest;) {
        char *line = strsep(&rest, "\n");
        if (strcmp(line, "NEXT PASS") == 0)
            json_array_append_new(run.selected, pass = json_object());
        read_line(line, pass);
    }
    return run;
}

const char *selected_events(const dumped_run *run, size_t pass, const char *block)
{
    const json_t *events = json_object_get(json_array_get(run->selected, pass), block);
    char *list = calloc(EVENT_IDS, sizeof "1023");
    for (int event = 1; event < EVENT_IDS; event++) {
        char key[16];
        snprintf(key, sizeof key, "%d", event);
        if (json_object_get(events, key))
            sprintf(list + strlen(list), "%s ", key);
    }
    return list;
}
