#include "core/plan/json_schema.h"

#include "core/plan/plan_state.h"

/* A key is its member's name, so a released member cannot be renamed without keeping its key. */
#define MEMBER(type_, member) \
    .key = #member, .type = GTALLY_FIELD_##type_, .offset = offsetof(OWNER, member), \
    .size = sizeof(((OWNER *)NULL)->member)
#define ITEMS(member, count, schema) \
    MEMBER(ARRAY, member), .count_offset = offsetof(OWNER, count), .inner = &(schema)

_Static_assert(sizeof(gtally_provider_kind) == sizeof(uint32_t), "a kind is kept as a uint32_t");

#define OWNER gtally_adapter_info
static const gtally_json_field adapter_fields[] = {
    {MEMBER(UINT32, vendor_id)},   {MEMBER(UINT32, device_id)},  {MEMBER(UINT32, device_type)},
    {MEMBER(UINT32, api_version)}, {MEMBER(UINT32, driver_id)},  {MEMBER(UINT32, driver_version)},
    {MEMBER(UUID, uuid)},          {MEMBER(CHARS, pci_address)}, {MEMBER(CHARS, name)},
    {MEMBER(CHARS, driver_name)},  {MEMBER(CHARS, driver_info)}, {0},
};
static const gtally_schema adapter_schema = {sizeof(OWNER), true, adapter_fields};
#undef OWNER

#define OWNER gtally_sampler_info
static const gtally_json_field sampler_fields[] = {
    {MEMBER(NAME, name)},
    {MEMBER(UINT32, flags)},
    {MEMBER(UINT32, delivery)},
    {MEMBER(UINT32, finest_scope)},
    {MEMBER(UINT32, unavailable)},
    {MEMBER(TEXT, problem)},
    {0},
};
static const gtally_schema sampler_schema = {sizeof(OWNER), true, sampler_fields};
#undef OWNER

#define OWNER gtally_block_event
static const gtally_json_field event_fields[] = {
    {MEMBER(NAME, name)},        {MEMBER(UINT32, id)},      {MEMBER(TEXT, unit)},
    {MEMBER(TEXT, description)}, {MEMBER(UINT32, combine)}, {MEMBER(UINT32, flags)},
    {MEMBER(UINT32, quality)},   {MEMBER(BITS, modes)},     {0},
};
static const gtally_schema event_schema = {sizeof(OWNER), true, event_fields};
#undef OWNER

#define OWNER gtally_block_info
static const gtally_json_field block_fields[] = {
    {MEMBER(NAME, name)},
    {MEMBER(UINT32, sampler)},
    {MEMBER(UINT32, event_id_limit)},
    {MEMBER(UINT32, instance_count)},
    {MEMBER(UINT32, quality)},
    {MEMBER(UINT32, slots)},
    {MEMBER(BITS, modes)},
    {ITEMS(events, event_count, event_schema)},
    {0},
};
static const gtally_schema block_schema = {sizeof(OWNER), true, block_fields};
#undef OWNER

#define OWNER gtally_counter_info
static const gtally_json_field counter_fields[] = {
    {MEMBER(NAME, name)},      {MEMBER(NAME, formula)},     {MEMBER(TEXT, group)},
    {MEMBER(TEXT, unit)},      {MEMBER(TEXT, description)}, {MEMBER(UINT32, flags)},
    {MEMBER(UINT32, quality)}, {MEMBER(UUID, uuid)},        {0},
};
static const gtally_schema counter_schema = {sizeof(OWNER), true, counter_fields};
#undef OWNER

#define OWNER gtally_constant
static const gtally_json_field constant_fields[] = {
    {MEMBER(NAME, name)},
    {MEMBER(DOUBLE, value)},
    {0},
};
static const gtally_schema constant_schema = {sizeof(OWNER), true, constant_fields};
#undef OWNER

#define OWNER gtally_counter_table
static const gtally_json_field table_fields[] = {
    {MEMBER(INT32, priority)},
    {ITEMS(samplers, sampler_count, sampler_schema)},
    {ITEMS(blocks, block_count, block_schema)},
    {ITEMS(counters, counter_count, counter_schema)},
    {ITEMS(constants, constant_count, constant_schema)},
    {0},
};
static const gtally_schema table_schema = {sizeof(OWNER), true, table_fields};
#undef OWNER

#define OWNER gtally_provider
static const gtally_json_field provider_fields[] = {
    {MEMBER(NAME, name)},
    {MEMBER(NAME, version)},
    {MEMBER(UINT32, kind)},
    {MEMBER(POINTER, table), .inner = &table_schema},
    {0},
};
static const gtally_schema provider_schema = {sizeof(OWNER), false, provider_fields};
#undef OWNER

#define OWNER gtally_stored_counter
static const gtally_json_field choice_fields[] = {
    {MEMBER(NAME, name)},
    {MEMBER(UINT32, refusal)},
    {MEMBER(TEXT, problem)},
    {0},
};
static const gtally_schema choice_schema = {sizeof(OWNER), false, choice_fields};
#undef OWNER

#define OWNER gtally_stored_run
static const gtally_json_field run_fields[] = {
    {MEMBER(UINT32, pass)},  {MEMBER(NAME, plugin)},
    {MEMBER(NAME, block)},   {MEMBER(TEXT, event_name)},
    {MEMBER(UINT32, event)}, {MEMBER(UINT32, first)},
    {MEMBER(UINT32, count)}, {0},
};
static const gtally_schema run_schema = {sizeof(OWNER), false, run_fields};
#undef OWNER

#define OWNER gtally_recipe
static const gtally_json_field recipe_fields[] = {
    {MEMBER(OBJECT, adapter), .inner = &adapter_schema},
    {MEMBER(TEXT, api)},
    {ITEMS(providers, provider_count, provider_schema)},
    {ITEMS(counters, counter_count, choice_schema)},
    {MEMBER(UINT32, pass_count)},
    {ITEMS(runs, run_count, run_schema)},
    {0},
};
const gtally_schema gtally_recipe_schema = {sizeof(OWNER), false, recipe_fields};
#undef OWNER
