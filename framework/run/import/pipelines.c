#include "run/import/pipelines.h"

#include "records/conditions.h"
#include "records/shaders.h"
#include "run/import/engines.h"
#include "util/utf8.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

typedef struct label_follower {
    char names[GTALLY_MAX_LABEL_DEPTH + 1][GTALLY_SHARED_LABEL_BYTES]; /* by depth */
    uint32_t depth;
    uint64_t changes;
    bool has_seen_any;
} label_follower;

gtally_gathered_pipeline *gtally_gathered(const gtally_map *pipelines, uint32_t pipeline)
{
    return gtally_map_find(pipelines, (gtally_key){.numbers = {pipeline}});
}

static bool add_fact(gtally_gathered_pipeline *pipeline, const char *name, size_t name_length,
                     const char *value)
{
    const size_t value_bytes = strlen(value) + 1;
    if (!GTALLY_RESERVE(&pipeline->facts, name_length + 1 + value_bytes))
        return false;
    char *end = mempcpy(pipeline->facts.items + pipeline->facts.count, name, name_length);
    *end++ = '\0';
    memcpy(end, value, value_bytes);
    pipeline->facts.count += name_length + 1 + value_bytes;
    return true;
}

/* The value, if the text is a fact of that name. */
static const char *value_of(const char *text, const char *name)
{
    const size_t length = strlen(name);
    return strncmp(text, name, length) == 0 && text[length] == '=' ? text + length + 1 : NULL;
}

static bool gather_fact(gtally_map *pipelines, const gtally_pipeline_fact_record *record)
{
    gtally_gathered_pipeline *known = gtally_gathered(pipelines, record->pipeline);
    const char *equals = strchr(record->text, '=');
    if (!known || !equals)
        return true;
    if (value_of(record->text, GTALLY_CACHED_FACT)) {
        known->cached_hash = strtoull(equals + 1, NULL, 16);
        return true;
    }
    if (!value_of(record->text, GTALLY_PART_FACT))
        return add_fact(known, record->text, (size_t)(equals - record->text), equals + 1);
    gtally_gathered_pipeline *part =
        gtally_gathered(pipelines, (uint32_t)strtoul(equals + 1, NULL, 10));
    return !part || GTALLY_APPEND(&known->parts, part);
}

bool gtally_gather_pipeline_record(gtally_map *pipelines, const gtally_record *record)
{
    if (record->type == GTALLY_RECORD_PIPELINE) {
        const gtally_pipeline_record *defined = (const void *)record;
        gtally_gathered_pipeline *known = gtally_map_obtain(
            pipelines, (gtally_key){.numbers = {defined->pipeline}}, sizeof *known);
        if (!known)
            return false;
        known->hash = known->cached_hash = defined->hash;
        known->stages = defined->stages;
    } else if (record->type == GTALLY_RECORD_PIPELINE_NAME) {
        const gtally_pipeline_name_record *named = (const void *)record;
        gtally_gathered_pipeline *known = gtally_gathered(pipelines, named->pipeline);
        if (!known)
            return true;
        free(known->given_name);
        known->given_name = strndup(named->text, GTALLY_MAX_NAME_BYTES);
        return known->given_name != NULL;
    }
    return record->type != GTALLY_RECORD_PIPELINE_FACT ||
           gather_fact(pipelines, (const void *)record);
}

static void follow_label(label_follower *labels, const gtally_label_record *record)
{
    labels->changes++;
    labels->depth = MIN(labels->depth, record->keep);
    if (!record->opens || labels->depth == GTALLY_MAX_LABEL_DEPTH)
        return;
    /* One with no text leaves the name to the one around it. */
    char *name = labels->names[++labels->depth];
    const char *text = *record->text ? record->text : labels->names[labels->depth - 1];
    gtally_utf8_copy(name, GTALLY_SHARED_LABEL_BYTES, text);
    labels->has_seen_any |= *name != '\0';
}

