/* An HTTP server for one page, /metrics. It has no thread: it serves only inside
 * gtally_server_run. The process must ignore SIGPIPE. */
#ifndef GTALLY_MONITOR_SERVER_H
#define GTALLY_MONITOR_SERVER_H

#include <gputally/abi/status.h>
#include <stdbool.h>
#include <sys/socket.h>

typedef struct gtally_listen_address {
    struct sockaddr_storage socket;
    socklen_t length;
} gtally_listen_address;

/* "PORT" and ":PORT" are on loopback; "ADDRESS:PORT" and "[ADDRESS]:PORT" say where. No name but
 * "localhost" is taken, so nothing is looked up. Port 0 is any free one. */
gtally_status gtally_parse_listen_address(const char *text, gtally_listen_address *address,
                                          gtally_error *error);
bool gtally_address_is_loopback(const gtally_listen_address *address);

typedef struct gtally_server gtally_server;

gtally_status gtally_server_open(const gtally_listen_address *address, gtally_server **server,
                                 gtally_error *error);
void gtally_server_close(gtally_server *server);

/* "http://127.0.0.1:9400/metrics". Lives as long as the server. */
const char *gtally_server_url(const gtally_server *server);

/* Takes over `text`, which is from malloc. While it is NULL, the answer is "unavailable". */
void gtally_server_publish(gtally_server *server, char *text);

void gtally_server_run(gtally_server *server, uint64_t duration_ns);

#endif
