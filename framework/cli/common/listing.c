#include "cli/common/listing.h"

#include "cli/common/messages.h"
#include "util/error.h"

gtally_format gtally_output_format(const gtally_output *output)
{
    gtally_format format = GTALLY_FORMAT_TABLE;
    gtally_parse_format(output->format, &format, NULL);
    return format;
}

static bool is_sound(const gtally_listing *listing)
{
    return listing->exit_status == GTALLY_EXIT_OK && listing->status == GTALLY_OK;
}

void gtally_listing_begin(gtally_listing *listing, gtally_output *output,
                          gtally_printer_params params)
{
    *listing = (gtally_listing){0};
    if (output->file)
        fputc('\n', output->file);
    else
        listing->exit_status = gtally_output_open(output);
    params.out = output->file;
    params.format = gtally_output_format(output);
    listing->params = params;
    if (is_sound(listing))
        listing->status = gtally_printer_open(&listing->params, &listing->printer, &listing->error);
}

void gtally_listing_row(gtally_listing *listing, const gtally_cell *cells)
{
    if (is_sound(listing))
        listing->status = gtally_printer_row(listing->printer, cells, &listing->error);
}

int gtally_listing_end(gtally_listing *listing)
{
    if (is_sound(listing))
        listing->status = gtally_printer_finish(listing->printer, listing->extra, &listing->error);
    gtally_printer_destroy(listing->printer);
    json_decref(listing->extra);
    return listing->exit_status ? listing->exit_status
                                : gtally_exit_for(listing->status, &listing->error);
}

void gtally_listing_join(gtally_listing *listing, char **text, const char *item)
{
    const size_t length = *text ? strlen(*text) : 0;
    char *longer = realloc(*text, length + strlen(item) + sizeof ", ");
    if (!longer) {
        listing->status = GTALLY_FAIL_MEMORY(&listing->error);
        return;
    }
    sprintf(longer + length, "%s%s", length ? ", " : "", item);
    *text = longer;
}

int gtally_output_document(gtally_output *output, json_t *document)
{
    if (!document)
        return gtally_complain(GTALLY_ERROR_MEMORY, GTALLY_EXIT_USAGE, "out of memory");
    gtally_error error;
    int exit_status = gtally_output_open(output);
    if (exit_status == GTALLY_EXIT_OK)
        exit_status = gtally_exit_for(gtally_print_json(output->file, document, &error), &error);
    json_decref(document);
    return exit_status;
}
