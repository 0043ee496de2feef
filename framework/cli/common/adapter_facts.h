/* An adapter and its routes, as `adapters` and `selftest` show them. */
#ifndef GTALLY_CLI_COMMON_ADAPTER_FACTS_H
#define GTALLY_CLI_COMMON_ADAPTER_FACTS_H

#include <gputally/adapter.h>
#include <jansson.h>
#include <stdio.h>

const char *gtally_adapter_type_name(const gtally_adapter_info *info);

/* The caller releases it. NULL when memory runs out. */
json_t *gtally_adapter_document(gtally_adapter *adapter, uint32_t index);

/* A paragraph, after an empty line unless `index` is 0. */
void gtally_print_adapter(FILE *out, gtally_adapter *adapter, uint32_t index);

#endif
