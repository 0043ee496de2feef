/* Checks of gtally.events/1: what the plugin declares, and what it reports of a program. The sink
 * itself refuses a call that breaks the contract, so these are of what only a whole run shows. */
#include "core/plan/plan_json.h"
#include "launch/known_run.h"
#include "plugin_check/checker.h"
#include "plugin_check/supervisor.h"
#include "run/read/contents.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#define OWN_PREFIX "GPUTALLY_"

/* Between a device's clock, once converted, and the host's. */
#define TOLERANCE_NS "1000000"

/* The samples of the plugin's API, given its plan. */
#define OF_PLAN \
    " FROM submits u JOIN recordings r ON r.id = u.recording JOIN queues q ON q.id = u.queue" \
    " JOIN devices d ON d.id = q.device JOIN samples s ON s.id >= u.first_sample AND" \
    " s.id < u.first_sample + u.sample_count WHERE d.plan = ?"

enum { REPEATS = 2 };

gtally_status gtally_test_variables(gtally_plugin_checker *checker, gtally_error *detail)
{
    const gtally_ext_events *events = checker->loaded->api.events;
    if (!events->variable_count)
        return GTALLY_FAULT(detail, "it has no variable, so nothing loads it into a program");
    for (uint32_t i = 0; i < events->variable_count; i++) {
        const gtally_event_variable *variable = &events->variables[i];
        const unsigned char separator = (unsigned char)variable->separator;
        if (strncmp(variable->name, OWN_PREFIX, strlen(OWN_PREFIX)) == 0)
            return GTALLY_FAULT(detail, "%s is the host's to set", variable->name);
        if (isalnum(separator) || (separator && strchr("/.", separator)))
            return GTALLY_FAULT(detail, "the separator of %s can be a part of any path",
                                variable->name);
        for (uint32_t j = 0; j < i; j++) {
            if (strcmp(events->variables[j].name, variable->name) == 0)
                return GTALLY_FAULT(detail, "it lists %s twice", variable->name);
        }
        gtally_error_format(detail, "%s%s%s", i ? detail->message : "", i ? ", " : "",
                            variable->name);
    }
    return GTALLY_OK;
}

gtally_status gtally_test_event_tables(gtally_plugin_checker *checker, gtally_error *detail)
{
    const gtally_counter_table *table = checker->table;
    for (uint32_t i = 0; i < table->sampler_count; i++) {
        const gtally_sampler_info *sampler = &table->samplers[i];
        if (sampler->delivery == GTALLY_DELIVERY_EVENTS)
            continue;
        if (sampler->delivery != GTALLY_DELIVERY_STREAM ||
            sampler->finest_scope != GTALLY_SCOPE_DEVICE)
            return GTALLY_FAULT(
                detail,
                "the sampler %s is for Vulkan's work, which this plugin never sees; "
                "give it a plugin of its own",
                sampler->name);
        if (sampler->flags & GTALLY_SAMPLER_ISOLATES)
            return GTALLY_FAULT(detail, "the sampler %s isolates, but does not deliver with events",
                                sampler->name);
    }
    const gtally_counter *time = NULL;
    if (gtally_catalog_find(checker->catalog, "gpu.time", &time, NULL) != GTALLY_OK ||
        strcmp(time->origin, checker->loaded->listing.name) != 0)
        return GTALLY_FAULT(detail, "it must define gpu.time, in ns, from a sampler that has "
                                    "GTALLY_SAMPLER_TIMING");
    return GTALLY_OK;
}

/* The run's next plan of the plugin's API, from `*index` on. */
static const gtally_plan *next_plan(const gtally_plugin_checker *checker, uint32_t *index)
{
    for (const gtally_plan *plan; (plan = gtally_run_plan(checker->run, *index)); ++*index) {
        if (gtally_plan_api(plan) && strcmp(gtally_plan_api(plan), checker->loaded->api.name) == 0)
            return plan;
    }
    return NULL;
}

static gtally_status add_number(void *sum, sqlite3_stmt *row, gtally_error *error)
{
    (void)error;
    *(int64_t *)sum += sqlite3_column_int64(row, 0);
    return GTALLY_OK;
}

