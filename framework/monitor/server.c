#include "monitor/server.h"

#include "records/settings.h"
#include "util/error.h"

#include <arpa/inet.h>
#include <errno.h>
#include <event2/buffer.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/listener.h>
#include <gputally/abi/helpers.h>
#include <netdb.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define LOOPBACK "127.0.0.1"
#define PLAIN_TEXT "text/plain; charset=utf-8"

enum { MAX_HEADER_BYTES = 16 << 10, IDLE_TIMEOUT_S = 30, BACKLOG = 64 };

struct gtally_server {
    struct event_base *events;
    struct evhttp *http;
    struct evconnlistener *listener; /* the http's */
    char *text;
    char url[128];
};

gtally_status gtally_parse_listen_address(const char *text, gtally_listen_address *address,
                                          gtally_error *error)
{
    const char *colon = strrchr(text, ':');
    const bool is_bracketed = text[0] == '[' && colon && colon > text && colon[-1] == ']';
    const size_t host_length = colon ? (size_t)(colon - text) - 2 * is_bracketed : 0;
    char host[NI_MAXHOST];
    snprintf(host, sizeof host, "%.*s", (int)MIN(host_length, sizeof host), text + is_bracketed);
    if (!host[0] || strcasecmp(host, "localhost") == 0)
        strcpy(host, LOOPBACK);

    uint32_t port = 0;
    const bool has_port =
        gtally_parse_count(colon ? colon + 1 : text, 0, UINT16_MAX, &port, NULL) == GTALLY_OK;
    /* inet_pton, unlike getaddrinfo, does not take "0" for every interface. */
    struct sockaddr_in four = {.sin_family = AF_INET, .sin_port = htons((uint16_t)port)};
    struct sockaddr_in6 six = {.sin6_family = AF_INET6, .sin6_port = four.sin_port};
    const bool is_four = inet_pton(AF_INET, host, &four.sin_addr) == 1;
    if (!has_port || !(is_four || (is_bracketed && inet_pton(AF_INET6, host, &six.sin6_addr) == 1)))
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "'%s' is no place to listen: give a port up to 65535, or a numeric "
                           "address with one, as in 9400, " LOOPBACK ":9400 or [::1]:9400",
                           text);
    address->length = is_four ? sizeof four : sizeof six;
    memcpy(&address->socket, is_four ? (void *)&four : (void *)&six, address->length);
    return GTALLY_OK;
}

