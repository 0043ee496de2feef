#include "cli/commands.h"
#include "cli/common/arguments.h"
#include "cli/common/inspecting.h"
#include "cli/common/listing.h"
#include "cli/common/messages.h"
#include "cli/common/vulkan_only.h"
#include "inspect/event_log.h"

#include <inttypes.h>

enum { KEY_UNUSED = GTALLY_FIRST_LONG_KEY };

typedef struct resources_options {
    gtally_inspecting inspecting;
    gtally_output output;
    bool shows_unused;
} resources_options;

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    resources_options *options = state->input;
    (void)value;
    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = &options->inspecting;
        state->child_inputs[1] = &options->output;
    }
    options->shows_unused |= key == KEY_UNUSED;
    return key == ARGP_KEY_INIT || key == KEY_UNUSED ? 0 : ARGP_ERR_UNKNOWN;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"unused", KEY_UNUSED, NULL, 0, "Also list what is bound and no shader uses", 0}, {0}},
    .parser = parse_option,
    .doc = "List the buffers and images that each event reads and writes.\v" GTALLY_VULKAN_ONLY_DOC
           "--event takes a range "
           "too: 5-9 or 5-. "
           "'gputally dump' takes a row's binding, resource or name.",
    .children = (const struct argp_child[]){{.argp = &gtally_inspecting_argp},
                                            {.argp = &gtally_output_argp},
                                            {0}},
};

#define DETAIL GTALLY_FIELD_NOT_IN_TABLE
#define FIELDS(X) \
    X(event, INTEGER, GTALLY_FIELD_KEY) \
    X(kind, TEXT, 0) \
    X(command, TEXT, DETAIL) \
    X(label, TEXT, 0) \
    X(binding, TEXT, GTALLY_FIELD_KEY) \
    X(role, TEXT, DETAIL) \
    X(access, TEXT, 0) \
    X(known_from, TEXT, 0) \
    X(resource, INTEGER, 0) \
    X(name, TEXT, 0) \
    X(type, TEXT, DETAIL) \
    X(format, TEXT, 0) \
    X(bytes, INTEGER, 0) \
    X(part, TEXT, GTALLY_FIELD_ONLY_IN_TABLE) \
    X(format_id, INTEGER, DETAIL) \
    X(width, INTEGER, DETAIL) \
    X(height, INTEGER, DETAIL) \
    X(depth, INTEGER, DETAIL) \
    X(mips, INTEGER, DETAIL) \
    X(layers, INTEGER, DETAIL) \
    X(samples, INTEGER, DETAIL) \
    X(view_offset, INTEGER, DETAIL) \
    X(view_bytes, INTEGER, DETAIL) \
    X(view_format_id, INTEGER, DETAIL) \
    X(view_aspects, INTEGER, DETAIL) \
    X(view_first_mip, INTEGER, DETAIL) \
    X(view_mips, INTEGER, DETAIL) \
    X(view_first_layer, INTEGER, DETAIL) \
    X(view_layers, INTEGER, DETAIL) \
    X(stages, INTEGER, DETAIL) \
    X(set, INTEGER, DETAIL) \
    X(set_binding, INTEGER, DETAIL) \
    X(index, INTEGER, DETAIL) \
    X(unlisted, TEXT, DETAIL)

#define AS_FIELD(name, type, flags) {#name, GTALLY_FIELD_##type, flags, NULL},
#define AS_PLACE(name, ...) AT_##name,
static const gtally_field fields[] = {FIELDS(AS_FIELD)};
enum { FIELDS(AS_PLACE) FIELD_COUNT };

