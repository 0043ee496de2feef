/* Engine time and memory by process, from a folder that stands in for /proc. */
#include "telemetry/cases.h"

#include <stdio.h>
#include <stdlib.h>

/* Process 1 exists on every machine, as --pid requires. */
enum { ROOT = 1, CHILD = 5000001, STRANGER = 5000002 };

static void add_process(int process, int parent)
{
    setenv("FAKE_PROC", "proc", 1);
    test_run_ok("mkdir -p proc/%1$d/fd proc/%1$d/fdinfo; echo '%1$d (a) S 7 (b) R %2$d 0' "
                ">proc/%1$d/stat",
                process, parent);
}

static void write_client(const char *path, const char *card, int id, const char *lines)
{
    char text[1024];
    snprintf(
        text, sizeof text,
        "pos:\t0\nflags:\t02100002\ndrm-driver:\tamdgpu\ndrm-client-id:\t%d\ndrm-pdev:\t%s\n%s", id,
        card, lines);
    test_write_file(path, text);
}

static void add_client(int process, int descriptor, const char *card, int id, const char *lines)
{
    char path[64];
    snprintf(path, sizeof path, "proc/%d/fdinfo/%d", process, descriptor);
    write_client(path, card, id, lines);
    test_run_ok("ln -s /dev/dri/renderD128 proc/%d/fd/%d", process, descriptor);
}

static void add_processes(void)
{
    cards_add(FIRST_CARD);
    add_process(ROOT, 0);
    add_process(CHILD, ROOT);
    add_process(STRANGER, 2);
}

START_TEST(memory_counts_each_client_once)
{
    add_processes();
    add_client(ROOT, 3, FIRST_CARD, 7, "drm-memory-vram:\t2048 KiB\ndrm-memory-gtt: \t4 KiB\n");
    add_client(ROOT, 4, FIRST_CARD, 7, "drm-memory-vram:\t2048 KiB\ndrm-memory-gtt: \t4 KiB\n");
    add_client(CHILD, 3, FIRST_CARD, 8,
               "drm-resident-vram:\t3 MiB\ndrm-resident-gtt:\t100\ndrm-memory-vram:\t3072 KiB\n");
    add_client(CHILD, 4, SECOND_CARD, 9, "drm-memory-vram:\t64 MiB\n");
    add_client(STRANGER, 3, FIRST_CARD, 10, "drm-memory-vram:\t16 MiB\n");
    const json_t *row = cards_read("process.*memory");
    assert_value(row, "process.memory", (2 + 3 + 16) << 20);
    assert_value(row, "process.system_memory", 4096 + 100);
    row = json_array_get(cards_monitor(NULL, "-c process.memory --pid 1"), 0);
    assert_value(row, "process.memory", (2 + 3) << 20);
}
END_TEST

START_TEST(engine_time_is_what_was_added_while_watching)
{
    add_processes();
    add_client(CHILD, 3, FIRST_CARD, 8, "drm-engine-gfx:\t1000000 ns\n");
    add_client(STRANGER, 3, FIRST_CARD, 9, "drm-engine-gfx:\t5 ns\n");
    write_client("child", FIRST_CARD, 8,
                 "drm-engine-gfx:\t1000700 ns\ndrm-engine-dec:\t30 ns\ndrm-engine-dec:\t12 ns\n");
    write_client("stranger", FIRST_CARD, 9, "drm-engine-gfx:\t9000 ns\n");
    const test_output output = test_run_ok(
        "with-cards gputally monitor --pid 1 -c process.gfx_time,process.decode_time -i 200ms -n 4 "
        "--format json | { read a; read b; echo \"$a$b\"; mv child proc/%d/fdinfo/3; "
        "mv stranger proc/%d/fdinfo/3; cat; }",
        CHILD, STRANGER);
    const json_t *rows = test_parse_rows(output.out);
    ck_assert_double_eq(test_rows_sum(rows, "process.gfx_time"), 700);
    ck_assert_double_eq(test_rows_sum(rows, "process.decode_time"), 42);
}
END_TEST

