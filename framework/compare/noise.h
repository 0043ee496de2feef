/* How far a measure's change may be noise. */
#ifndef GTALLY_COMPARE_NOISE_H
#define GTALLY_COMPARE_NOISE_H

#include "compare/comparison.h"

/* New less base, or else the new value itself; neither may be missing. `base_weight` is as for
 * gtally_estimate_change. */
gtally_estimate gtally_estimate_measure(gtally_family *family, const gtally_measure *measure,
                                        bool of_change, double base_weight);

/* A change beyond this is no noise, however few the runs and however many the rows. Student's t
 * cannot say so, since it assumes nothing of the noise that it has not seen. `whole` is the
 * counter's total. */
double gtally_large_change(const gtally_item *item, const gtally_measure *measure, double whole,
                           bool of_change);

#endif
