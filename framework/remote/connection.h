/* An analysis's end of the link to an agent, here or through ssh. It leaves this process's signals
 * and environment alone. For one thread at a time. */
#ifndef GTALLY_REMOTE_CONNECTION_H
#define GTALLY_REMOTE_CONNECTION_H

#include "remote/channel.h"

#include <gputally/analysis.h>

typedef struct gtally_connection gtally_connection;

/* `alarm` is an eventfd that does not block, and outlives the connection. Any write to it cancels
 * the call that is waiting, or the next one. */
gtally_status gtally_connection_open(const gtally_connect_params *params, int alarm,
                                     gtally_connection **connection, gtally_error *error);

/* Returns once the agent has tidied up, or has been given some seconds to. Accepts NULL. */
void gtally_connection_close(gtally_connection *connection);

/* The agent's private folder; NULL if the agent is on this machine, and can use our files. */
const char *gtally_connection_folder(const gtally_connection *connection);

/* After a lost link, these and all later calls fail with GTALLY_ERROR_IO. */
gtally_status gtally_connection_send(gtally_connection *connection, gtally_message message,
                                     gtally_error *error);

typedef void (*gtally_data_visitor)(void *user_data, const gtally_message *data);

/* Sends a request, and shows `visit` each DATA of its answer, and each message of a RUN's command.
 * `visit` may be NULL. A RUN gives the command's exit status, which is not negative; any other
 * request gives its status. The alarm cancels a RUN, and stays set for the caller to take. */
gtally_status gtally_connection_ask(gtally_connection *connection, gtally_message request,
                                    gtally_data_visitor visit, void *user_data,
                                    gtally_error *error);

/* Whether the alarm was set. It is then cleared. */
bool gtally_connection_take_alarm(gtally_connection *connection);

#endif