#define TEXT(field, words) \
    cells[AT_##field] = (gtally_cell) \
    { \
        .text = (words) \
    }
#define NUMBER(field, number) \
    cells[AT_##field] = (gtally_cell) \
    { \
        .integer = (int64_t)(number) \
    }

/* In the order of their bits. */
static const struct {
    const char *name;
    const char *warning;
} gaps[] = {
    {"addresses", "reach memory by device address, which is not listed"},
    {"descriptors",
     "take descriptors from a heap or a descriptor buffer where the host cannot follow them"},
    {"elements", "have descriptor arrays of which only the first 256 elements are listed"},
};

typedef struct part_text {
    char text[128];
} part_text;

static part_text describe_part(const gtally_resource_info *resource, const gtally_view *view)
{
    part_text part = {""};
    FILE *text = fmemopen(part.text, sizeof part.text, "w");
    if (!text)
        return part;
    if (resource->is_image)
        fprintf(text, "%ux%u", resource->width, resource->height);
    else if (view->bytes != resource->bytes)
        fprintf(text, "%" PRIu64 " from %" PRIu64, view->bytes, view->offset);
    if (resource->depth > 1)
        fprintf(text, "x%u", resource->depth);
    if (resource->samples > 1)
        fprintf(text, ", %u samples", resource->samples);
    if (resource->mips > 1)
        fprintf(text, view->mips > 1 ? ", mips %u-%u" : ", mip %u", view->first_mip,
                view->first_mip + view->mips - 1);
    if (resource->layers > 1)
        fprintf(text, view->layers > 1 ? ", layers %u-%u" : ", layer %u", view->first_layer,
                view->first_layer + view->layers - 1);
    fclose(text);
    return part;
}

static void fill_shape(gtally_cell *cells, const gtally_resource_info *resource,
                       const gtally_view *view)
{
    NUMBER(view_format_id, view->format);
    if (!resource->is_image) {
        NUMBER(view_offset, view->offset);
        NUMBER(view_bytes, view->bytes);
        return;
    }
    TEXT(format, resource->format_name);
    NUMBER(format_id, resource->format);
    NUMBER(width, resource->width);
    NUMBER(height, resource->height);
    NUMBER(depth, resource->depth);
    NUMBER(mips, resource->mips);
    NUMBER(layers, resource->layers);
    NUMBER(samples, resource->samples);
    NUMBER(view_aspects, view->aspects);
    NUMBER(view_first_mip, view->first_mip);
    NUMBER(view_mips, view->mips);
    NUMBER(view_first_layer, view->first_layer);
    NUMBER(view_layers, view->layers);
}

static void start_row(gtally_cell *cells, const gtally_event_resources *event, const char *unlisted)
{
    for (int i = 0; i < FIELD_COUNT; i++)
        cells[i] = (gtally_cell){.absent = true};
    NUMBER(event, event->event);
    TEXT(kind, event->kind);
    TEXT(command, event->command);
    TEXT(label, event->label);
    TEXT(unlisted, unlisted);
}

static void print_use(gtally_listing *listing, gtally_cell *cells, const gtally_resource_use *use)
{
    static const char *const accesses[] = {"none", "read", "write", "read+write"};
    const gtally_resource_info *resource = use->resource;
    const gtally_slot_name slot = gtally_slot_name_of(use);
    const part_text part = describe_part(resource, &use->view);
    TEXT(binding, slot.text);
    TEXT(role, gtally_role_name(use->role));
    TEXT(access, accesses[use->access]);
    TEXT(known_from, gtally_evidence_name(use->evidence));
    NUMBER(resource, resource->number);
    TEXT(name, resource->name);
    TEXT(type, resource->is_image ? "image" : "buffer");
    TEXT(part, part.text);
    if (resource->bytes)
        NUMBER(bytes, resource->bytes);
    fill_shape(cells, resource, &use->view);
    if (gtally_is_descriptor(use->role)) {
        NUMBER(stages, use->stages);
        NUMBER(set, use->set);
        NUMBER(set_binding, use->binding);
    }
    NUMBER(index, use->index);
    gtally_listing_row(listing, cells);
}

/* An event with nothing to list still has a row. */
static void print_event(gtally_listing *listing, const gtally_event_resources *event,
                        bool shows_unused)
{
    gtally_cell cells[FIELD_COUNT];
    char *unlisted = NULL;
    for (size_t i = 0; i < GTALLY_COUNT_OF(gaps); i++) {
        if (event->unlisted >> i & 1)
            gtally_listing_join(listing, &unlisted, gaps[i].name);
    }
    bool any = false;
    for (uint32_t i = 0; i < event->use_count; i++) {
        if (!event->uses[i].access && !shows_unused)
            continue;
        start_row(cells, event, unlisted);
        print_use(listing, cells, &event->uses[i]);
        any = true;
    }
    start_row(cells, event, unlisted);
    if (!any)
        gtally_listing_row(listing, cells);
    free(unlisted);
}

static void warn_of_gaps(const gtally_event_log *log)
{
    for (size_t gap = 0; gap < GTALLY_COUNT_OF(gaps); gap++) {
        uint64_t count = 0, first = 0;
        for (size_t i = 0; i < log->events.count; i++) {
            const gtally_event_resources *event = &log->events.items[i].facts;
            if ((event->unlisted >> gap & 1) && !count++)
                first = event->event;
        }
        if (count)
            gtally_say("warning: events that %s: %" PRIu64 ", from event %" PRIu64 " on",
                       gaps[gap].warning, count, first);
    }
}

static int print_log(const gtally_event_log *log, resources_options *options)
{
    gtally_listing listing;
    gtally_listing_begin(&listing, &options->output, GTALLY_LIST_OF(NULL, fields));
    for (size_t i = 0; i < log->events.count; i++)
        print_event(&listing, &log->events.items[i].facts, options->shows_unused);
    const int exit_status = gtally_output_close(&options->output, gtally_listing_end(&listing));
    warn_of_gaps(log);
    return exit_status;
}

static gtally_status find_uses(gtally_inspection *inspection, gtally_event_range events,
                               gtally_event_log *log)
{
    gtally_request request;
    gtally_request_init(&request, events);
    gtally_status status = gtally_inspection_run(inspection, "resources", &request);
    if (status == GTALLY_OK)
        status = gtally_inspection_require(inspection, events.first);
    if (status == GTALLY_OK)
        gtally_inspection_heed_gaps(inspection, "lists");
    return status == GTALLY_OK ? gtally_event_log_read(inspection, events, log) : status;
}

int gtally_command_resources(int argc, char **argv)
{
    resources_options options = {0};
    gtally_inspecting *inspecting = &options.inspecting;
    gtally_parse_arguments(&parser, argc, argv, &options);

    gtally_event_log log = {0};
    gtally_status status = GTALLY_ERROR_STATE;
    int exit_status = gtally_inspecting_begin(inspecting, options.output.path);
    if (exit_status == GTALLY_EXIT_OK) {
        status = find_uses(&inspecting->inspection, inspecting->events, &log);
        exit_status = gtally_inspecting_exit(inspecting, status);
    }
    gtally_inspecting_finish(inspecting);
    const int printing = status == GTALLY_OK ? print_log(&log, &options) : GTALLY_EXIT_OK;
    gtally_event_log_release(&log);
    return exit_status ? exit_status : printing;
}
