#include "cli/common/messages.h"

#include "print/printer.h"
#include "records/settings.h"
#include "remote/channel.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

typedef struct line {
    char text[8192];
} line;

static gtally_channel agent = {.output = -1, .alarm = -1};

void gtally_messages_open(void)
{
    const char *text = secure_getenv(GTALLY_ENV_MESSAGES);
    uint32_t descriptor;
    if (text && gtally_parse_count(text, 0, INT32_MAX, &descriptor, NULL) == GTALLY_OK &&
        fcntl((int)descriptor, F_SETFD, FD_CLOEXEC) == 0)
        agent.output = (int)descriptor;
    unsetenv(GTALLY_ENV_MESSAGES);
}

static void send_to_agent(gtally_message_type type, gtally_status status, const char *text)
{
    line escaped = {""};
    FILE *file = fmemopen(escaped.text, sizeof escaped.text - 1, "w");
    if (file) {
        gtally_print_text(file, text);
        fclose(file);
        text = escaped.text;
    }
    gtally_channel_send(&agent, (gtally_message){type, status, text, strlen(text)});
}

static line say_as(gtally_message_type type, const char *format, va_list arguments)
{
    line said;
    vsnprintf(said.text, sizeof said.text, format, arguments);
    flockfile(stderr);
    if (agent.output >= 0) {
        send_to_agent(type, GTALLY_OK, said.text);
    } else {
        fputs("gputally: ", stderr);
        gtally_print_text(stderr, said.text);
        fputc('\n', stderr);
    }
    funlockfile(stderr);
    return said;
}

void gtally_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_as(GTALLY_MESSAGE_LINE, format, arguments);
    va_end(arguments);
}

void gtally_say_warning(const char *text)
{
    gtally_say("warning: %s", text);
}

void gtally_say_line(const char *text)
{
    gtally_say("%s", text);
}

void gtally_say_kept(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_as(GTALLY_MESSAGE_KEPT, format, arguments);
    va_end(arguments);
}

void gtally_say_notes(const gtally_run *run)
{
    const gtally_run_note *note;
    for (uint32_t i = 0; (note = gtally_run_note_at(run, i)); i++)
        gtally_say("%s%s", note->severity ? "" : "note: ", note->text);
}

void gtally_set_result(gtally_status status, const char *message)
{
    static bool is_set;
    flockfile(stderr);
    if (agent.output >= 0 && !is_set)
        send_to_agent(GTALLY_MESSAGE_RESULT, status, message);
    is_set = true;
    funlockfile(stderr);
}

void gtally_say_failure(gtally_status status, int exit_status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const line said = say_as(GTALLY_MESSAGE_LINE, format, arguments);
    va_end(arguments);
    /* To a host, NOT_FOUND means the program; an unknown name is something that it cannot ask. */
    const bool is_unknown_name =
        status == GTALLY_ERROR_NOT_FOUND && exit_status == GTALLY_EXIT_USAGE;
    gtally_set_result(is_unknown_name ? GTALLY_ERROR_INPUT : status, said.text);
}

int gtally_exit_for(gtally_status status, const gtally_error *error)
{
    return status == GTALLY_OK ? GTALLY_EXIT_OK
                               : gtally_complain(status, GTALLY_EXIT_USAGE, "%s", error->message);
}
