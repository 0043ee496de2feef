/* What to enable in vkCreateDevice so that counters can be sampled on the device. */
#ifndef GPUTALLY_REQUIREMENTS_H
#define GPUTALLY_REQUIREMENTS_H

#include <gputally/abi/range.h>
#include <gputally/plan.h>

GTALLY_BEGIN_DECLS

typedef struct gtally_requirements gtally_requirements;

/* What `plan` needs; with NULL, what any plan for the adapter could. The adapter must outlive the
 * result. */
GTALLY_EXPORT gtally_status gtally_requirements_create(gtally_adapter *adapter,
                                                       const gtally_plan *plan,
                                                       gtally_requirements **requirements,
                                                       gtally_error *error);
GTALLY_EXPORT void gtally_requirements_destroy(gtally_requirements *requirements);

/* Each extension and feature, for a program that enables them itself; NULL past the last. */
GTALLY_EXPORT const gtally_need *gtally_requirements_need(const gtally_requirements *requirements,
                                                          uint32_t index);

/* Gives a copy of `info` with all of them enabled, to pass to vkCreateDevice. `info` and its chain
 * are never written to. The copy points into them, and lasts until the next apply or the destroy.
 */
GTALLY_EXPORT gtally_status gtally_requirements_apply(gtally_requirements *requirements,
                                                      const VkDeviceCreateInfo *info,
                                                      const VkDeviceCreateInfo **amended,
                                                      gtally_error *error);

GTALLY_END_DECLS

#endif
