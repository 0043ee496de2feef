#include "inspect/dump.h"
#include "cli/commands.h"
#include "cli/common/arguments.h"
#include "cli/common/files.h"
#include "cli/common/inspecting.h"
#include "cli/common/listing.h"
#include "cli/common/messages.h"
#include "cli/common/remote.h"
#include "cli/common/vulkan_only.h"
#include "inspect/picture.h"

#include <errno.h>
#include <inttypes.h>
#include <strings.h>

#define RAW_SUFFIX ".raw"

enum {
    KEY_BINDING = GTALLY_FIRST_LONG_KEY,
    KEY_RESOURCE,
    KEY_BEFORE,
    KEY_MIP,
    KEY_LAYER,
    KEY_ASPECT,
    KEY_DESCRIBE
};

typedef struct dump_options {
    gtally_inspecting inspecting;
    gtally_output output;
    gtally_dump_choice choice;
    gtally_resource_use slot;
    bool describes;
} dump_options;

static VkImageAspectFlags parse_aspect(const struct argp_state *state, const char *text)
{
    for (VkImageAspectFlags aspect = 1; aspect <= VK_IMAGE_ASPECT_PLANE_2_BIT; aspect <<= 1) {
        if (gtally_aspect_name(aspect) && strcasecmp(gtally_aspect_name(aspect), text) == 0)
            return aspect;
    }
    gtally_refuse_usage(
        state, "--aspect: '%s' is none of color, depth, stencil, plane0, plane1 and plane2", text);
}

static void check_options(const struct argp_state *state, dump_options *options)
{
    const gtally_event_range *events = &options->inspecting.events;
    const char *path = options->output.path, *suffix = path ? strrchr(path, '.') : NULL;
    if (!options->inspecting.has_events || events->first != events->last)
        gtally_refuse_usage(state, "name one event: --event N; 'gputally resources' lists them");
    if (options->choice.slot && options->choice.resource)
        gtally_refuse_usage(state, "give --binding or --resource, not both");
    if (!path)
        gtally_refuse_usage(state, "name the file to write, since the program has stdout: -o FILE");
    const char *format = options->output.format;
    options->choice.event = events->first;
    options->choice.only_first = strcmp(format, "auto") == 0
                                     ? suffix && strcasecmp(suffix, ".png") == 0
                                     : strcmp(format, "png") == 0;
    if (options->choice.only_first && !options->describes)
        gtally_remote_may_write_instead(RAW_SUFFIX);
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    dump_options *options = state->input;
    gtally_dump_choice *choice = &options->choice;
    gtally_error error;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->inspecting;
        state->child_inputs[1] = &options->output;
        return 0;
    case KEY_BINDING:
        gtally_require_option(state, "--binding", gtally_parse_slot(value, &options->slot, &error),
                              &error);
        choice->slot = &options->slot;
        return 0;
    case KEY_RESOURCE:
        choice->resource = value;
        return 0;
    case KEY_BEFORE:
        choice->is_before = true;
        return 0;
    case KEY_MIP:
        choice->mip = gtally_require_count(state, "--mip", value, 0, INT32_MAX);
        return 0;
    case KEY_LAYER:
        choice->layer = gtally_require_count(state, "--layer", value, 0, INT32_MAX);
        return 0;
    case KEY_ASPECT:
        choice->aspect = parse_aspect(state, value);
        return 0;
    case KEY_DESCRIBE:
        options->describes = true;
        return 0;
    case ARGP_KEY_END:
        check_options(state, options);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"binding", KEY_BINDING, "SLOT", 0,
             "The view that the event has there: SET.BINDING[.ELEMENT], color0, depth, vertex0, "
             "index, source, ...",
             0},
            {"resource", KEY_RESOURCE, "NAME", 0,
             "All of the buffer or image with this name or number", 0},
            {"before", KEY_BEFORE, NULL, 0, "As it was before the event, not after", 0},
            {"mip", KEY_MIP, "N", 0, "Only this mip of the image", 0},
            {"layer", KEY_LAYER, "N", 0, "Only this layer of the image", 0},
            {"aspect", KEY_ASPECT, "NAME", 0, "Only its depth, stencil, plane0, plane1 or plane2",
             0},
            {"describe", KEY_DESCRIBE, NULL, 0,
             "Start the file with a line of JSON that describes the rest", 0},
            {0},
        },
    .parser = parse_option,
    .doc =
        "Write the bytes of a buffer or an image as they are at an event.\v" GTALLY_VULKAN_ONLY_DOC
        "With neither "
        "--binding nor --resource, "
        "it is the first thing that the event writes. A FILE that ends in .png gets a picture "
        "of the first mip "
        "and layer; any other gets tightly packed bytes, by aspect, then mip, then layer. The "
        "workload runs twice.",
    .children = (const struct argp_child[]){{.argp = &gtally_inspecting_argp},
                                            {.argp = &gtally_output_argp},
                                            {0}},
};

static json_t *describe_part(const gtally_dumped_part *part)
{
    const gtally_surface *surface = &part->surface;
    if (!surface->format)
        return json_pack("{sI sI}", "bytes", (json_int_t)surface->bytes, "view_offset",
                         (json_int_t)part->source_offset);
    return json_pack("{sI si si si ss si si si si}", "bytes", (json_int_t)surface->bytes, "aspect",
                     part->aspect, "mip", part->mip, "layer", part->layer, "format",
                     surface->format->name, "format_id", surface->format->format, "width",
                     surface->size.width, "height", surface->size.height, "depth",
                     surface->size.depth);
}