bool gtally_address_is_loopback(const gtally_listen_address *address)
{
    const struct sockaddr_in *four = (const struct sockaddr_in *)&address->socket;
    const struct sockaddr_in6 *six = (const struct sockaddr_in6 *)&address->socket;
    if (address->socket.ss_family == AF_INET)
        return ntohl(four->sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    return IN6_IS_ADDR_LOOPBACK(&six->sin6_addr);
}

typedef struct address_text {
    char text[INET6_ADDRSTRLEN + 16];
} address_text;

static address_text format_address(const gtally_listen_address *address)
{
    char host[INET6_ADDRSTRLEN] = "";
    char port[8] = "";
    getnameinfo((const struct sockaddr *)&address->socket, address->length, host, sizeof host, port,
                sizeof port, NI_NUMERICHOST | NI_NUMERICSERV);
    address_text result;
    snprintf(result.text, sizeof result.text, strchr(host, ':') ? "[%s]:%s" : "%s:%s", host, port);
    return result;
}

static void reply(struct evhttp_request *request, int code, const char *type, const char *body)
{
    evhttp_add_header(evhttp_request_get_output_headers(request), "Content-Type", type);
    if (evhttp_request_get_command(request) != EVHTTP_REQ_HEAD &&
        evbuffer_add(evhttp_request_get_output_buffer(request), body, strlen(body)) != 0)
        code = HTTP_INTERNAL;
    evhttp_send_reply(request, code, NULL, NULL);
}

static void serve_metrics(struct evhttp_request *request, void *user_data)
{
    const gtally_server *server = user_data;
    const char *accepted = evhttp_find_header(evhttp_request_get_input_headers(request), "Accept");
    if (!server->text)
        reply(request, HTTP_SERVUNAVAIL, PLAIN_TEXT, "The first interval has not ended yet.\n");
    else if (accepted && strstr(accepted, "application/openmetrics-text"))
        reply(request, HTTP_OK, "application/openmetrics-text; version=1.0.0; charset=utf-8",
              server->text);
    else
        reply(request, HTTP_OK, "text/plain; version=0.0.4; charset=utf-8", server->text);
}

static void serve_other(struct evhttp_request *request, void *user_data)
{
    (void)user_data;
    reply(request, HTTP_NOTFOUND, PLAIN_TEXT, "gputally serves only /metrics.\n");
}

/* Out of descriptors, a waiting client would make the loop spin. The next run tries again. */
static void pause_accepting(struct evconnlistener *listener, void *user_data)
{
    (void)user_data;
    evconnlistener_disable(listener);
}

static gtally_status bind_server(gtally_server *server, const gtally_listen_address *address,
                                 gtally_error *error)
{
    server->listener = evconnlistener_new_bind(
        server->events, NULL, NULL,
        LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE, BACKLOG,
        (const struct sockaddr *)&address->socket, (int)address->length);
    if (!server->listener) {
        const int cause = errno;
        return GTALLY_FAIL(error, GTALLY_ERROR_IO,
                           "cannot listen on %s: %s; choose another port or address",
                           format_address(address).text, strerror(cause));
    }
    if (!evhttp_bind_listener(server->http, server->listener)) {
        evconnlistener_free(server->listener);
        return GTALLY_FAIL_MEMORY(error);
    }
    evconnlistener_set_error_cb(server->listener, pause_accepting);
    gtally_listen_address bound = *address;
    getsockname(evconnlistener_get_fd(server->listener), (struct sockaddr *)&bound.socket,
                &bound.length);
    snprintf(server->url, sizeof server->url, "http://%s/metrics", format_address(&bound).text);
    return GTALLY_OK;
}

gtally_status gtally_server_open(const gtally_listen_address *address, gtally_server **server,
                                 gtally_error *error)
{
    gtally_server *made = calloc(1, sizeof *made);
    if (made && (made->events = event_base_new()))
        made->http = evhttp_new(made->events);
    const gtally_status status =
        made && made->http && evhttp_set_cb(made->http, "/metrics", serve_metrics, made) == 0
            ? bind_server(made, address, error)
            : GTALLY_FAIL_MEMORY(error);
    if (status != GTALLY_OK) {
        gtally_server_close(made);
        return status;
    }
    evhttp_set_gencb(made->http, serve_other, NULL);
    evhttp_set_allowed_methods(made->http, EVHTTP_REQ_GET | EVHTTP_REQ_HEAD);
    evhttp_set_max_headers_size(made->http, MAX_HEADER_BYTES);
    evhttp_set_max_body_size(made->http, 0);
    evhttp_set_timeout(made->http, IDLE_TIMEOUT_S);
    *server = made;
    return GTALLY_OK;
}

void gtally_server_close(gtally_server *server)
{
    if (!server)
        return;
    if (server->http)
        evhttp_free(server->http);
    if (server->events)
        event_base_free(server->events);
    free(server->text);
    free(server);
}

const char *gtally_server_url(const gtally_server *server)
{
    return server->url;
}

void gtally_server_publish(gtally_server *server, char *text)
{
    free(server->text);
    server->text = text;
}

void gtally_server_run(gtally_server *server, uint64_t duration_ns)
{
    const struct timeval duration = {(time_t)(duration_ns / GTALLY_NS_PER_S),
                                     (suseconds_t)(duration_ns % GTALLY_NS_PER_S / 1000)};
    evconnlistener_enable(server->listener);
    if (event_base_loopexit(server->events, &duration) == 0)
        event_base_dispatch(server->events);
}
