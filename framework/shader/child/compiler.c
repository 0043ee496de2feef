#include "shader/child/compiler.h"

#include "util/array.h"
#include "util/error.h"
#include "util/io.h"
#include "util/paths.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static gtally_status explain_end(gtally_compiler *compiler, gtally_status status,
                                 gtally_error *error)
{
    char said[400];
    const bool has_ended = status == GTALLY_ERROR_IO &&
                           gtally_child_wait(&compiler->child, gtally_deadline_after(1000));
    gtally_read_printed(compiler->child.printed, GTALLY_EXCERPT_START, said, sizeof said);
    const int ending = gtally_child_stop(&compiler->child);
    const char *quote = *said ? ". It said: " : "";
    if (status == GTALLY_ERROR_MEMORY)
        return GTALLY_FAIL_MEMORY(error);
    if (!has_ended)
        return GTALLY_FAIL(error, GTALLY_ERROR_TIMEOUT,
                           "the compiler did not finish within %g s; raise the time limit if the "
                           "shader is that large%s%s",
                           compiler->timeout_ms / 1000.0, quote, said);
    if (WIFSIGNALED(ending))
        return GTALLY_FAIL(error, GTALLY_ERROR_DRIVER, "the compiler crashed (%s)%s%s",
                           strsignal(WTERMSIG(ending)), quote, said);
    return GTALLY_FAIL(error, GTALLY_ERROR_DRIVER, "the compiler quit with status %d%s%s",
                       WEXITSTATUS(ending), quote, said);
}

static gtally_status exchange(gtally_compiler *compiler, const gtally_compiler_message *request,
                              gtally_compiler_message *reply, uint32_t timeout_ms,
                              gtally_error *error)
{
    const uint64_t deadline = gtally_deadline_after(timeout_ms);
    gtally_status status = gtally_compiler_message_send(compiler->child.socket, request, deadline);
    if (status == GTALLY_OK)
        status = gtally_compiler_message_receive(compiler->child.socket, reply, deadline);
    if (status != GTALLY_OK)
        return explain_end(compiler, status, error);
    gtally_clear_printed(compiler->child.printed);
    const char *refusal = gtally_json_string(reply->json, "error");
    if (!refusal)
        return GTALLY_OK;
    gtally_error_format(error, "%s", refusal);
    return GTALLY_ERROR_INPUT;
}

static gtally_status open_driver(gtally_compiler *compiler, gtally_error *error)
{
    const gtally_compiler_route *route = compiler->route;
    const gtally_adapter_info *adapter = compiler->adapter;
    const gtally_compiler_message request = {
        json_pack("{ss ss* sI}", "do", "open", "device_name", route->device_name, "driver_id",
                  (json_int_t)adapter->driver_id),
        {{adapter->uuid, sizeof adapter->uuid},
         {route->driver, route->driver ? strlen(route->driver) : 0}},
        2};
    gtally_compiler_message reply = {0};
    const gtally_status status = exchange(compiler, &request, &reply, 0, error);
    const char *back_end = gtally_json_string(reply.json, "back_end");
    snprintf(compiler->back_end, sizeof compiler->back_end, "%s", back_end ? back_end : "");
    json_decref(request.json);
    gtally_compiler_message_release(&reply);
    return status;
}

static gtally_status start(gtally_compiler *compiler, gtally_error *error)
{
    if (!compiler->timeout_ms)
        compiler->timeout_ms = GTALLY_DEFAULT_TIMEOUT_MS;
    if (compiler->child.pid)
        return GTALLY_OK;
    char *program = NULL;
    gtally_status status = gtally_installed_path(GTALLY_COMPILER_PROGRAM, &program, error);
    if (status != GTALLY_OK)
        return status;
    const gtally_compiler_route *route = compiler->route;
    const char *words[32] = {0};
    size_t count = 0;
    while (route && route->launcher && route->launcher[count] &&
           count + 2 < GTALLY_COUNT_OF(words)) {
        words[count] = route->launcher[count];
        count++;
    }
    words[count] = program;
    gtally_environment environment = {0};
    gtally_environment_copy(&environment, environ);
    gtally_environment_put(&environment, route ? route->environment : NULL);
    gtally_environment_put(&environment, compiler->environment);
    const gtally_child_params params = {words, &environment, .socket = GTALLY_SOCKET_EXTRA};
    status = gtally_child_start(&compiler->child, &params, error);
    gtally_environment_release(&environment);
    free(program);
    if (status == GTALLY_OK && route)
        status = open_driver(compiler, error);
    if (status != GTALLY_OK)
        gtally_compiler_stop(compiler);
    return status;
}

gtally_status gtally_compiler_ask(gtally_compiler *compiler, const gtally_compiler_message *request,
                                  gtally_compiler_message *reply, gtally_error *error)
{
    *reply = (gtally_compiler_message){0};
    const gtally_status status = start(compiler, error);
    return status == GTALLY_OK ? exchange(compiler, request, reply, compiler->timeout_ms, error)
                               : status;
}

void gtally_compiler_stop(gtally_compiler *compiler)
{
    gtally_child_stop(&compiler->child);
}
