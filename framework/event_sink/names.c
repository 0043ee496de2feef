/* The commands and pipelines that events name. */
#include "event_sink/calls.h"
#include "records/pipeline_names.h"
#include "records/shaders.h"
#include "util/hash_table.h"
#include "util/utf8.h"

#include <stdio.h>

enum { MOST_COMMANDS = UINT16_MAX + 1 - GTALLY_FIRST_REPORTED_COMMAND, MAX_FACT_BYTES = 16 << 10 };

typedef struct gtally_reported_command {
    UT_hash_handle hh;
    uint32_t id;
    char key[];
} gtally_reported_command;

/* With `writer_lock` held. 0 if there is no room. */
static uint32_t find_command(gtally_process *process, const char *name, const char *kind)
{
    gtally_sink_part *part = gtally_sink_part_of(process);
    char key[2 * GTALLY_MAX_NAME_BYTES];
    snprintf(key, sizeof key, "%.64s\n%s", kind, name);
    gtally_reported_command *command;
    HASH_FIND_STR(part->commands, key, command);
    if (command)
        return command->id;
    if (part->command_count == MOST_COMMANDS ||
        !(command = calloc(1, sizeof *command + strlen(key) + 1)))
        return 0;
    memcpy(command->key, key, strlen(key) + 1);
    HASH_ADD_STR(part->commands, key, command);
    if (!GTALLY_HASH_ADDED(command)) {
        free(command);
        return 0;
    }
    command->id = GTALLY_FIRST_REPORTED_COMMAND + part->command_count++;
    gtally_record_writer_add_command(process->writer, command->id, name, kind);
    return command->id;
}

uint32_t gtally_sink_add_command(gtally_event_producer *producer, const char *name,
                                 const char *kind)
{
    if (!gtally_producer_is_live(producer))
        return 0;
    pthread_mutex_lock(&producer->process->writer_lock);
    const uint32_t id = name && kind ? find_command(producer->process, name, kind) : 0;
    pthread_mutex_unlock(&producer->process->writer_lock);
    if (!id)
        gtally_producer_blame(producer, "added a command with no name or kind, or too many");
    return id;
}

/* A name's marks are words, within parentheses. */
static void join_qualifiers(char *text, size_t bytes, const char *const *qualifiers)
{
    size_t length = 0;
    for (; qualifiers && *qualifiers && length + GTALLY_QUALIFIER_BYTES < bytes; qualifiers++) {
        if (!**qualifiers)
            continue;
        if (length)
            text[length++] = ' ';
        gtally_utf8_copy(text + length, GTALLY_QUALIFIER_BYTES, *qualifiers);
        for (char letter; (letter = text[length]); length++)
            text[length] = (char)(letter == ' '   ? '_'
                                  : letter == '(' ? '['
                                  : letter == ')' ? ']'
                                                  : letter);
    }
    text[length] = '\0';
}

static void write_fact(gtally_record_writer *writer, uint32_t pipeline, const char *name,
                       const char *value)
{
    const size_t length = value ? strnlen(value, MAX_FACT_BYTES) : 0;
    const size_t bytes = strlen(name) + length + sizeof "=";
    gtally_pipeline_fact_record *record =
        length
            ? gtally_record_writer_add(writer, GTALLY_RECORD_PIPELINE_FACT, sizeof *record + bytes)
            : NULL;
    if (record) {
        record->pipeline = pipeline;
        snprintf(record->text, bytes, "%s=%.*s", name, (int)length, value);
    }
}

static void write_pipeline(gtally_record_writer *writer, uint32_t id,
                           const gtally_pipeline_traits *traits, const char *signature)
{
    gtally_pipeline_record *record =
        gtally_record_writer_add(writer, GTALLY_RECORD_PIPELINE, sizeof *record);
    if (record)
        *record = (gtally_pipeline_record){record->head, .pipeline = id, .hash = traits->hash};
    gtally_pipeline_name_record *named = gtally_record_writer_add_text(
        writer, GTALLY_RECORD_PIPELINE_NAME, offsetof(gtally_pipeline_name_record, text),
        traits->given_name, GTALLY_MAX_NAME_BYTES);
    if (named)
        named->pipeline = id;
    write_fact(writer, id, gtally_pipeline_fact_names[GTALLY_FACT_QUALIFIERS],
               traits->facts[GTALLY_FACT_QUALIFIERS]);
    write_fact(writer, id, GTALLY_SIGNATURE_FACT, signature);
}

uint32_t gtally_sink_add_pipeline(gtally_event_producer *producer,
                                  const gtally_event_pipeline *pipeline)
{
    if (!gtally_producer_is_live(producer))
        return 0;
    if (!pipeline || pipeline->struct_size < sizeof *pipeline) {
        gtally_producer_blame(producer, "added a pipeline with the wrong struct_size");
        return 0;
    }
    char qualifiers[2 * GTALLY_MAX_NAME_BYTES];
    join_qualifiers(qualifiers, sizeof qualifiers, pipeline->qualifiers);
    const gtally_pipeline_traits traits = {.hash = pipeline->hash,
                                           .given_name = pipeline->name ? pipeline->name : "",
                                           .facts[GTALLY_FACT_QUALIFIERS] = qualifiers};
    gtally_process *process = producer->process;
    const uint32_t id = ++process->pipeline_count;
    const char *pattern = process->settings.pipeline;
    if (pattern && !gtally_pipeline_matches(pattern, &traits))
        return id | GTALLY_PIPELINE_LEFT_OUT;
    pthread_mutex_lock(&process->writer_lock);
    write_pipeline(process->writer, id, &traits, pipeline->signature);
    pthread_mutex_unlock(&process->writer_lock);
    return id;
}
