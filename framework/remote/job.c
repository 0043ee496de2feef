#include "remote/job.h"

#include "remote/transfer.h"
#include "util/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_BYTES = 8192 };

typedef struct running {
    gtally_job *job;
    const char **paths; /* each word's text, as the agent must see it */
    const char *output_name;
    const char *output_path;
    bool has_result;
} running;

void gtally_job_add_file(gtally_job *job, gtally_word_role role, const char *prefix,
                         const char *path)
{
    const gtally_job_word word = {role, gtally_arena_text(&job->arena, prefix),
                                  gtally_arena_text(&job->arena, path)};
    if (path && !GTALLY_APPEND(&job->words, word))
        job->arena.failed = true;
}

void gtally_job_add(gtally_job *job, const char *word)
{
    gtally_job_add_file(job, GTALLY_WORD_TEXT, "", word);
}

void gtally_job_add_option(gtally_job *job, const char *name, const char *value)
{
    if (value) {
        gtally_job_add(job, name);
        gtally_job_add(job, value);
    }
}

void gtally_job_release(gtally_job *job)
{
    free(job->words.items);
    gtally_arena_release(&job->arena);
}

/* The user knows each file by its name here. */
static void restore_paths(const running *self, char *line, size_t size)
{
    for (size_t i = 0; i < self->job->words.count; i++) {
        const char *own = self->job->words.items[i].text;
        char *found = self->paths[i] == own ? NULL : strstr(line, self->paths[i]);
        char *rest = found ? strdup(found + strlen(self->paths[i])) : NULL;
        if (rest)
            snprintf(found, size - (size_t)(found - line), "%s%s", own, rest);
        free(rest);
    }
}

static void take_message(void *user_data, const gtally_message *message)
{
    running *self = user_data;
    gtally_job *job = self->job;
    if (message->type == GTALLY_MESSAGE_DATA) {
        if (job->output)
            job->output(job->user_data, message->number, message->body, message->bytes);
        return;
    }
    char line[LINE_BYTES];
    snprintf(line, sizeof line, "%s", message->body);
    restore_paths(self, line, sizeof line);
    /* Where a file is kept here is known only once it has been fetched. */
    const bool is_premature = message->type == GTALLY_MESSAGE_KEPT && self->output_name;
    if (message->type == GTALLY_MESSAGE_RESULT) {
        self->has_result = true;
        job->result = GTALLY_FAIL(&job->cause, message->number, "%s", line);
    } else if (job->progress && !is_premature) {
        job->progress(job->user_data, line);
    }
}

static gtally_status place_word(running *self, size_t index, gtally_connection *connection,
                                gtally_error *error)
{
    gtally_job *job = self->job;
    const gtally_job_word *word = &job->words.items[index];
    const char *folder = gtally_connection_folder(connection);
    self->paths[index] = word->text;
    if (!folder || word->role == GTALLY_WORD_TEXT)
        return GTALLY_OK;
    const char *name = NULL;
    gtally_status status;
    if (word->role == GTALLY_WORD_INPUT) {
        status = gtally_transfer_send(connection, job, word->text, &name, error);
    } else {
        status = gtally_transfer_reserve(connection, job, word->text, &name, error);
        self->output_name = name;
        self->output_path = word->text;
    }
    if (status != GTALLY_OK)
        return status;
    self->paths[index] = gtally_arena_format(&job->arena, "%s/%s", folder, name);
    return self->paths[index] ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

static gtally_status run_command(running *self, gtally_connection *connection, gtally_error *error)
{
    gtally_job *job = self->job;
    char *body = NULL;
    size_t bytes = 0;
    FILE *words = open_memstream(&body, &bytes);
    for (size_t i = 0; words && i < job->words.count; i++)
        fprintf(words, "%s%s%c", job->words.items[i].prefix, self->paths[i], '\0');
    gtally_status status;
    if (!words || fclose(words) != 0)
        status = GTALLY_FAIL_MEMORY(error);
    else
        status =
            gtally_connection_ask(connection, (gtally_message){GTALLY_MESSAGE_RUN, 0, body, bytes},
                                  take_message, self, error);
    free(body);
    job->exit_status = status;
    if (status > 0 && !self->has_result) /* It crashed, or was killed. */
        job->result =
            GTALLY_FAIL(&job->cause, GTALLY_ERROR_DRIVER, "gputally ended with status %d", status);
    return status < 0 ? status : GTALLY_OK;
}

static gtally_status fetch_output(running *self, gtally_connection *connection, gtally_error *error)
{
    gtally_job *job = self->job;
    const gtally_status status = gtally_transfer_fetch(
        connection, job, self->output_name, self->output_path, job->exit_status != 0, error);
    if (job->kept_path[0] && job->exit_status && job->progress) {
        char line[LINE_BYTES];
        snprintf(line, sizeof line, "what finished is in %s", job->kept_path);
        job->progress(job->user_data, line);
    }
    if (status != GTALLY_OK || job->kept_path[0] || !job->fallback_suffix)
        return status;
    const char *name =
        gtally_arena_format(&job->arena, "%s%s", self->output_name, job->fallback_suffix);
    const char *path =
        gtally_arena_format(&job->arena, "%s%s", self->output_path, job->fallback_suffix);
    return name && path ? gtally_transfer_fetch(connection, job, name, path, false, error)
                        : GTALLY_FAIL_MEMORY(error);
}

static gtally_status refuse_cancelled(gtally_error *error)
{
    return GTALLY_FAIL(error, GTALLY_ERROR_CANCELLED, "cancelled");
}

gtally_status gtally_job_run(gtally_job *job, gtally_connection *connection, gtally_error *error)
{
    running self = {.job = job,
                    .paths = GTALLY_ARENA_NEW(&job->arena, const char *, job->words.count)};
    if (job->arena.failed)
        return GTALLY_FAIL_MEMORY(error);
    if (gtally_connection_take_alarm(connection))
        return refuse_cancelled(error);
    gtally_status status = GTALLY_OK;
    for (size_t i = 0; status == GTALLY_OK && i < job->words.count; i++)
        status = place_word(&self, i, connection, error);
    if (status == GTALLY_OK)
        status = run_command(&self, connection, error);
    if (status != GTALLY_OK)
        return status;
    const bool cancelled = gtally_connection_take_alarm(connection);
    if (self.output_name)
        status = fetch_output(&self, connection, error);
    return status == GTALLY_OK && cancelled ? refuse_cancelled(error) : status;
}
