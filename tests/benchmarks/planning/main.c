/* bench-planning: the CPU time to plan all of GPUPerfAPI's counters for each of AMD's generations,
 * and to evaluate one sample of them, beside plain loops that sum the same raw values. */
#include <gputally/plan.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* The rows are evaluated in turn, so that branches cannot be learnt from one. */
enum { ROUNDS = 51, ROWS = 16, TURNS = 8 };

enum { PLANNING, EVALUATION, PLAIN_LOOP, INTEGER_LOOP, MEASUREMENTS };

static gtally_error error;
static volatile double sink;

static void require(bool condition)
{
    if (!condition) {
        fprintf(stderr, "bench-planning: %s\n", error.message[0] ? error.message : "out of memory");
        exit(EXIT_FAILURE);
    }
}

static double cpu_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

/* GPUPerfAPI's counters are those with a UUID. */
static char *list_counters(gtally_adapter *adapter)
{
    gtally_catalog *catalog;
    require(gtally_catalog_create(adapter, NULL, &catalog, &error) == GTALLY_OK);
    char *names;
    size_t length;
    FILE *list = open_memstream(&names, &length);
    require(list);
    const gtally_counter *counter;
    for (uint32_t i = 0; (counter = gtally_catalog_counter(catalog, i)); i++)
        if (memcmp(counter->uuid, (uint8_t[sizeof counter->uuid]){0}, sizeof counter->uuid) != 0)
            fprintf(list, "%s%s", ftell(list) ? "," : "", counter->name);
    require(fclose(list) == 0);
    gtally_catalog_destroy(catalog);
    return names;
}

/* From nothing but loaded plugins: it builds the tables, and parses and compiles the formulas. */
static gtally_plan *plan_afresh(gtally_context *context, const char *target, const char *counters)
{
    const gtally_plan_params params = {.struct_size = sizeof params, .counters = counters};
    gtally_adapter *adapter;
    gtally_catalog *catalog;
    gtally_plan *plan;
    require(gtally_adapter_open_target(context, target, &adapter, &error) == GTALLY_OK);
    require(gtally_catalog_create(adapter, NULL, &catalog, &error) == GTALLY_OK);
    require(gtally_plan_create(catalog, &params, &plan, &error) == GTALLY_OK);
    gtally_catalog_destroy(catalog);
    gtally_adapter_close(adapter);
    return plan;
}

static __attribute__((noinline)) double sum_plainly(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

/* As the driver delivers them, which leaves the compiler free to reorder the additions. */
static __attribute__((noinline)) double sum_integers(const uint64_t *values, size_t count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return (double)sum;
}

static void time_rows(const gtally_plan *plan, double times_us[MEASUREMENTS][ROUNDS])
{
    const size_t width = gtally_plan_column_count(plan);
    double *rows = calloc(ROWS * width, sizeof *rows);
    uint64_t *integers = calloc(ROWS * width, sizeof *integers);
    gtally_value *values = calloc(gtally_plan_counter_count(plan), sizeof *values);
    gtally_evaluator *evaluator;
    require(rows && integers && values);
    require(gtally_evaluator_create(plan, &evaluator, &error) == GTALLY_OK);
    for (size_t i = 0; i < ROWS * width; i++)
        rows[i] = (double)(integers[i] = (uint64_t)random() % (1U << 20));
    for (int round = 0; round < ROUNDS; round++) {
        for (int what = EVALUATION; what < MEASUREMENTS; what++) {
            const double start = cpu_us();
            for (size_t turn = 0; turn < ROWS * TURNS; turn++) {
                const size_t first = turn % ROWS * width;
                if (what == EVALUATION)
                    gtally_evaluate(evaluator, rows + first, NULL, values);
                else
                    sink = what == PLAIN_LOOP ? sum_plainly(rows + first, width)
                                              : sum_integers(integers + first, width);
            }
            times_us[what][round] = (cpu_us() - start) / (ROWS * TURNS);
        }
    }
    gtally_evaluator_destroy(evaluator);
    free(values);
    free(integers);
    free(rows);
}

static int compare_times(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

static void measure(gtally_context *context, const char *target)
{
    gtally_adapter *adapter;
    require(gtally_adapter_open_target(context, target, &adapter, &error) == GTALLY_OK);
    char *counters = list_counters(adapter);
    gtally_adapter_close(adapter);

    double times_us[MEASUREMENTS][ROUNDS];
    gtally_plan *plan = NULL;
    for (int round = 0; round < ROUNDS; round++) {
        gtally_plan_destroy(plan);
        const double start = cpu_us();
        plan = plan_afresh(context, target, counters);
        times_us[PLANNING][round] = cpu_us() - start;
    }
    time_rows(plan, times_us);
    double median[MEASUREMENTS];
    for (int what = 0; what < MEASUREMENTS; what++) {
        qsort(times_us[what], ROUNDS, sizeof(double), compare_times);
        median[what] = times_us[what][ROUNDS / 2];
    }
    printf("%-7s %8u %6u %6u %8.2f %11.2f %8.2f %6.2f %11.2f %6.2f\n", target,
           gtally_plan_counter_count(plan), gtally_plan_pass_count(plan),
           gtally_plan_column_count(plan), median[PLANNING] / 1e3, median[EVALUATION],
           median[PLAIN_LOOP], median[EVALUATION] / median[PLAIN_LOOP], median[INTEGER_LOOP],
           median[EVALUATION] / median[INTEGER_LOOP]);
    gtally_plan_destroy(plan);
    free(counters);
}

int main(void)
{
    static const char *const targets[] = {"gfx9", "gfx10", "gfx103", "gfx11", "gfx12"};
    gtally_context *context;
    require(gtally_context_create(NULL, &context, &error) == GTALLY_OK);
    puts("target  counters passes    raw  plan ms evaluate us  loop us  ratio u64 loop us  ratio");
    for (size_t i = 0; i < sizeof targets / sizeof *targets; i++)
        measure(context, targets[i]);
    gtally_context_destroy(context);
    return EXIT_SUCCESS;
}