START_TEST(a_process_that_cannot_be_seen_is_no_zero)
{
    add_processes();
    add_client(STRANGER, 3, FIRST_CARD, 9, "drm-engine-gfx:\t5 ns\n");
    const test_output output = test_run_ok(
        "with-cards gputally monitor --pid 1 -c process.gfx_time -i 200ms -n 1 --format json");
    assert_missing(json_array_get(test_parse_rows(output.out), 0), "process.gfx_time",
                   "not_sampled");
}
END_TEST

static const struct {
    const char *major;
    bool has_one_ring;
} video_blocks[] = {{"3\n", false}, {"4\n", true}, {"5\n", true}, {"7\n", false}};

START_TEST(video_time_is_split_only_where_the_kernel_can)
{
    add_processes();
    cards_add_file("ip_discovery/die/0/UVD/0/major", video_blocks[_i].major);
    add_client(CHILD, 3, FIRST_CARD, 8, "");
    write_client("child", FIRST_CARD, 8, "drm-engine-dec:\t30 ns\ndrm-engine-enc:\t500 ns\n");
    const json_t *rows = test_parse_rows(
        test_run_ok(
            "with-cards gputally monitor -c 'process.*code_time,process.video_time' -i 200ms -n 3 "
            "--format json | { read a; read b; echo \"$a$b\"; mv child proc/%d/fdinfo/3; cat; }",
            CHILD)
            .out);
    ck_assert_double_eq(test_rows_sum(rows, "process.video_time"), 530);
    if (video_blocks[_i].has_one_ring) {
        assert_missing(json_array_get(rows, 1), "process.decode_time", "unsupported");
        assert_missing(json_array_get(rows, 1), "process.encode_time", "unsupported");
    } else {
        ck_assert_double_eq(test_rows_sum(rows, "process.encode_time"), 500);
    }
}
END_TEST

static void add_rocm(int process, int id)
{
    add_client(process, 3, FIRST_CARD, id, "drm-memory-vram:\t4 KiB\n");
    test_run_ok("ln -s /dev/kfd proc/%d/fd/4", process);
}

START_TEST(rocm_does_not_read_as_idle)
{
    add_processes();
    add_client(CHILD, 3, FIRST_CARD, 8, "");
    add_rocm(STRANGER, 9);
    test_output output;
    const json_t *row = json_array_get(cards_monitor(&output, "-c 'process.*'"), 0);
    assert_missing(row, "process.compute_time", "unsupported");
    assert_missing(row, "process.copy_time", "unsupported");
    assert_value(row, "process.gfx_time", 0);
    assert_value(row, "process.memory", 4096);
    test_assert_contains(output.err, "process 5000002 uses ROCm");
    row = json_array_get(cards_monitor(NULL, "-c process.compute_time --pid 1"), 0);
    assert_value(row, "process.compute_time", 0);
}
END_TEST

START_TEST(a_measurement_warns_of_rocm_beside_it)
{
    cards_add_measurable();
    add_process(STRANGER, 2);
    add_rocm(STRANGER, 9);
    test_assert_contains(
        test_run_ok("with-cards gputally stat -c process.memory -- known-work dispatches").err,
        "process 5000002 may be running ROCm");
}
END_TEST

/* What Linux 5.15 writes. */
START_TEST(a_kernel_without_the_figures_is_named)
{
    add_processes();
    add_client(CHILD, 3, FIRST_CARD, 8, "");
    test_write_file("proc/5000001/fdinfo/3",
                    "pos:\t0\nflags:\t02100002\npdev:\t" FIRST_CARD
                    "\npasid:\t32771\nvram mem:\t2048 kB\ngfx0:\t12.50%\n");
    test_output output;
    assert_missing(json_array_get(cards_monitor(&output, "-c process.memory"), 0), "process.memory",
                   "unsupported");
    test_assert_contains(output.err, "use Linux 5.19");
}
END_TEST

static json_t *process_rows(const char *options)
{
    return test_parse_rows(
        test_run_ok("with-cards gputally monitor --by process -n 1 -i 50ms --format json %s",
                    options)
            .out);
}

static void assert_process(const json_t *rows, size_t index, int process, double memory)
{
    const json_t *row = json_array_get(rows, index);
    ck_assert_int_eq(json_integer_value(json_object_get(row, "pid")), process);
    assert_value(row, "process.memory", memory);
}

