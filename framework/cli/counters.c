#include "cli/commands.h"
#include "cli/common/arguments.h"
#include "cli/common/host.h"
#include "cli/common/listing.h"
#include "cli/common/messages.h"
#include "core/catalog/advice.h"

#include <fnmatch.h>

enum { KEY_RAW = GTALLY_FIRST_LONG_KEY, KEY_SETS };

typedef struct counters_options {
    gtally_adapter_choice choice;
    gtally_selection selection;
    gtally_output output;
    const char *pattern;
    bool raw;
    bool sets;
} counters_options;

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    counters_options *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->choice;
        state->child_inputs[1] = &options->selection;
        state->child_inputs[2] = &options->output;
        return 0;
    case KEY_RAW:
        options->raw = true;
        return 0;
    case KEY_SETS:
        options->sets = true;
        return 0;
    case ARGP_KEY_ARG:
        if (options->pattern)
            gtally_refuse_usage(state, "give one pattern, in quotes so that the shell leaves it");
        options->pattern = value;
        return 0;
    case ARGP_KEY_END:
        if (options->raw && options->sets)
            gtally_refuse_usage(state, "give --raw or --sets, not both");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"raw", KEY_RAW, NULL, 0, "List the hardware's blocks and their events", 0},
            {"sets", KEY_SETS, NULL, 0, "List the sets that -s takes", 0},
            {0},
        },
    .parser = parse_option,
    .args_doc = "[PATTERN]",
    .doc = "List the counters of an adapter or target.\vPATTERN is a name, a part of one, or a "
           "shell pattern such as 'dram.*'. Letter case is ignored.",
    .children = (const struct argp_child[]){{.argp = &gtally_api_choice_argp},
                                            {.argp = &gtally_files_argp},
                                            {.argp = &gtally_output_argp},
                                            {0}},
};

static bool matches(const char *pattern, const char *name)
{
    return !pattern || fnmatch(pattern, name, FNM_CASEFOLD) == 0 || strcasestr(name, pattern);
}

static int refuse_pattern(const char *what, const char *pattern)
{
    return gtally_refuse("no %s matches '%s'", what, pattern);
}

static const gtally_field counter_fields[] = {
    {.name = "name", .flags = GTALLY_FIELD_KEY},
    {.name = "group"},
    {.name = "unit"},
    {.name = "description", .flags = GTALLY_FIELD_NOT_IN_TABLE},
    {.name = "formula", .flags = GTALLY_FIELD_NOT_IN_TABLE},
    {.name = "origin", .flags = GTALLY_FIELD_NOT_IN_TABLE},
    {.name = "repeatable", .type = GTALLY_FIELD_BOOLEAN, .flags = GTALLY_FIELD_NOT_IN_TABLE},
    {.name = "available", .type = GTALLY_FIELD_BOOLEAN, .flags = GTALLY_FIELD_NOT_IN_TABLE},
    {.name = "problem", .flags = GTALLY_FIELD_NOT_IN_TABLE},
    {.name = "description", .flags = GTALLY_FIELD_ONLY_IN_TABLE | GTALLY_FIELD_WRAP},
};

static void list_counter(gtally_listing *listing, const gtally_counter *counter)
{
    const char *problem = counter->problem;
    if (counter->unavailable && !problem)
        problem = gtally_missing_text(counter->unavailable);
    char summary[4096];
    snprintf(summary, sizeof summary, "%s%s%s%s", counter->description ? counter->description : "",
             problem ? " [unavailable: " : "", problem ? problem : "", problem ? "]" : "");
    const gtally_cell cells[] = {
        {.text = counter->name},
        {.text = counter->group},
        {.text = counter->unit},
        {.text = counter->description},
        {.text = counter->formula},
        {.text = counter->origin},
        {.integer = counter->repeatable != 0},
        {.integer = !counter->unavailable},
        {.text = problem},
        {.text = summary},
    };
    gtally_listing_row(listing, cells);
}

/* From `*index` on, and moves it past the result. NULL when there are no more. */
static const gtally_counter *next_counter(gtally_catalog *catalog, const char *pattern,
                                          uint32_t *index)
{
    const gtally_counter *counter;
    while ((counter = gtally_catalog_counter(catalog, (*index)++)) &&
           !matches(pattern, counter->name))
        continue;
    return counter;
}

static int print_counters(gtally_catalog *catalog, const char *pattern, gtally_output *output)
{
    gtally_error error;
    const bool is_name = pattern && !strpbrk(pattern, "*?[");
    const gtally_counter *counter = NULL;
    const bool exact =
        is_name && gtally_catalog_find(catalog, pattern, &counter, &error) == GTALLY_OK;
    uint32_t index = 0;
    if (!exact)
        counter = next_counter(catalog, pattern, &index);
    const char *advice = !counter && pattern ? gtally_catalog_advice_on(catalog, pattern) : NULL;
    if (advice)
        return gtally_refuse("no counter matches '%s': %s", pattern, advice);
    if (!counter && pattern)
        return is_name ? gtally_refuse("%s", error.message) : refuse_pattern("counter", pattern);

    gtally_listing listing;
    gtally_listing_begin(&listing, output, GTALLY_LIST_OF("counters", counter_fields));
    for (; counter; counter = exact ? NULL : next_counter(catalog, pattern, &index))
        list_counter(&listing, counter);
    return gtally_listing_end(&listing);
}

