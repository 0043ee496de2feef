/* Whether values that two plans gave can stand side by side. */
#ifndef GTALLY_RUN_ALIKE_PLANS_H
#define GTALLY_RUN_ALIKE_PLANS_H

#include <gputally/plan.h>
#include <stdbool.h>

bool gtally_same_model_and_driver(const gtally_plan *left, const gtally_plan *right);

/* That, with the same columns and counters. */
bool gtally_plans_are_alike(const gtally_plan *left, const gtally_plan *right);

#endif