/* Sums a query over those plans. Its second parameter, if it has one, is the present time. */
static gtally_status count(const gtally_plugin_checker *checker, const char *sql, int64_t *sum,
                           gtally_error *detail)
{
    *sum = 0;
    gtally_status status = GTALLY_OK;
    for (uint32_t i = 0; status == GTALLY_OK && next_plan(checker, &i); i++)
        status = gtally_run_select(checker->run, sql,
                                   (const int64_t[]){i, (int64_t)gtally_monotonic_ns()}, add_number,
                                   sum, detail);
    return status;
}

static gtally_status record_program(const gtally_plugin_checker *checker, const char *path,
                                    gtally_error *detail)
{
    const char *const options[] = {NULL, "record",       "--quiet", "--repeat=2", "--warmup=0",
                                   "-c", "gpu.time,all", "-o",      path,         "--"};
    const char **words = gtally_join_words(options, GTALLY_COUNT_OF(options), checker->program);
    if (!words)
        return GTALLY_FAIL_MEMORY(detail);
    const gtally_known_run run = {.launcher = checker->launcher,
                                  .timeout_ns = checker->timeout_ns,
                                  .scenario = "recording",
                                  .plugin_path = checker->folder};
    const gtally_status status = gtally_known_run_command(&run, words, detail);
    free(words);
    return status;
}

gtally_status gtally_test_recording(gtally_plugin_checker *checker, gtally_error *detail)
{
    if (!*checker->program)
        return GTALLY_FAIL(detail, GTALLY_CHECK_SKIPPED,
                           "to check what it reports, name a program that uses %s after '--'",
                           checker->loaded->api.name);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/run.gtally", checker->folder);
    int64_t events = 0;
    gtally_status status = record_program(checker, path, detail);
    if (status == GTALLY_OK)
        status = gtally_run_open(path, &checker->run, detail);
    if (status == GTALLY_OK)
        status = count(checker, "SELECT count(*)" OF_PLAN " AND r.repeat = 0 AND r.pass = 0",
                       &events, detail);
    if (status != GTALLY_OK)
        return status;
    return events ? GTALLY_FAIL(detail, GTALLY_OK, "%lld event%s", (long long)events,
                                events == 1 ? "" : "s")
                  : GTALLY_FAULT(detail, "it reported no event of '%s'", *checker->program);
}

gtally_status gtally_test_event_times(gtally_plugin_checker *checker, gtally_error *detail)
{
    static const struct {
        const char *sql, *fault;
    } rules[] = {
        {"SELECT count(*)" OF_PLAN " AND s.start_ns = 0",
         "have no times; if the program waits for its work, collect them before it ends"},
        {"SELECT count(*)" OF_PLAN " AND s.start_ns + " TOLERANCE_NS " < u.submit_ns",
         "start before their submit; convert times to CLOCK_MONOTONIC"},
        {"SELECT count(*)" OF_PLAN " AND s.start_ns + s.duration_ns > ? + " TOLERANCE_NS,
         "end in the future; convert times to CLOCK_MONOTONIC"},
    };
    for (size_t i = 0; i < GTALLY_COUNT_OF(rules); i++) {
        int64_t events;
        const gtally_status status = count(checker, rules[i].sql, &events, detail);
        if (status != GTALLY_OK)
            return status;
        if (events)
            return GTALLY_FAULT(detail, "%lld events %s", (long long)events, rules[i].fault);
    }
    return GTALLY_OK;
}

/* One plan's samples, summed. */
typedef struct event_sums {
    const gtally_plan *plan;
    gtally_evaluator *evaluator;
    double *row;
    gtally_value *values;
    double *by_repeat; /* for each column */
    double time_ns, duration_ns;
} event_sums;

