#include "experiment/offers.h"

#include "core/context/binding.h"
#include "util/error.h"
#include "util/names.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define EXPERIMENT(...) \
    { \
        .struct_size = sizeof(gtally_experiment_info), __VA_ARGS__ \
    }

enum {
    USERS_CHANGES = GTALLY_CHANGE_SKIP | GTALLY_CHANGE_REPLACE_SHADER,
    KNOWN_CHANGES = GTALLY_CHANGE_REPLACE_SHADER * 2 - 1
};

/* clang-format off */
static const gtally_experiment_info built_in[] = {
    EXPERIMENT(.name = "viewport", .changes = GTALLY_CHANGE_VIEWPORT,
               .description = "Draw to a 1x1 viewport, which leaves the work before the pixels",
               .cause = "filling and blending pixels", .depth = 1),
    EXPERIMENT(.name = "constant-color", .changes = GTALLY_CHANGE_CONSTANT_COLOR,
               .description = "Have each fragment shader write a constant colour and no more",
               .cause = "fragment work", .depth = 2),
    EXPERIMENT(.name = "early-depth", .changes = GTALLY_CHANGE_EARLY_DEPTH,
               .description = "Test depth and stencil before each fragment shader",
               .cause = "shading hidden fragments", .depth = 3),
    EXPERIMENT(.name = "smallest-mip", .changes = GTALLY_CHANGE_SMALLEST_MIP,
               .description = "Sample only each texture's smallest level",
               .cause = "texture reads", .depth = 3),
    EXPERIMENT(.name = "skip", .changes = GTALLY_CHANGE_SKIP,
               .description = "Leave out the draws and dispatches that --skip chooses, or all"),
    EXPERIMENT(.name = "replace-shader", .changes = GTALLY_CHANGE_REPLACE_SHADER,
               .description = "Run the shader that --shader names in place of the program's"),
    EXPERIMENT(.name = "primitive-efficiency", .unit = "%",
               .description = "Primitives that leave clipping, of those that enter",
               .numerator = "clipping.primitives", .denominator = "clipping.invocations",
               .least = 50, .most = INFINITY,
               .advice = "Most of its primitives are out of view, so cull them before drawing"),
    EXPERIMENT(.name = "primitive-size", .unit = "ratio",
               .description = "Fragments shaded for each primitive that is left after clipping",
               .numerator = "fragment.invocations", .denominator = "clipping.primitives",
               .least = 4, .most = INFINITY,
               .advice = "Its primitives are tiny or hidden, so coarser geometry may do"),
    EXPERIMENT(.name = "overdraw", .unit = "ratio",
               .description = "Fragments shaded for each pixel of the passes' render areas",
               .numerator = "fragment.invocations", .denominator = GTALLY_PASS_PIXELS,
               .least = 0, .most = 3,
               .advice = "It shades each pixel many times"),
};
/* clang-format on */

static bool is_named(const gtally_offer *offer, const char *name, size_t length)
{
    return strlen(offer->info->name) == length && strncasecmp(offer->info->name, name, length) == 0;
}

static bool has(const gtally_offers *offers, const char *name, size_t length)
{
    for (size_t i = 0; i < offers->count; i++) {
        if (is_named(&offers->items[i], name, length))
            return true;
    }
    return false;
}

static bool add(gtally_offers *offers, gtally_offer offer)
{
    return has(offers, offer.info->name, strlen(offer.info->name)) || GTALLY_APPEND(offers, offer);
}

static bool is_sound(const gtally_experiment_info *info)
{
    return info->struct_size >= sizeof *info && info->name && info->description &&
           !(info->changes & ~KNOWN_CHANGES) &&
           (info->numerator ? info->denominator != NULL : info->changes || info->environment);
}

gtally_status gtally_offers_add(gtally_offers *offers, gtally_adapter *adapter, gtally_error *error)
{
    bool added = true;
    for (size_t i = 0; i < GTALLY_COUNT_OF(built_in); i++) {
        /* Clipping may split a primitive, so that more leave it than entered. */
        const bool is_share = built_in[i].unit && strcmp(built_in[i].unit, "%") == 0;
        added &= add(offers, (gtally_offer){&built_in[i], "built in", is_share ? 100 : INFINITY});
    }
    const gtally_binding *binding;
    for (uint32_t b = 0; (binding = gtally_adapter_binding(adapter, b)); b++) {
        const gtally_ext_experiments *extension =
            binding->plugin->extension(GTALLY_EXT_EXPERIMENTS);
        const gtally_experiment_info *info;
        for (uint32_t i = 0; extension && (info = extension->experiment(binding->source, i)); i++) {
            if (is_sound(info))
                added &= add(offers, (gtally_offer){info, binding->plugin->name, INFINITY});
            else
                gtally_log(
                    gtally_adapter_context(adapter), GTALLY_LOG_WARNING,
                    "experiment %u of the plugin %s is incomplete, or needs a newer gputally", i,
                    binding->plugin->name);
        }
    }
    return added ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

static gtally_status refuse_name(const gtally_offers *offers, const char *text, size_t length,
                                 gtally_error *error)
{
    char name[GTALLY_LONGEST_NAME + 1];
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    gtally_suggestion suggestion = {.wanted = name};
    for (size_t i = 0; i < offers->count; i++)
        gtally_suggestion_offer(&suggestion, offers->items[i].info->name);
    return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                       "there is no experiment '%s'%s; 'gputally experiment --list' lists them",
                       name, suggestion.text);
}

static bool is_chosen(const gtally_offer *offer, const char *names, uint32_t asked)
{
    if (!names && !asked)
        return !(offer->info->changes & USERS_CHANGES);
    for (size_t length; names && (length = gtally_next_list_item(&names)); names += length) {
        if (is_named(offer, names, length))
            return true;
    }
    return offer->info->changes & asked;
}

gtally_status gtally_offers_choose(gtally_offers *offers, const char *names, uint32_t asked,
                                   gtally_error *error)
{
    const char *name = names;
    for (size_t length; name && (length = gtally_next_list_item(&name)); name += length) {
        if (!has(offers, name, length))
            return refuse_name(offers, name, length, error);
    }
    size_t kept = 0;
    for (size_t i = 0; i < offers->count; i++) {
        if (is_chosen(&offers->items[i], names, asked))
            offers->items[kept++] = offers->items[i];
    }
    if (!kept)
        return refuse_name(offers, "", 0, error);
    offers->count = kept;
    return GTALLY_OK;
}
