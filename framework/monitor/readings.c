#include "monitor/readings.h"

#include "util/error.h"

#include <gputally/abi/helpers.h>
#include <stdlib.h>
#include <strings.h>

static const gtally_field leading_fields[] = {
    {.name = "time", .flags = GTALLY_FIELD_NOT_IN_TABLE},
    {.name = "elapsed", .type = GTALLY_FIELD_NUMBER, .unit = "s"},
    {.name = "adapter", .flags = GTALLY_FIELD_KEY},
    {.name = "name"},
};

static const gtally_field process_fields[] = {
    {.name = "pid", .type = GTALLY_FIELD_INTEGER, .flags = GTALLY_FIELD_KEY},
    {.name = "command"},
};

enum { NAME_FIELD = GTALLY_COUNT_OF(leading_fields) - 1, FIRST_OWN_FIELD };

/* The number of fields, if none has that counter. */
static size_t find_field(const gtally_readings *readings, const char *counter)
{
    size_t index = FIRST_OWN_FIELD;
    while (index < readings->fields.count &&
           strcasecmp(readings->fields.items[index].name, counter) != 0)
        index++;
    return index;
}

static bool add_process_fields(gtally_readings *readings)
{
    readings->fields.items[NAME_FIELD].flags |= GTALLY_FIELD_NOT_IN_TABLE;
    for (size_t i = 0; i < GTALLY_COUNT_OF(process_fields); i++)
        if (!GTALLY_APPEND(&readings->fields, process_fields[i]))
            return false;
    for (size_t i = 0; i < GTALLY_PROCESS_COUNTERS; i++) {
        const gtally_counter *counter = &gtally_process_counters[i];
        const gtally_field field = {counter->name, GTALLY_FIELD_COUNTER, GTALLY_FIELD_SCALE,
                                    counter->unit};
        if (!GTALLY_APPEND(&readings->fields, field))
            return false;
    }
    return true;
}

static bool add_counter_fields(gtally_readings *readings)
{
    for (size_t w = 0; w < readings->watch_count; w++) {
        const gtally_counter *counter;
        for (uint32_t i = 0; (counter = gtally_plan_counter(readings->watches[w].plan, i)); i++) {
            const gtally_field field = {counter->name, GTALLY_FIELD_COUNTER, 0, counter->unit};
            if (find_field(readings, counter->name) == readings->fields.count &&
                !GTALLY_APPEND(&readings->fields, field))
                return false;
        }
    }
    return true;
}

static bool make_fields(gtally_readings *readings)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(leading_fields); i++)
        if (!GTALLY_APPEND(&readings->fields, leading_fields[i]))
            return false;
    if (!(readings->by_process ? add_process_fields : add_counter_fields)(readings))
        return false;
    readings->cells = calloc(readings->fields.count, sizeof *readings->cells);
    return readings->cells;
}

static gtally_status open_printer(gtally_readings *readings, gtally_error *error)
{
    const gtally_printer_params params = {.out = readings->out,
                                          .format = readings->format,
                                          .fields = readings->fields.items,
                                          .field_count = (uint32_t)readings->fields.count,
                                          .single = readings->json_lines};
    return readings->printer ? GTALLY_OK : gtally_printer_open(&params, &readings->printer, error);
}

static gtally_status close_printer(gtally_readings *readings, gtally_error *error)
{
    const gtally_status status =
        readings->printer ? gtally_printer_finish(readings->printer, NULL, error) : GTALLY_OK;
    gtally_printer_destroy(readings->printer);
    readings->printer = NULL;
    return status;
}

static void format_now(char *text, size_t size)
{
    struct timespec now;
    struct tm parts;
    clock_gettime(CLOCK_REALTIME, &now);
    const size_t length = strftime(text, size, "%FT%T", gmtime_r(&now.tv_sec, &parts));
    snprintf(text + length, size - length, ".%03dZ", (int)(now.tv_nsec / GTALLY_NS_PER_MS));
}

static void start_row(gtally_readings *readings, const gtally_watch *watch, const char *now,
                      uint64_t elapsed_ns)
{
    const uint64_t elapsed_ms = elapsed_ns / GTALLY_NS_PER_MS;
    const gtally_cell leading[GTALLY_COUNT_OF(leading_fields)] = {
        {.text = now},
        {.value = {.number = (double)elapsed_ms / 1000}},
        {.text = watch->id},
        {.text = watch->adapter->name},
    };
    for (size_t i = 0; i < readings->fields.count; i++)
        readings->cells[i] =
            i < GTALLY_COUNT_OF(leading) ? leading[i] : (gtally_cell){.absent = true};
}

static gtally_status print_row(gtally_readings *readings, gtally_error *error)
{
    gtally_status status = open_printer(readings, error);
    if (status == GTALLY_OK)
        status = gtally_printer_row(readings->printer, readings->cells, error);
    return status == GTALLY_OK && readings->json_lines ? close_printer(readings, error) : status;
}

static gtally_status print_adapter(gtally_readings *readings, const gtally_watch *watch,
                                   gtally_error *error)
{
    const gtally_counter *counter;
    for (uint32_t i = 0; (counter = gtally_plan_counter(watch->plan, i)); i++)
        readings->cells[find_field(readings, counter->name)] =
            (gtally_cell){.value = watch->values[i]};
    return print_row(readings, error);
}

static gtally_status print_processes(gtally_readings *readings, const gtally_watch *watch,
                                     gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; i < watch->processes.rows.count && status == GTALLY_OK; i++) {
        const gtally_process_row *row = &watch->processes.rows.items[i];
        gtally_cell *cell = &readings->cells[FIRST_OWN_FIELD];
        *cell++ = (gtally_cell){.integer = row->id};
        *cell++ = (gtally_cell){.text = *row->command ? row->command : NULL};
        for (size_t j = 0; j < GTALLY_PROCESS_COUNTERS; j++)
            *cell++ = (gtally_cell){.value = row->values[j]};
        status = print_row(readings, error);
    }
    return status;
}

gtally_status gtally_readings_print(gtally_readings *readings, uint64_t elapsed_ns,
                                    gtally_error *error)
{
    if (!readings->cells && !make_fields(readings))
        return GTALLY_FAIL_MEMORY(error);
    char now[48];
    format_now(now, sizeof now);
    /* There may be no process, and so no row. */
    gtally_status status = readings->json_lines ? GTALLY_OK : open_printer(readings, error);
    for (size_t i = 0; i < readings->watch_count && status == GTALLY_OK; i++) {
        start_row(readings, &readings->watches[i], now, elapsed_ns);
        status = (readings->by_process ? print_processes
                                       : print_adapter)(readings, &readings->watches[i], error);
    }
    if (status == GTALLY_OK && readings->format == GTALLY_FORMAT_TABLE)
        status = close_printer(readings, error);
    fflush(readings->out); /* a failure shows at the next row, or at the end */
    return status;
}

gtally_status gtally_readings_finish(gtally_readings *readings, gtally_error *error)
{
    gtally_status status = GTALLY_OK;
    /* With no period yet, the document is still to be a valid one. */
    if (!readings->cells && readings->format != GTALLY_FORMAT_TABLE && !readings->json_lines)
        status = make_fields(readings) ? open_printer(readings, error) : GTALLY_FAIL_MEMORY(error);
    if (status == GTALLY_OK)
        status = close_printer(readings, error);
    free(readings->fields.items);
    free(readings->cells);
    return status;
}
