#include "support/shell.h"

#include <check.h>
#include <libgen.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/wait.h>
#include <unistd.h>

const char *test_build_dir(void)
{
    static char suite[PATH_MAX];
    static const char *folder;
    /* Under with-mesa the executable is the dynamic loader, which is given an absolute path. */
    const char *started = (const char *)getauxval(AT_EXECFN); // NOLINT(performance-no-int-to-ptr)
    if (!folder && realpath(started[0] == '/' ? started : "/proc/self/exe", suite))
        folder = dirname(dirname(suite));
    return folder;
}

static char *read_and_close(FILE *file)
{
    ck_assert_int_eq(fseek(file, 0, SEEK_END), 0);
    const size_t length = (size_t)ftell(file);
    rewind(file);
    char *text = calloc(length + 1, 1);
    ck_assert_uint_eq(fread(text, 1, length, file), length);
    fclose(file);
    return text;
}

static test_output run(char **command, const char *format, va_list arguments)
{
    ck_assert_int_ge(vasprintf(command, format, arguments), 0);
    FILE *out = tmpfile();
    FILE *err = tmpfile();
    ck_assert(out && err);

    const pid_t child = fork();
    if (child == 0) {
        char *path;
        if (asprintf(&path, "%1$s/bin:%1$s/tests:%2$s", test_build_dir(), getenv("PATH")) > 0)
            setenv("PATH", path, 1);
        dup2(fileno(out), STDOUT_FILENO);
        dup2(fileno(err), STDERR_FILENO);
        execl("/bin/sh", "sh", "-c", *command, NULL);
        _exit(127);
    }
    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    return (test_output){
        .status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
        .out = read_and_close(out),
        .err = read_and_close(err),
    };
}

test_output test_run(const char *format, ...)
{
    char *command;
    va_list arguments;
    va_start(arguments, format);
    const test_output output = run(&command, format, arguments);
    va_end(arguments);
    free(command);
    return output;
}

test_output test_run_ok(const char *format, ...)
{
    char *command;
    va_list arguments;
    va_start(arguments, format);
    const test_output output = run(&command, format, arguments);
    va_end(arguments);
    ck_assert_msg(output.status == 0, "exit %d from: %.600s\n%.1200s\n%.1800s", output.status,
                  command, output.out, output.err);
    free(command);
    return output;
}

char *test_read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file, "cannot read %s", path);
    return read_and_close(file);
}

void test_write_bytes(const char *path, const void *bytes, size_t length)
{
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file, "cannot write %s", path);
    ck_assert_uint_eq(fwrite(bytes, 1, length, file), length);
    ck_assert_int_eq(fclose(file), 0);
}

void test_write_file(const char *path, const char *text)
{
    test_write_bytes(path, text, strlen(text));
}

json_t *test_parse_json(const char *text)
{
    json_error_t error;
    json_t *document = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    ck_assert_msg(document, "line %d: %s in: %.3000s", error.line, error.text, text);
    return document;
}

test_output test_run_refused(int status, const char *message, const char *command)
{
    const test_output output = test_run("%s", command);
    ck_assert_msg(output.status == status && strstr(output.err, message),
                  "wanted exit %d and \"%s\" from: %s\ngot exit %d and: %.2000s", status, message,
                  command, output.status, output.err);
    return output;
}