static gtally_status add_sample(void *user_data, sqlite3_stmt *sample, gtally_error *detail)
{
    event_sums *sums = user_data;
    const gtally_pass *pass = gtally_plan_pass(sums->plan, (uint32_t)sqlite3_column_int(sample, 1));
    if (!pass || !pass->column_count)
        return GTALLY_OK;
    for (uint32_t i = 0; i < gtally_plan_column_count(sums->plan); i++)
        sums->row[i] = gtally_raw_missing(GTALLY_MISSING_NOT_SAMPLED);
    memcpy(sums->row + pass->first_column, sqlite3_column_blob(sample, 3),
           pass->column_count * sizeof *sums->row);
    for (uint32_t i = pass->first_column; i < pass->first_column + pass->column_count; i++) {
        const gtally_column *column = gtally_plan_column(sums->plan, i);
        if (gtally_raw_reason(sums->row[i]) == GTALLY_MISSING_UNDEFINED)
            return GTALLY_FAULT(detail, "%s.%s is no number; say why with gtally_raw_missing",
                                column->block, column->event_name);
        if (!gtally_raw_reason(sums->row[i]))
            sums->by_repeat[REPEATS * i + sqlite3_column_int(sample, 0)] += sums->row[i];
    }
    gtally_evaluate(sums->evaluator, sums->row, NULL, sums->values);
    if (!sums->values->missing) {
        sums->time_ns += sums->values->number;
        sums->duration_ns += sqlite3_column_double(sample, 2);
    }
    return GTALLY_OK;
}

static gtally_status judge_sums(const event_sums *sums, gtally_error *detail)
{
    if (fabs(sums->time_ns - sums->duration_ns) > 0.02 * sums->duration_ns)
        return GTALLY_FAULT(detail, "gpu.time adds up to %.0f ns, and its events last %.0f ns",
                            sums->time_ns, sums->duration_ns);
    const gtally_column *column;
    for (size_t i = 0; (column = gtally_plan_column(sums->plan, (uint32_t)i)); i++) {
        const double *totals = &sums->by_repeat[REPEATS * i];
        if (column->repeatable && fabs(totals[0] - totals[1]) > 1e-9 * fabs(totals[0]))
            return GTALLY_FAULT(
                detail,
                "%s.%s is said to be repeatable, but was %.15g and then %.15g; does "
                "the program do the same work each time?",
                column->block, column->event_name, totals[0], totals[1]);
    }
    return GTALLY_OK;
}

static gtally_status check_values(const gtally_plugin_checker *checker, uint32_t index,
                                  gtally_error *detail)
{
    const gtally_plan *plan = gtally_run_plan(checker->run, index);
    const size_t columns = gtally_plan_column_count(plan) + 1;
    event_sums sums = {.plan = plan,
                       .row = calloc(columns, sizeof(double)),
                       .values = calloc(gtally_plan_counter_count(plan), sizeof(gtally_value)),
                       .by_repeat = calloc(REPEATS * columns, sizeof(double))};
    gtally_status status = sums.row && sums.values && sums.by_repeat
                               ? gtally_evaluator_create(plan, &sums.evaluator, detail)
                               : GTALLY_FAIL_MEMORY(detail);
    if (status == GTALLY_OK)
        status =
            gtally_run_select(checker->run, "SELECT r.repeat, s.pass, s.duration_ns, s.raw" OF_PLAN,
                              (const int64_t[]){index}, add_sample, &sums, detail);
    if (status == GTALLY_OK)
        status = judge_sums(&sums, detail);
    gtally_evaluator_destroy(sums.evaluator);
    free(sums.row);
    free(sums.values);
    free(sums.by_repeat);
    return status;
}

gtally_status gtally_test_event_values(gtally_plugin_checker *checker, gtally_error *detail)
{
    gtally_status status = GTALLY_OK;
    for (uint32_t i = 0; status == GTALLY_OK && next_plan(checker, &i); i++)
        status = check_values(checker, i, detail);
    return status;
}

gtally_status gtally_test_event_pipelines(gtally_plugin_checker *checker, gtally_error *detail)
{
    int64_t unsteady, shared;
    gtally_status status = count(checker,
                                 "SELECT 1" OF_PLAN " AND s.pipeline GROUP BY s.pipeline"
                                 " HAVING min(r.repeat) = max(r.repeat)",
                                 &unsteady, detail);
    if (status == GTALLY_OK)
        status = count(checker,
                       "SELECT 1 FROM pipelines WHERE id IN (SELECT s.pipeline" OF_PLAN
                       ") GROUP BY hash HAVING count(*) > 1",
                       &shared, detail);
    if (status != GTALLY_OK)
        return status;
    if (unsteady)
        return GTALLY_FAULT(detail,
                            "%lld pipelines are in only one of two runs; make hashes and names of "
                            "the code, and of no address",
                            (long long)unsteady);
    return shared ? GTALLY_FAULT(detail, "pipelines of different names have one hash") : GTALLY_OK;
}
