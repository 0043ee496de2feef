/* OpenMetrics, as Prometheus and promtool take it. Every server here is the test's own, on
 * loopback. Check ends them with the test's process group. */
#include "telemetry/cases.h"

#include <stdio.h>
#include <stdlib.h>

#define HOSTILE_NAME "a\"} 1 \\n \\ <b>=x\033[2J\xff"
#define CURL "curl --silent --noproxy '*' --globoff "

static void add_cards(void)
{
    cards_add_typical(FIRST_CARD);
    cards_add_file("product_name", HOSTILE_NAME);
    cards_add_typical(SECOND_CARD);
    cards_add_file("power/runtime_status", "suspended\n");
    test_write_file("own.ini",
                    "[counter load.x]\nformula = device.busy\ndescription = A \"quote\" and a \\\n"
                    "[counter load_x]\nformula = device.busy * 2\n"
                    "[counter missing]\nformula = device.busy * 3\n"
                    "[counter load.sum]\nformula = device.busy * 4\n");
}

/* Runs a command until it prints something, and gives the first line. */
static char *await(const char *command)
{
    char *line = test_run_ok("for i in $(seq 400); do %s | grep -m1 . && exit; sleep 0.1; done; "
                             "cat *.log; exit 1",
                             command)
                     .out;
    line[strcspn(line, "\n")] = '\0';
    return line;
}

/* Gives its address and port. */
static const char *start_monitor(const char *options)
{
    test_run_ok("with-cards gputally monitor %s >monitor.out 2>monitor.log &", options);
    return await("sed -n 's|.*serving http://\\(.*\\)/metrics$|\\1|p' monitor.log");
}

START_TEST(promtool_accepts_every_counter)
{
    add_cards();
    test_run_ok("with-cards gputally monitor -f own.ini -c all --format openmetrics -o page");
    test_run_ok("promtool check metrics <page");
    const char *page = test_read_file("page");
    test_assert_contains(page, "# UNIT gputally_gpu_clock_hertz hertz\n");
    test_assert_contains(page, "\ngputally_gpu_clock_hertz{adapter=\"" FIRST_CARD
                               "\",counter=\"gpu.clock\"} 1500000000\n");
    test_assert_contains(page, "counter=\"busy.ta\",quality=\"estimated\"} 1\n");
    ck_assert_ptr_null(strchr(page, '\033'));
}
END_TEST

/* The one result of a query, once there is one. */
static json_t *ask(const char *prometheus, const char *query)
{
    char command[512];
    snprintf(command, sizeof command,
             CURL "http://%s/api/v1/query --data-urlencode 'query=%s' | grep '\"metric\"'",
             prometheus, query);
    const json_t *answer = test_parse_json(await(command));
    const json_t *results = json_object_get(json_object_get(answer, "data"), "result");
    ck_assert_uint_eq(json_array_size(results), 1);
    return json_array_get(results, 0);
}

static const char *number_of(const json_t *result)
{
    return json_string_value(json_array_get(json_object_get(result, "value"), 1));
}

static const char *label_of(const json_t *result, const char *label)
{
    return test_row_text(json_object_get(result, "metric"), label);
}

