#include "analysis/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

bool can_capture(const char *tests)
{
    const bool found = test_has_program("gfxrecon-replay");
    if (!found)
        test_skip(tests, "GFXReconstruct is not installed");
    return found;
}

void assert_same_events(const json_t *expected, const json_t *actual)
{
    static const char *const keys[] = {"kind", "command", "frame", "label", "hash", "values"};
    ck_assert_uint_gt(json_array_size(expected), 0);
    ck_assert_uint_eq(json_array_size(actual), json_array_size(expected));
    for (size_t row = 0; row < json_array_size(expected); row++) {
        for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
            const json_t *left = json_object_get(json_array_get(expected, row), keys[i]);
            const json_t *right = json_object_get(json_array_get(actual, row), keys[i]);
            ck_assert_msg(json_equal(left, right), "event %zu has the %s %s, not %s", row, keys[i],
                          json_dumps(right, JSON_ENCODE_ANY), json_dumps(left, JSON_ENCODE_ANY));
        }
    }
}

void write_script(const char *path, const char *body)
{
    char text[4096];
    snprintf(text, sizeof text, "#!/bin/sh\n%s\n", body);
    test_write_file(path, text);
    ck_assert_int_eq(chmod(path, S_IRWXU), 0);
}

void assert_refused(const char *command, int status, const char *message)
{
    const test_output output = test_run("%s", command);
    ck_assert_msg(output.status == status, "%s: status %d, not %d: %.2000s", command, output.status,
                  status, output.err);
    test_assert_contains(output.err, message);
}

void wait_until(const char *condition)
{
    test_run_ok("for try in $(seq 600); do %s && exit; sleep 0.1; done; exit 1", condition);
}

void use_pretend_plugin(void)
{
    setenv("PRETEND_POWER_FILE", test_run_ok("printf %%s \"$PWD/power\"").out, 1);
    setenv("GPUTALLY_PLUGIN_PATH",
           test_run_ok("printf %%s '%s/tests/analysis-plugins'", test_build_dir()).out, 1);
}

void cut_after_call(const char *path, uint32_t wanted)
{
    enum { FIRST_BLOCK = 24, BLOCK_HEADER = 12 };
    const char *whole = test_read_file(path);
    size_t end = FIRST_BLOCK;
    for (uint32_t call = 0; call != wanted;) {
        uint64_t body_bytes;
        memcpy(&body_bytes, whole + end, sizeof body_bytes);
        memcpy(&call, whole + end + BLOCK_HEADER, sizeof call);
        end += BLOCK_HEADER + body_bytes;
    }
    test_write_bytes("cut.gfxr", whole, end);
}
