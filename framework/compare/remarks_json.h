/* A comparison's remarks for scripts. */
#ifndef GTALLY_COMPARE_REMARKS_JSON_H
#define GTALLY_COMPARE_REMARKS_JSON_H

#include "compare/remarks.h"

#include <jansson.h>

/* With both runs' facts. NULL when memory runs out. */
json_t *gtally_remarks_json(const gtally_remarks *remarks, const gtally_comparison *comparison);

#endif