START_TEST(prometheus_scrapes_it)
{
    add_cards();
    char settings[512];
    snprintf(settings, sizeof settings,
             "global: {scrape_interval: 1s}\n"
             "scrape_configs: [{job_name: gpus, static_configs: [{targets: ['%s']}]}]\n",
             start_monitor("--listen 0 -i 200ms -f own.ini -s monitor -c 'load*,missing'"));
    test_write_file("prometheus.yml", settings);
    test_run_ok("prometheus --config.file=prometheus.yml --storage.tsdb.path=data "
                "--web.listen-address=127.0.0.1:0 >prometheus.log 2>&1 &");
    const char *prometheus = await("sed -n 's/.*\"Listening on\" address=//p' prometheus.log");

    ck_assert_str_eq(number_of(ask(prometheus, "gputally_gpu_power_watts")), "41.5");
    ck_assert_str_eq(number_of(ask(prometheus, "gputally_device_busy_ratio")), "0.25");
    ck_assert_str_eq(number_of(ask(prometheus, "sum(gputally_load_x)")), "75");
    ck_assert_str_eq(number_of(ask(prometheus, "gputally_missing_value")), "75");
    const json_t *asleep =
        ask(prometheus, "gputally_missing{counter=\"gpu.power\",reason=\"asleep\"}");
    ck_assert_str_eq(label_of(asleep, "adapter"), SECOND_CARD);
    const json_t *info = ask(prometheus, "gputally_adapter_info{adapter=\"" FIRST_CARD "\"}");
    test_assert_contains(label_of(info, "name"), "a\"} 1 \\n \\ <b>=x");
    ck_assert_str_eq(test_read_file("monitor.out"), "");
}
END_TEST

static const struct {
    const char *given;
    const char *bound;
} places[] = {{"0", "127.0.0.1:"},
              {":0", "127.0.0.1:"},
              {"localhost:0", "127.0.0.1:"},
              {"127.0.0.2:0", "127.0.0.2:"}};

START_TEST(it_listens_on_loopback_unless_told_where)
{
    cards_add_typical(FIRST_CARD);
    char options[64];
    snprintf(options, sizeof options, "--listen %s", places[_i].given);
    const char *address = start_monitor(options);
    ck_assert_msg(strstr(address, places[_i].bound) == address, "%s", address);
}
END_TEST

static const char *fetch(const char *address, const char *path, const char *options)
{
    return test_run_ok(CURL "%s -o /dev/null -w '%%{http_code} %%{content_type}' http://%s%s",
                       options, address, path)
        .out;
}

START_TEST(it_serves_one_page_in_either_format)
{
    cards_add_typical(FIRST_CARD);
    const char *address = start_monitor("--listen 0 -i 20ms");
    char command[256];
    snprintf(command, sizeof command, CURL "--fail http://%s/metrics", address);
    await(command);
    test_assert_contains(fetch(address, "/metrics", ""), "200 text/plain; version=0.0.4");
    test_assert_contains(
        fetch(address, "/metrics?a=b", "-H 'Accept: application/openmetrics-text'"),
        "200 application/openmetrics-text; version=1.0.0");
    test_assert_contains(fetch(address, "/metrics", "--head"), "200 ");
    test_assert_contains(fetch(address, "/", ""), "404 ");
    test_assert_contains(fetch(address, "/metrics", "-X POST"), "501 ");
}
END_TEST

START_TEST(there_is_no_page_before_the_first_reading)
{
    cards_add_typical(FIRST_CARD);
    test_assert_contains(fetch(start_monitor("--listen 0 -i 30min"), "/metrics", ""), "503 ");
}
END_TEST

START_TEST(a_port_in_use_is_named)
{
    cards_add_typical(FIRST_CARD);
    const char *address = start_monitor("--listen 0");
    const test_output second = test_run("with-cards gputally monitor -n 1 --listen %s", address);
    ck_assert_int_eq(second.status, 2);
    test_assert_contains(second.err, address);
    test_assert_contains(second.err, "Address already in use");
}
END_TEST

void add_serving_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "serving");
    tcase_add_loop_test(tests, it_listens_on_loopback_unless_told_where, 0, COUNT_OF(places));
    tcase_add_test(tests, it_serves_one_page_in_either_format);
    tcase_add_test(tests, there_is_no_page_before_the_first_reading);
    tcase_add_test(tests, a_port_in_use_is_named);
    if (!test_has_program("prometheus") || !test_has_program("promtool")) {
        test_skip("Prometheus as a client", "prometheus and promtool are not on PATH");
        return;
    }
    tcase_add_test(tests, promtool_accepts_every_counter);
    tcase_add_test(tests, prometheus_scrapes_it);
}