static void follow_sample(const gtally_map *pipelines, const label_follower *labels,
                          const gtally_sample_record *record)
{
    gtally_gathered_pipeline *known =
        record->pipeline ? gtally_gathered(pipelines, record->pipeline) : NULL;
    if (known)
        known->samples++;
    if (!known || (known->is_used && known->label_change == labels->changes))
        return;
    gtally_share_label(known->label, labels->names[labels->depth]);
    known->label_change = labels->changes;
    for (size_t i = 0; !known->is_used && i < known->parts.count; i++)
        known->parts.items[i]->is_used_in_set = true;
    known->is_used = true;
}

const char *gtally_next_fact(const gtally_gathered_pipeline *pipeline, const char *name)
{
    if (!name)
        return pipeline->facts.count ? pipeline->facts.items : NULL;
    const char *value = gtally_fact_value(name);
    const char *next = value + strlen(value) + 1;
    return next < pipeline->facts.items + pipeline->facts.count ? next : NULL;
}

const char *gtally_given_name(const gtally_gathered_pipeline *pipeline)
{
    const char *name = (pipeline->parts.count ? pipeline->parts.items[0] : pipeline)->given_name;
    return name && *name ? name : NULL;
}

static bool has_origin(const gtally_gathered_pipeline *pipeline)
{
    bool found = gtally_given_name(pipeline);
    for (const char *name = NULL; (name = gtally_next_fact(pipeline, name));)
        found |= gtally_pipeline_fact_named(name) <= GTALLY_FACT_ENTRY;
    return found;
}

/* A program may fetch a shader object's binary after it has bound that in a set. */
static bool add_cached_fact(gtally_gathered_pipeline *pipeline)
{
    if (pipeline->parts.count)
        pipeline->cached_hash = 0;
    for (size_t i = 0; i < pipeline->parts.count; i++)
        pipeline->cached_hash += pipeline->parts.items[i]->cached_hash;
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, pipeline->cached_hash);
    return pipeline->cached_hash == pipeline->hash ||
           add_fact(pipeline, GTALLY_CACHED_FACT, strlen(GTALLY_CACHED_FACT), hash);
}

/* Pipelines that differ only in their state are one row of a run, which has one description. */
static bool choose_described(const gtally_map *pipelines)
{
    gtally_map chosen = {0};
    gtally_gathered_pipeline *known = NULL;
    /* The first round finds the one that ran most often, and the second tells the others. */
    for (int round = 0; round < 2 && !known; round++) {
        while ((known = gtally_map_next(pipelines, known))) {
            gtally_gathered_pipeline **best = gtally_map_obtain(
                &chosen, (gtally_key){{known->hash}, gtally_given_name(known)}, sizeof *best);
            if (!best)
                break;
            if (known->samples > (*best ? (*best)->samples : 0))
                *best = known;
            known->gives_way = *best && *best != known;
        }
    }
    gtally_map_clear(&chosen);
    return !known;
}

static void finish(gtally_store *store, gtally_map *pipelines, const label_follower *labels,
                   const char *name_switch)
{
    const char *label = gtally_pipeline_fact_names[GTALLY_FACT_LABEL];
    bool any_used = false, any_named = labels->has_seen_any;
    for (gtally_gathered_pipeline *known = NULL; (known = gtally_map_next(pipelines, known));) {
        if (known->is_used && !add_cached_fact(known))
            gtally_store_lack_memory(store);
        any_used |= known->is_used;
        any_named |= known->is_used && has_origin(known);
        if (known->is_used && labels->has_seen_any &&
            !add_fact(known, label, strlen(label), known->label))
            gtally_store_lack_memory(store);
    }
    if (name_switch && any_used && !any_named)
        gtally_store_note(store, GTALLY_NOTE_WARNING,
                          "the rows' names are guessed from their shaders: %s", name_switch);
}