static bool write_description(const gtally_dumped *dumped, bool as_png, FILE *file)
{
    const gtally_resource_info *resource = dumped->resource;
    json_t *parts = json_array();
    for (size_t i = 0; i < dumped->parts.count; i++)
        parts = gtally_json_append(parts, describe_part(&dumped->parts.items[i]));
    json_t *line = json_pack(
        "{ss si so ss sI ss? si si si si si si si so}", "encoding", as_png ? "png" : "raw",
        "resource", resource->number, "name", gtally_json_optional(resource->name), "type",
        resource->is_image ? "image" : "buffer", "bytes", (json_int_t)resource->bytes, "format",
        resource->format_name, "format_id", resource->format, "width", resource->width, "height",
        resource->height, "depth", resource->depth, "mips", resource->mips, "layers",
        resource->layers, "samples", resource->samples, "parts", parts);
    const bool is_written =
        line && json_dumpf(line, file, JSON_COMPACT) == 0 && fputc('\n', file) != EOF;
    json_decref(line);
    return is_written;
}

static int write_file(const gtally_dumped *dumped, bool as_png, dump_options *options)
{
    gtally_output *output = &options->output;
    const gtally_dumped_part *parts = dumped->parts.items;
    int exit_status = gtally_output_open(output);
    if (exit_status != GTALLY_EXIT_OK)
        return exit_status;
    bool is_written = !options->describes || write_description(dumped, as_png, output->file);
    for (size_t i = 0; is_written && i < dumped->parts.count; i++)
        is_written = as_png ? gtally_picture_write(&parts[i].surface, parts[i].data, output->file)
                            : fwrite(parts[i].data, parts[i].surface.bytes, 1, output->file) == 1;
    if (!is_written)
        exit_status = gtally_refuse_output(output->path, errno);
    return gtally_output_close(output, exit_status);
}

static void tell_result(const gtally_dumped *dumped, const dump_options *options)
{
    const gtally_resource_info *resource = dumped->resource;
    const gtally_surface *first = &dumped->parts.items->surface;
    char shape[160];
    int length = first->format ? snprintf(shape, sizeof shape, "%s, %ux%ux%u", first->format->name,
                                          first->size.width, first->size.height, first->size.depth)
                               : snprintf(shape, sizeof shape, "%" PRIu64 " bytes", first->bytes);
    if (dumped->parts.count > 1)
        snprintf(shape + length, sizeof shape - (size_t)length,
                 ", and %zu more mips, layers or aspects", dumped->parts.count - 1);
    gtally_say("wrote %s: %s %u%s%s%s %s event %" PRIu64 " (%s%s)",
               gtally_output_name(options->output.path), resource->is_image ? "image" : "buffer",
               resource->number, resource->name ? " '" : "", resource->name ? resource->name : "",
               resource->name ? "'" : "", options->choice.is_before ? "before" : "after",
               options->choice.event, shape, resource->samples > 1 ? ", its samples resolved" : "");
}

/* Bytes that make no picture are still kept, but not under a picture's name. */
static int save(const gtally_dumped *dumped, dump_options *options)
{
    const gtally_format_info *format = dumped->parts.items->surface.format;
    const bool as_png = options->choice.only_first && format && gtally_picture_suits(format);
    const bool is_refused = options->choice.only_first && !as_png && !options->describes;
    char raw_path[PATH_MAX];
    snprintf(raw_path, sizeof raw_path, "%s" RAW_SUFFIX, options->output.path);
    if (is_refused)
        options->output.path = raw_path;
    int exit_status = write_file(dumped, as_png, options);
    if (exit_status == GTALLY_EXIT_OK && is_refused)
        exit_status = gtally_refuse("%s cannot be made a PNG; its raw bytes are in %s",
                                    format ? format->name : "a buffer", raw_path);
    else if (exit_status == GTALLY_EXIT_OK && !options->inspecting.quiet)
        tell_result(dumped, options);
    options->output.path = NULL;
    return exit_status;
}

int gtally_command_dump(int argc, char **argv)
{
    dump_options options = {
        .output = {.formats = (const char *const[]){"auto", "raw", "png", NULL}},
        .choice = {.mip = GTALLY_EVERY, .layer = GTALLY_EVERY}};
    gtally_inspecting *inspecting = &options.inspecting;
    gtally_parse_arguments(&parser, argc, argv, &options);

    gtally_dumped dumped = {0};
    int exit_status = gtally_prepare_binary_output(&options.output.path);
    if (exit_status != GTALLY_EXIT_OK)
        return exit_status;
    exit_status = gtally_inspecting_begin(inspecting, options.output.path);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = gtally_inspecting_exit(
            inspecting, gtally_dump_take(&inspecting->inspection, &options.choice, &dumped));
    if (exit_status == GTALLY_EXIT_OK && dumped.mapping)
        exit_status = save(&dumped, &options);
    gtally_inspecting_finish(inspecting);
    gtally_dumped_release(&dumped);
    return exit_status;
}
