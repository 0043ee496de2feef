#include "vulkan/layer_common/newer_commands.h"

#include "util/array.h"
#include "vulkan/layer_common/layer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each has a place, which its hook and the devices' `newer_commands` share. */
static _Atomic(char *) names[GTALLY_MOST_NEWER_COMMANDS];
static atomic_bool is_noted[GTALLY_MOST_NEWER_COMMANDS + 1];

static void note(size_t place, const char *verb, const char *name)
{
    if (!gtally_this_layer.note_newer_command || atomic_exchange(&is_noted[place], true))
        return;
    char text[400];
    snprintf(text, sizeof text,
             "the program %s %.200s, a Vulkan command newer than this gputally, so its work is "
             "missing or counted with the next event; upgrade gputally",
             verb, name);
    gtally_this_layer.note_newer_command(text);
}

static PFN_vkVoidFunction beneath(size_t place, const void *handle)
{
    gtally_device *device = gtally_device_of(handle);
    if (!device->newer_commands[place]) {
        device->newer_commands[place] = gtally_device_function(device, names[place]);
        note(place, "used", names[place]);
    }
    return device->newer_commands[place];
}

/* A hook cannot know its parameters. These cover each register that can hold one, and more of the
 * stack than any command has needed. Every calling convention of Linux has the caller remove them,
 * so what a command does not take is only copied. */
#define EIGHT(each, row) \
    each(row##0), each(row##1), each(row##2), each(row##3), each(row##4), each(row##5), \
        each(row##6), each(row##7)
#define ALL(word, real) \
    EIGHT(word, a), EIGHT(word, b), EIGHT(word, c), EIGHT(word, d), EIGHT(real, r)
#define WORD(name) uintptr_t name
#define REAL(name) double name
#define ARGUMENT(name) name

typedef uintptr_t (*any_command)(void *handle, ALL(WORD, REAL));

/* Places are written in octal, after a 0. */
#define PLACES_FROM(each, high) \
    each(high##0) each(high##1) each(high##2) each(high##3) each(high##4) each(high##5) \
        each(high##6) each(high##7)
#define PLACES(each) \
    PLACES_FROM(each, 00) \
    PLACES_FROM(each, 01) \
    PLACES_FROM(each, 02) \
    PLACES_FROM(each, 03) \
    PLACES_FROM(each, 04) PLACES_FROM(each, 05) PLACES_FROM(each, 06) PLACES_FROM(each, 07)
#define DEFINE_HOOK(place) \
    static uintptr_t hook_##place(void *handle, ALL(WORD, REAL)) \
    { \
        return ((any_command)beneath(place, handle))(handle, ALL(ARGUMENT, ARGUMENT)); \
    }
#define LIST_HOOK(place) hook_##place,

PLACES(DEFINE_HOOK)
static const any_command hooks[GTALLY_MOST_NEWER_COMMANDS] = {PLACES(LIST_HOOK)};

static int by_name(const void *name, const void *known)
{
    return strcmp(name, *(const char *const *)known);
}

static bool is_newer(const char *name)
{
    static const char *const known[] = {
#include "vulkan/registry/generated/known.def"
    };
    return (strncmp(name, "vkCmd", strlen("vkCmd")) == 0 ||
            strncmp(name, "vkQueue", strlen("vkQueue")) == 0) &&
           !strstr(name, "GPUTALLY") &&
           !bsearch(name, known, GTALLY_COUNT_OF(known), sizeof *known, by_name);
}

/* False if the place is another's. */
static bool claim(size_t place, const char *name)
{
    char *owner = names[place];
    if (!owner) {
        char *copy = strdup(name);
        if (copy && atomic_compare_exchange_strong(&names[place], &owner, copy))
            return true;
        free(copy);
    }
    return owner && strcmp(owner, name) == 0;
}

PFN_vkVoidFunction gtally_newer_command_hook(const char *name)
{
    if (!is_newer(name))
        return NULL;
    for (size_t place = 0; place < GTALLY_MOST_NEWER_COMMANDS; place++) {
        if (claim(place, name))
            return (PFN_vkVoidFunction)hooks[place];
    }
    note(GTALLY_MOST_NEWER_COMMANDS, "may have used", name);
    return NULL;
}
