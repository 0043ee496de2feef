/* What the session tests share: one host and one session, and short ways to record and read. */
#ifndef TESTS_SESSION_RECORDING_H
#define TESTS_SESSION_RECORDING_H

#include "session/host.h"
#include "support/drivers.h"
#include "support/suite.h"

enum { PIXELS = 64 * 64, MAX_COUNTERS = 16 };

#define WAIT_LIMIT_NS UINT64_C(60000000000)

extern test_host *host;
extern gtally_session *session;

typedef struct recording {
    VkCommandBuffer commands;
    gtally_list list;
} recording;

/* A case whose tests end by destroying the session and the host, after which neither the validation
 * layer nor the simulated driver may have complained. */
TCase *add_session_case(Suite *suite, const char *name);

void add_known_answer_tests(Suite *suite);
void add_secondary_tests(Suite *suite);
void add_misuse_tests(Suite *suite);
void add_simulated_tests(Suite *suite);
void add_installed_tests(Suite *suite);

/* On the driver that the test has already chosen. */
void open_session(test_host_options options, bool lend_queue);

/* A loop test runs once for each driver and each way of resetting queries. Each counter gets a
 * pass of its own. */
typedef enum reset_way { RESET_ON_HOST, RESET_IN_LIST, RESET_ON_LENT_QUEUE, RESET_WAYS } reset_way;
int setup_count(void);
reset_way open_setup(int setup, const char *counters);
reset_way open_setup_with(int setup, const char *counters, uint32_t max_raw_per_pass);

uint32_t pass_count(void);
recording begin_list_on(VkCommandBuffer commands, uint32_t family, uint32_t pass, uint32_t flags);
recording begin_primary(uint32_t pass);
void end_list(recording on);    /* and its command buffer */
void submit_list(recording on); /* ends it first */

/* A sample of one dispatch, or of one draw. */
void sample_dispatch(recording on, uint64_t id, uint32_t groups);
void sample_draw(recording on, uint64_t id, VkPipeline pipeline, uint32_t triangles,
                 uint32_t view_mask);

/* Ends the session and waits for it. */
void finish(void);

gtally_value value_of(uint64_t id, const char *counter);
double number_of(uint64_t id, const char *counter); /* which must be present */
gtally_sample_span span_of(uint64_t id);

#endif