START_TEST(each_process_has_a_row)
{
    add_processes();
    add_client(ROOT, 3, FIRST_CARD, 7, "drm-memory-vram:\t2 MiB\n");
    add_client(ROOT, 4, FIRST_CARD, 7, "drm-memory-vram:\t2 MiB\n");
    add_client(CHILD, 3, FIRST_CARD, 8, "drm-memory-vram:\t3 MiB\ndrm-engine-gfx:\t900 ns\n");
    add_client(CHILD, 4, FIRST_CARD, 11, "drm-memory-vram:\t4 MiB\n");
    add_client(CHILD, 5, SECOND_CARD, 12, "drm-memory-vram:\t64 MiB\n");
    add_rocm(STRANGER, 9);
    const json_t *rows = process_rows("");
    ck_assert_uint_eq(json_array_size(rows), 3);
    assert_process(rows, 0, CHILD, 7 << 20);
    assert_process(rows, 1, ROOT, 2 << 20);
    assert_process(rows, 2, STRANGER, 4096);
    assert_value(json_array_get(rows, 0), "process.busy", 0);
    assert_missing(json_array_get(rows, 2), "process.busy", "unsupported");
    ck_assert_str_eq(test_row_text(json_array_get(rows, 1), "command"),
                     test_run_ok("tr -d '\\n' </proc/1/comm").out);
    ck_assert_uint_eq(json_array_size(process_rows("--pid 1")), 2);

    test_assert_contains(test_run_ok("with-cards gputally monitor -n 1 -i 50ms").out, "5000002");
    test_assert_contains(
        test_run_ok("with-cards gputally monitor --by process -i 50ms --format openmetrics").out,
        "gputally_process_memory_bytes{adapter=\"" FIRST_CARD
        "\",pid=\"5000001\",command=\"\",counter=\"process.memory\"} 7340032\n");
}
END_TEST

/* An hour of work arrives in one reading. */
START_TEST(a_process_is_busy_in_the_reading_of_its_work)
{
    add_processes();
    add_client(CHILD, 3, FIRST_CARD, 8, "drm-engine-gfx:\t5 ns\n");
    write_client("child", FIRST_CARD, 8,
                 "drm-engine-gfx:\t5 ns\ndrm-engine-compute:\t3600000000000 ns\n");
    const json_t *rows = test_parse_rows(
        test_run_ok("with-cards gputally monitor --by process -i 200ms -n 4 --format json | "
                    "{ read a; read b; echo \"$a$b\"; mv child proc/%d/fdinfo/3; cat; }",
                    CHILD)
            .out);
    ck_assert_uint_eq(json_array_size(rows), 4);
    ck_assert_double_eq(test_rows_sum(rows, "process.busy"), 100);
    ck_assert_double_eq(test_rows_sum(rows, "process.video_busy"), 0);
}
END_TEST

START_TEST(no_process_is_an_empty_document)
{
    add_processes();
    ck_assert_uint_eq(json_array_size(process_rows("")), 0);
    const test_output refused = test_run("with-cards gputally monitor --by process -c gpu.power");
    ck_assert_int_eq(refused.status, 2);
    test_assert_contains(refused.err, "leave out -c");
}
END_TEST

void add_process_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "processes");
    tcase_add_test(tests, memory_counts_each_client_once);
    tcase_add_test(tests, engine_time_is_what_was_added_while_watching);
    tcase_add_test(tests, a_process_that_cannot_be_seen_is_no_zero);
    tcase_add_loop_test(tests, video_time_is_split_only_where_the_kernel_can, 0,
                        COUNT_OF(video_blocks));
    tcase_add_test(tests, rocm_does_not_read_as_idle);
    tcase_add_test(tests, a_measurement_warns_of_rocm_beside_it);
    tcase_add_test(tests, a_kernel_without_the_figures_is_named);
    tcase_add_test(tests, each_process_has_a_row);
    tcase_add_test(tests, a_process_is_busy_in_the_reading_of_its_work);
    tcase_add_test(tests, no_process_is_an_empty_document);
}