static const gtally_field raw_fields[] = {
    {.name = "name", .flags = GTALLY_FIELD_KEY},
    {.name = "plugin", .flags = GTALLY_FIELD_NOT_IN_TABLE},
    {.name = "block", .flags = GTALLY_FIELD_NOT_IN_TABLE},
    {.name = "block_number", .type = GTALLY_FIELD_INTEGER, .flags = GTALLY_FIELD_NOT_IN_TABLE},
    {.name = "instances", .type = GTALLY_FIELD_INTEGER},
    {.name = "slots", .type = GTALLY_FIELD_INTEGER},
    {.name = "event", .type = GTALLY_FIELD_INTEGER},
    {.name = "event_name", .flags = GTALLY_FIELD_NOT_IN_TABLE},
    {.name = "unit"},
    {.name = "description", .flags = GTALLY_FIELD_WRAP},
};

/* With a NULL `listing` it only counts the rows. A row with no event stands for the ids that can be
 * asked for by number alone. */
static size_t list_block(gtally_listing *listing, const char *pattern, const char *plugin,
                         const gtally_block_info *block, uint32_t block_number)
{
    char unlisted[64];
    snprintf(unlisted, sizeof unlisted, "Any event from 0 to %u, by its number.",
             block->event_id_limit - 1);
    const gtally_block_event by_number = {.description = unlisted};

    size_t rows = 0;
    for (uint32_t i = 0; i < block->event_count + (block->event_id_limit > 0); i++) {
        const gtally_block_event *event = i < block->event_count ? &block->events[i] : &by_number;
        char name[512];
        snprintf(name, sizeof name, "%s.%s", block->name, event->name ? event->name : "N");
        if (!matches(pattern, name))
            continue;
        const gtally_cell cells[] = {
            {.text = name},
            {.text = plugin},
            {.text = block->name},
            {.integer = block_number},
            {.integer = block->instance_count},
            {.integer = block->slots},
            {.integer = event->id, .absent = event == &by_number},
            {.text = event->name},
            {.text = event->unit ? event->unit : "count"},
            {.text = event->description},
        };
        if (listing)
            gtally_listing_row(listing, cells);
        rows++;
    }
    return rows;
}

static size_t list_blocks(gtally_listing *listing, const gtally_catalog *catalog,
                          const char *pattern)
{
    size_t rows = 0;
    const char *plugin;
    const gtally_block_info *block;
    for (uint32_t i = 0; (block = gtally_catalog_block(catalog, i, &plugin)); i++)
        rows += list_block(listing, pattern, plugin, block, i);
    return rows;
}

static int print_raw(const gtally_catalog *catalog, const char *pattern, gtally_output *output)
{
    if (pattern && !list_blocks(NULL, catalog, pattern))
        return refuse_pattern("BLOCK.EVENT", pattern);
    gtally_listing listing;
    gtally_listing_begin(&listing, output, GTALLY_LIST_OF("raw", raw_fields));
    list_blocks(&listing, catalog, pattern);
    return gtally_listing_end(&listing);
}

static const gtally_set_info *next_set(const gtally_definitions *definitions, const char *pattern,
                                       uint32_t *index)
{
    const gtally_set_info *set;
    while ((set = gtally_definitions_set(definitions, (*index)++)) && !matches(pattern, set->name))
        continue;
    return set;
}

static json_t *describe_set(const gtally_set_info *set)
{
    json_t *counters = json_array();
    for (uint32_t i = 0; i < set->counter_count; i++)
        counters = gtally_json_append(counters, gtally_json_text(set->counters[i]));
    return json_pack("{so so so}", "name", gtally_json_text(set->name), "description",
                     gtally_json_optional(set->description), "counters", counters);
}

static int print_sets(const gtally_definitions *definitions, const char *pattern,
                      gtally_output *output)
{
    static const gtally_field fields[] = {
        {.name = "name", .flags = GTALLY_FIELD_KEY},
        {.name = "description", .flags = GTALLY_FIELD_WRAP},
        {.name = "counters", .flags = GTALLY_FIELD_WRAP},
    };
    uint32_t index = 0;
    const gtally_set_info *set = next_set(definitions, pattern, &index);
    if (!set && pattern)
        return refuse_pattern("set", pattern);
    if (gtally_output_format(output) == GTALLY_FORMAT_JSON) {
        json_t *list = json_array();
        for (; set; set = next_set(definitions, pattern, &index))
            list = gtally_json_append(list, describe_set(set));
        return gtally_output_document(output, json_pack("{so}", "sets", list));
    }

    gtally_listing listing;
    gtally_listing_begin(&listing, output, GTALLY_LIST_OF("sets", fields));
    for (; set; set = next_set(definitions, pattern, &index)) {
        char *counters = NULL;
        for (uint32_t i = 0; i < set->counter_count; i++)
            gtally_listing_join(&listing, &counters, set->counters[i]);
        const gtally_cell cells[] = {
            {.text = set->name}, {.text = set->description}, {.text = counters}};
        gtally_listing_row(&listing, cells);
        free(counters);
    }
    return gtally_listing_end(&listing);
}

static int print_list(counters_options *options, gtally_open_catalog *opened)
{
    gtally_error error;
    const gtally_status status =
        options->sets ? gtally_selection_load(&options->selection, &opened->definitions, &error)
                      : gtally_catalog_open(&options->choice, &options->selection, opened, &error);
    if (status != GTALLY_OK)
        return gtally_exit_for(status, &error);
    if (options->sets)
        return print_sets(opened->definitions, options->pattern, &options->output);
    if (options->raw)
        return print_raw(opened->catalog, options->pattern, &options->output);
    return print_counters(opened->catalog, options->pattern, &options->output);
}

int gtally_command_counters(int argc, char **argv)
{
    counters_options options = {0};
    gtally_parse_arguments(&parser, argc, argv, &options);

    gtally_open_catalog opened = {0};
    int exit_status = gtally_selection_check_output(&options.selection, options.output.path);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = print_list(&options, &opened);
    gtally_catalog_close(&opened);
    gtally_selection_release(&options.selection);
    return gtally_output_close(&options.output, exit_status);
}
