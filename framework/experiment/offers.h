/* The experiments that an adapter has: the built-in ones, and then its plugins'. */
#ifndef GTALLY_EXPERIMENT_OFFERS_H
#define GTALLY_EXPERIMENT_OFFERS_H

#include "util/array.h"

#include <gputally/abi/experiments.h>
#include <gputally/adapter.h>

typedef struct gtally_offer {
    const gtally_experiment_info *info; /* lives as long as the adapter */
    const char *origin;                 /* "built in", or the plugin's name */
    double ceiling;                     /* of a ratio's value */
} gtally_offer;

typedef GTALLY_ARRAY(gtally_offer) gtally_offers;

/* Adds those whose names are new. A plugin's malformed one is left out, with a warning. */
gtally_status gtally_offers_add(gtally_offers *offers, gtally_adapter *adapter,
                                gtally_error *error);

/* Keeps those in `names`, which commas separate, and those that make a change of `asked`. With
 * neither, it keeps all that need nothing from the user. */
gtally_status gtally_offers_choose(gtally_offers *offers, const char *names, uint32_t asked,
                                   gtally_error *error);

#endif
