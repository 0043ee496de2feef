#include "core/context/checks.h"
#include "util/error.h"
#include "util/names.h"

#include <gputally/abi/events.h>
#include <math.h>

#define WRONG_SIZE "has the wrong struct_size"
#define BAD_NAME "needs a name of 1 to 255 bytes"

static bool is_name(const char *name)
{
    return name && name[0] && strlen(name) <= GTALLY_LONGEST_NAME;
}

const char *gtally_counter_fault(const gtally_counter_info *counter)
{
    if (counter->struct_size != sizeof *counter)
        return WRONG_SIZE;
    if (!is_name(counter->name))
        return BAD_NAME;
    return counter->formula ? NULL : "has no formula";
}

const char *gtally_event_fault(const gtally_block_event *event)
{
    if (event->struct_size != sizeof *event)
        return WRONG_SIZE;
    if (!is_name(event->name))
        return BAD_NAME;
    return event->combine <= GTALLY_COMBINE_MIN ? NULL : "has an unknown way to combine";
}

static const char *sampler_fault(const gtally_sampler_info *sampler)
{
    if (sampler->struct_size != sizeof *sampler)
        return WRONG_SIZE;
    if (!is_name(sampler->name))
        return BAD_NAME;
    if (sampler->delivery > GTALLY_DELIVERY_EVENTS || sampler->finest_scope > GTALLY_SCOPE_DEVICE)
        return "has an unknown delivery or scope";
    return sampler->unavailable <= UINT8_MAX ? NULL : "is unavailable for an unknown reason";
}

static const char *block_fault(const gtally_counter_table *table, const gtally_block_info *block)
{
    if (block->struct_size != sizeof *block)
        return WRONG_SIZE;
    if (!is_name(block->name) || strchr(block->name, '.'))
        return BAD_NAME ", with no dot";
    if (block->sampler >= table->sampler_count)
        return "names a sampler that the table lacks";
    if (block->instance_count == 0 || block->instance_count > GTALLY_MAX_INSTANCES)
        return "needs 1 to 4096 instances";
    return block->event_count && !block->events ? "has a count of events but no array" : NULL;
}

static const char *constant_fault(const gtally_constant *constant)
{
    if (constant->struct_size != sizeof *constant)
        return WRONG_SIZE;
    if (!isfinite(constant->value))
        return "is not a finite number";
    return is_name(constant->name) ? NULL : BAD_NAME;
}

/* Goes through one list of the table, whose names must differ. */
typedef struct list_check {
    gtally_name_index names;
    gtally_status status;
    gtally_error *error;
} list_check;

/* `name` is read only if the entry has no fault. */
static void check_entry(list_check *check, const char *kind, uint32_t index, const char *fault,
                        const char *const *name)
{
    if (fault)
        check->status =
            GTALLY_FAIL(check->error, GTALLY_ERROR_INPUT, "%s %u %s", kind, index, fault);
    else if (gtally_name_index_get(&check->names, *name))
        check->status =
            GTALLY_FAIL(check->error, GTALLY_ERROR_INPUT, "two %ss are named %s", kind, *name);
    else if (!gtally_name_index_put(&check->names, *name, name))
        check->status = GTALLY_FAIL_MEMORY(check->error);
}

static void check_events(list_check *check, const gtally_block_info *block)
{
    gtally_name_index_release(&check->names);
    for (uint32_t i = 0; i < block->event_count && check->status == GTALLY_OK; i++)
        check_entry(check, "event", i, gtally_event_fault(&block->events[i]),
                    &block->events[i].name);
    if (check->status != GTALLY_OK)
        gtally_error_format(check->error, "in block %s, %s", block->name, check->error->message);
}

static void check_lists(list_check *check, const gtally_counter_table *table)
{
    for (uint32_t i = 0; i < table->sampler_count && check->status == GTALLY_OK; i++)
        check_entry(check, "sampler", i, sampler_fault(&table->samplers[i]),
                    &table->samplers[i].name);
    gtally_name_index_release(&check->names);
    for (uint32_t i = 0; i < table->block_count && check->status == GTALLY_OK; i++)
        check_entry(check, "block", i, block_fault(table, &table->blocks[i]),
                    &table->blocks[i].name);
    gtally_name_index_release(&check->names);
    for (uint32_t i = 0; i < table->counter_count && check->status == GTALLY_OK; i++)
        check_entry(check, "counter", i, gtally_counter_fault(&table->counters[i]),
                    &table->counters[i].name);
    gtally_name_index_release(&check->names);
    for (uint32_t i = 0; i < table->constant_count && check->status == GTALLY_OK; i++)
        check_entry(check, "constant", i, constant_fault(&table->constants[i]),
                    &table->constants[i].name);
    for (uint32_t i = 0; i < table->block_count && check->status == GTALLY_OK; i++)
        check_events(check, &table->blocks[i]);
    gtally_name_index_release(&check->names);
}

gtally_status gtally_check_table(const gtally_counter_table *table, gtally_error *error)
{
    gtally_error cause;
    list_check check = {.error = &cause};
    if (!table || table->struct_size < sizeof *table)
        check.status = GTALLY_FAIL(&cause, GTALLY_ERROR_INPUT, "it is NULL or " WRONG_SIZE);
    else if ((table->sampler_count && !table->samplers) || (table->block_count && !table->blocks) ||
             (table->counter_count && !table->counters) ||
             (table->constant_count && !table->constants))
        check.status = GTALLY_FAIL(&cause, GTALLY_ERROR_INPUT, "it has a count with no array");
    else
        check_lists(&check, table);
    if (check.status == GTALLY_ERROR_MEMORY)
        return GTALLY_FAIL_MEMORY(error);
    if (check.status != GTALLY_OK)
        gtally_error_format(error, "has an inconsistent counter table: %s; tell its author",
                            cause.message);
    return check.status;
}
