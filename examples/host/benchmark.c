/* Times a region, and fails if it is slower than in the stored base. The first run is the base.
 * Usage: benchmark BASE.gtally NEW.gtally */
#include "app.h"

#include <stdio.h>
#include <unistd.h>

enum { WARM_UP = 2, REPEATS = 10 };

static void measure(const char *path)
{
    app program = app_create("gpu.time");
    const gtally_session_params params = {sizeof params, .adapter = program.adapter, program.plan,
                                          program.device, program.device_info};
    const gtally_list_params commands = {sizeof commands, .commands = program.commands};
    gtally_saved_sample samples[WARM_UP + REPEATS];
    gtally_session *session;
    CHECK(gtally_session_create(&params, &session, &app_error));
    for (uint32_t id = 0; id < WARM_UP + REPEATS; id++) {
        gtally_list list;
        app_begin_commands(&program);
        CHECK(gtally_session_begin_list(session, &commands, &list, &app_error));
        CHECK(gtally_session_begin_sample(session, list, id, NULL, &app_error));
        app_fill(&program, 16);
        CHECK(gtally_session_end_sample(session, list, &app_error));
        CHECK(gtally_session_end_list(session, list, &app_error));
        app_run_commands(&program);
        samples[id] = (gtally_saved_sample){id, "fill", .repeat = id - WARM_UP};
    }
    CHECK(gtally_session_end(session, &app_error));
    CHECK(gtally_session_wait(session, UINT64_MAX, &app_error));
    const gtally_save_params save = {sizeof save, REPEATS, samples + WARM_UP, path};
    CHECK(gtally_session_save(session, &save, &app_error));
    gtally_session_destroy(session);
    app_destroy(&program);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return fputs("usage: benchmark BASE.gtally NEW.gtally\n", stderr), 2;
    if (access(argv[1], F_OK) != 0)
        return measure(argv[1]), 0;
    measure(argv[2]);
    gtally_run *base, *changed;
    gtally_check *check;
    gtally_verdict verdict;
    CHECK(gtally_run_open(argv[1], &base, &app_error));
    CHECK(gtally_run_open(argv[2], &changed, &app_error));
    CHECK(gtally_check_create(NULL, &check, &app_error));
    CHECK(gtally_check_runs(check, base, changed, &verdict, &app_error));
    puts(gtally_check_finding_at(check, 0)->text); /* the worst */
    gtally_check_destroy(check);
    gtally_run_close(changed);
    gtally_run_close(base);
    return verdict == GTALLY_VERDICT_PASSED ? 0 : verdict == GTALLY_VERDICT_FAILED ? 1 : 3;
}
