#include "run/import/calls.h"

const char *gtally_import_call(gtally_store *store, int64_t recording,
                               const gtally_call_record *record)
{
    if (record->end_ns < record->start_ns || record->end_ns > INT64_MAX)
        return "a call ends before it starts";
    gtally_store_add(
        store, GTALLY_TABLE_CALLS,
        &(gtally_columns){.numbers = {recording, record->type, record->thread, record->start_ns,
                                      record->end_ns - record->start_ns, record->count,
                                      record->layer_ns, record->ran_ns}});
    return NULL;
}
