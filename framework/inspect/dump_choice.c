/* Which resource the user means. */
#include "inspect/dump.h"
#include "util/error.h"
#include "util/names.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_LISTED = 24 };

static bool is_slot(const gtally_resource_use *use, const gtally_resource_use *slot)
{
    if (!gtally_is_descriptor(slot->role))
        return use->role == slot->role && use->index == slot->index;
    return gtally_is_descriptor(use->role) && use->set == slot->set &&
           use->binding == slot->binding && use->index == slot->index;
}

/* A load that keeps what its attachments hold only reads them. */
static bool is_target(const gtally_resource_use *use)
{
    return (use->access & GTALLY_WRITES) || use->role == GTALLY_ROLE_COLOR ||
           use->role == GTALLY_ROLE_DEPTH;
}

static gtally_status find_use(const gtally_event_resources *event, const gtally_resource_use *slot,
                              gtally_resource_use *found, gtally_error *error)
{
    for (uint32_t i = 0; i < event->use_count; i++) {
        if (slot ? is_slot(&event->uses[i], slot) : is_target(&event->uses[i])) {
            *found = event->uses[i];
            return GTALLY_OK;
        }
    }
    gtally_error_format(
        error, "event %" PRIu64 " (%s) %s%s; it has %s", event->event, event->command,
        slot ? "has nothing at "
             : "writes nothing that is known, so name a --binding or a --resource",
        slot ? gtally_slot_name_of(slot).text : "", event->use_count ? "" : "no bindings");
    for (uint32_t i = 0; i < event->use_count && i < MOST_LISTED; i++)
        gtally_error_format(error, "%s%s%s", error->message, i ? ", " : "",
                            gtally_slot_name_of(&event->uses[i]).text);
    return GTALLY_FAIL(error, GTALLY_ERROR_INPUT, "%s%s", error->message,
                       event->use_count > MOST_LISTED ? " and more" : "");
}

static bool is_used(const gtally_event_resources *event, const gtally_resource_info *resource)
{
    for (uint32_t i = 0; i < event->use_count; i++) {
        if (event->uses[i].resource == resource && event->uses[i].access)
            return true;
    }
    return false;
}

/* The better a resource fits the text, the higher; 0 if it does not. */
static int fit_of(const gtally_logged_resource *resource, const gtally_logged_event *event,
                  const char *text)
{
    enum { NOT_THERE = 1, NUMBERED, NAMED, NAMED_AND_USED };
    char number[16];
    snprintf(number, sizeof number, "%u", resource->facts.number);
    const bool is_named = resource->facts.name && strcmp(resource->facts.name, text) == 0;
    if (!is_named && strcmp(number, text) != 0)
        return 0;
    if (resource->made > event->moment || resource->destroyed < event->moment ||
        resource->device != event->queue->device)
        return NOT_THERE;
    return !is_named ? NUMBERED : is_used(&event->facts, &resource->facts) ? NAMED_AND_USED : NAMED;
}

static gtally_status find_resource(const gtally_logged_process *process,
                                   const gtally_logged_event *event, const char *text,
                                   const gtally_resource_info **found, gtally_error *error)
{
    gtally_suggestion suggestion = {.wanted = text};
    const gtally_resource_info *rival = NULL;
    int best = 0;
    for (size_t i = 0; i < process->resources.count; i++) {
        const gtally_logged_resource *resource = process->resources.items[i];
        const int fit = fit_of(resource, event, text);
        if (resource->facts.name)
            gtally_suggestion_offer(&suggestion, resource->facts.name);
        if (fit && fit >= best) {
            rival = fit == best ? *found : NULL;
            *found = &resource->facts;
            best = fit;
        }
    }
    if (best == 0)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "no buffer or image up to event %" PRIu64
                           " has the name or number '%s'%s; "
                           "'gputally resources' lists them",
                           event->facts.event, text, suggestion.text);
    if (best == 1)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "'%s' does not exist at event %" PRIu64 ": it is made later, destroyed "
                           "earlier, or on another device",
                           text, event->facts.event);
    if (rival)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "several resources are named '%s', among them %u and %u: give a number",
                           text, rival->number, (*found)->number);
    return GTALLY_OK;
}

gtally_status gtally_dump_find(const gtally_event_log *log, const gtally_logged_event *event,
                               const gtally_dump_choice *choice, gtally_resource_use *found,
                               gtally_error *error)
{
    if (!choice->resource)
        return find_use(&event->facts, choice->slot, found, error);
    const gtally_resource_info *resource = NULL;
    const gtally_status status = find_resource(&log->processes.items[event->queue->process], event,
                                               choice->resource, &resource, error);
    if (status == GTALLY_OK && resource)
        *found = (gtally_resource_use){.resource = resource,
                                       .view = {.bytes = resource->bytes,
                                                .format = resource->format,
                                                .mips = resource->mips,
                                                .layers = resource->layers}};
    return status;
}