void gtally_gather_pipelines(gtally_store *store, gtally_record_file *file, gtally_map *pipelines)
{
    label_follower labels = {0};
    const char *name_switch = NULL;
    bool sees_all = true; /* or the labels may be around work that was not chosen */
    for (const gtally_record *record; (record = gtally_record_file_next(file));) {
        if (record->type == GTALLY_RECORD_SAMPLE)
            follow_sample(pipelines, &labels, (const void *)record);
        else if (record->type == GTALLY_RECORD_SUBMIT)
            follow_label(&labels, &(gtally_label_record){0});
        else if (record->type == GTALLY_RECORD_LABEL)
            follow_label(&labels, (const void *)record);
        else if (!gtally_gather_pipeline_record(pipelines, record))
            gtally_store_lack_memory(store);
        if (record->type == GTALLY_RECORD_CONDITIONS &&
            record->bytes >= sizeof(gtally_conditions_record))
            sees_all = !((const gtally_conditions_record *)record)->text[0];
        if (record->type == GTALLY_RECORD_PIPELINE_FACT && !name_switch) {
            const gtally_pipeline_fact_record *fact = (const void *)record;
            name_switch = gtally_name_switch_of(value_of(fact->text, GTALLY_ENGINE_FACT));
        }
    }
    if (!choose_described(pipelines))
        gtally_store_lack_memory(store);
    finish(store, pipelines, &labels, sees_all ? name_switch : NULL);
    gtally_record_file_rewind(file);
}

const char *gtally_stored_name(const gtally_gathered_pipeline *pipeline,
                               gtally_hash_name *hash_name)
{
    *hash_name = gtally_hash_name_of(
        &(gtally_pipeline_traits){.hash = pipeline->hash, .stages = pipeline->stages});
    return gtally_given_name(pipeline) ? gtally_given_name(pipeline) : hash_name->text;
}

static void store_facts(gtally_store *store, const gtally_gathered_pipeline *known)
{
    for (const char *name = NULL; (name = gtally_next_fact(known, name));) {
        const char *value = gtally_fact_value(name);
        gtally_key key = {{(uint64_t)known->id}, value};
        memcpy(&key.numbers[1], name, strnlen(name, 2 * sizeof *key.numbers));
        gtally_store_intern(store, GTALLY_TABLE_PIPELINE_FACTS, key,
                            &(gtally_columns){.numbers = {known->id}, .texts = {name, value}});
    }
}

static int64_t intern(gtally_store *store, const gtally_gathered_pipeline *known)
{
    char hash[17];
    snprintf(hash, sizeof hash, "%016" PRIx64, known->hash);
    gtally_hash_name hash_name;
    const char *name = gtally_stored_name(known, &hash_name);
    return gtally_store_intern(store, GTALLY_TABLE_PIPELINES, (gtally_key){{known->hash}, name},
                               &(gtally_columns){.numbers = {known->stages, name != hash_name.text},
                                                 .texts = {name, hash}});
}

/* So that a later pass or repeat, whose program has it in its cache, joins the same row. */
static void add_cached_key(gtally_store *store, const gtally_gathered_pipeline *known)
{
    gtally_gathered_pipeline cached = *known;
    cached.hash = known->cached_hash;
    gtally_hash_name hash_name;
    gtally_store_add_key(store, GTALLY_TABLE_PIPELINES,
                         (gtally_key){{cached.hash}, gtally_stored_name(&cached, &hash_name)},
                         known->id);
}

bool gtally_use_pipeline(gtally_store *store, const gtally_map *pipelines, uint32_t pipeline,
                         int64_t *id, bool *first_use)
{
    gtally_gathered_pipeline *known = gtally_gathered(pipelines, pipeline);
    if (!known)
        return false;
    *first_use = known->id == 0;
    if (*first_use) {
        known->id = intern(store, known);
        store_facts(store, known);
        add_cached_key(store, known);
    }
    *id = known->id;
    return true;
}

void gtally_release_pipelines(gtally_map *pipelines)
{
    for (gtally_gathered_pipeline *known = NULL; (known = gtally_map_next(pipelines, known));) {
        free(known->given_name);
        free(known->parts.items);
        free(known->facts.items);
    }
    gtally_map_clear(pipelines);
}
