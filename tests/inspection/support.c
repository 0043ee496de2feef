#include "inspection/support.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Debian's validation layer is older than the newer lavapipe, and cannot read all that it offers.
 */
void use_checked_driver(int driver)
{
    test_use_driver(driver);
    if (driver == 0 && !test_on_gpu())
        test_use_validation();
}

static test_output run_valid(const char *start, const char *format, va_list arguments)
{
    char *rest;
    ck_assert_int_ge(vasprintf(&rest, format, arguments), 0);
    const test_output output = test_run_ok("gputally %s %s", start, rest);
    free(rest);
    test_assert_valid(output.out);
    return output;
}

json_t *rows_of(const char *command, const char *format, ...)
{
    char start[64];
    snprintf(start, sizeof start, "%s --format json -o rows.json", command);
    va_list arguments;
    va_start(arguments, format);
    run_valid(start, format, arguments);
    va_end(arguments);
    return test_parse_rows(test_read_file("rows.json"));
}

int64_t number_of(const json_t *row, const char *key)
{
    ck_assert_msg(json_is_integer(json_object_get(row, key)), "no number %s in %s", key,
                  json_dumps(row, 0));
    return json_integer_value(json_object_get(row, key));
}

int64_t executions_at(const json_t *lines, const char *text)
{
    const json_t *row;
    size_t i;
    json_array_foreach (lines, i, row) {
        if (strstr(test_row_text(row, "text"), text))
            return number_of(row, "executions");
    }
    ck_abort_msg("no line has \"%s\"", text);
}

char *summary_of(const json_t *rows, int64_t event)
{
    char *text;
    size_t length, i;
    const json_t *row;
    FILE *file = open_memstream(&text, &length);
    json_array_foreach (rows, i, row) {
        if (number_of(row, "event") == event)
            fprintf(file, "%s %s %s %s;", test_row_text(row, "binding"), test_row_text(row, "name"),
                    test_row_text(row, "access"), test_row_text(row, "known_from"));
    }
    fclose(file);
    return text;
}

dumped read_bytes(const char *path)
{
    struct stat facts;
    ck_assert_msg(stat(path, &facts) == 0, "no file %s", path);
    return (dumped){test_read_file(path), (size_t)facts.st_size, ""};
}

dumped dump_of(const char *format, ...)
{
    remove("dump.bin");
    va_list arguments;
    va_start(arguments, format);
    const test_output output = run_valid("dump -o dump.bin", format, arguments);
    va_end(arguments);
    dumped result = read_bytes("dump.bin");
    result.printed = output.out;
    return result;
}

picture read_picture(const char *path)
{
    FILE *file = fopen(path, "rb");
    ck_assert_ptr_nonnull(file);
    png_struct *png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_info *info = png_create_info_struct(png);
    png_init_io(png, file);
    png_read_png(png, info, PNG_TRANSFORM_GRAY_TO_RGB | PNG_TRANSFORM_EXPAND_16, NULL);
    fclose(file);
    const uint32_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    const uint32_t channels = png_get_channels(png, info);
    uint16_t *levels = calloc((size_t)width * height, 4 * sizeof *levels);
    ck_assert_ptr_nonnull(levels);
    for (size_t i = 0; i < (size_t)width * height * 4; i++) {
        const png_byte *level =
            png_get_rows(png, info)[i / 4 / width] + 2 * (i / 4 % width * channels + i % 4);
        levels[i] = i % 4 < channels ? (uint16_t)(level[0] << 8 | level[1]) : UINT16_MAX;
    }
    png_destroy_read_struct(&png, &info, NULL);
    return (picture){width, height, levels};
}

uint32_t value_after(uint32_t events, uint32_t index)
{
    uint32_t value = 0;
    for (uint32_t event = 0; event < events; event++) {
        const uint32_t trips = 3 + 2 * (event % 3);
        value += trips * index + trips * (trips - 1) / 2 + (index % 4 ? 0 : 1000);
    }
    return value;
}
