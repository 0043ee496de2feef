/* Samples two pieces of work with a session. app.c makes the plan and the device. */
#include "app.h"

#include <inttypes.h>
#include <stdio.h>

enum { SMALL_FILL = 1, LARGE_FILL = 2, COUNTERS = 2 };

static void run_pass(const app *program, gtally_session *session, uint32_t pass)
{
    const gtally_list_params params = {
        .struct_size = sizeof params, .commands = program->commands, .pass = pass};
    gtally_list list;
    app_begin_commands(program);
    CHECK(gtally_session_begin_list(session, &params, &list, &app_error));

    CHECK(gtally_session_begin_sample(session, list, SMALL_FILL, NULL, &app_error));
    app_fill(program, 1);
    CHECK(gtally_session_end_sample(session, list, &app_error));

    CHECK(gtally_session_begin_sample(session, list, LARGE_FILL, NULL, &app_error));
    app_fill(program, 16);
    CHECK(gtally_session_end_sample(session, list, &app_error));

    CHECK(gtally_session_end_list(session, list, &app_error));
    app_run_commands(program);
}

static void print_sample(const gtally_plan *plan, gtally_session *session, uint64_t id)
{
    gtally_value values[COUNTERS];
    CHECK(gtally_session_result(session, id, values, COUNTERS, NULL, &app_error));
    for (uint32_t i = 0; i < COUNTERS; i++) {
        const gtally_counter *counter = gtally_plan_counter(plan, i);
        printf("sample %" PRIu64 ": %s ", id, counter->name);
        if (values[i].missing)
            printf("is missing: %s\n", gtally_missing_text(values[i].missing));
        else
            printf("= %.0f %s\n", values[i].number, counter->unit);
    }
}

int main(void)
{
    app program = app_create("gpu.time,compute.invocations");
    const gtally_session_params params = {.struct_size = sizeof params,
                                          .adapter = program.adapter,
                                          .plan = program.plan,
                                          .device = program.device,
                                          .device_info = program.device_info};
    gtally_session *session;
    CHECK(gtally_session_create(&params, &session, &app_error));

    for (uint32_t pass = 0; pass < gtally_plan_pass_count(program.plan); pass++)
        run_pass(&program, session, pass);
    CHECK(gtally_session_end(session, &app_error));
    CHECK(gtally_session_wait(session, UINT64_MAX, &app_error));
    print_sample(program.plan, session, SMALL_FILL);
    print_sample(program.plan, session, LARGE_FILL);

    gtally_session_destroy(session);
    app_destroy(&program);
    return 0;
}
