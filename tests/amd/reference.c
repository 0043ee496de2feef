#include "amd/reference.h"

#include "simulated/traits/amd/vector_values.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define VECTORS TEST_SOURCE_DIR "/tests/amd/vectors"

const char *const generations[GENERATION_COUNT] = {"gfx9", "gfx10", "gfx103", "gfx11", "gfx12"};

json_t *read_table(const char *format, ...)
{
    char *path;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&path, format, arguments);
    va_end(arguments);
    ck_assert_int_gt(length, 0);

    char *text = test_read_file(path);
    json_t *columns = json_array();
    for (char *header = strsep(&text, "\n"); header;)
        json_array_append_new(columns, json_string(strsep(&header, "\t")));
    json_t *rows = json_array();
    while (text && *text) {
        char *line = strsep(&text, "\n");
        json_t *row = json_object();
        for (size_t i = 0; line; i++)
            json_object_set_new(row, json_string_value(json_array_get(columns, i)),
                                json_string(strsep(&line, "\t")));
        json_array_append_new(rows, row);
    }
    ck_assert_msg(json_array_size(rows), "%s has no rows", path);
    return rows;
}

json_t *read_reference(const char *generation, const char *name)
{
    return read_table(VECTORS "/%s/%s.tsv", generation, name);
}

json_t *read_reference_devices(void)
{
    return read_table(VECTORS "/devices.tsv");
}

long cell_number(const json_t *row, const char *column)
{
    return strtol(test_row_text(row, column), NULL, 0);
}

const char *reference_counters(const char *generation)
{
    return test_row_text(test_row_with(read_reference(generation, "passes"), "case", "all"),
                         "counters");
}

bool has_quality(const json_t *row, const char *counter, const char *flag)
{
    size_t index;
    const json_t *word;
    json_array_foreach (json_object_get(json_object_get(row, "quality"), counter), index, word)
        if (strcmp(json_string_value(word), flag) == 0)
            return true;
    return false;
}

uint64_t vector_raw_value(const json_t *vector, const json_t *block, long instance, long event)
{
    const char *mode = test_row_text(vector, "mode");
    const long seed = cell_number(vector, "seed");
    if (strcmp(test_row_text(block, "class"), "timestamp") != 0) {
        const bool is_staged = strcmp(test_row_text(block, "stage"), "all") != 0;
        return sim_amd_vector_value(mode, seed, cell_number(block, "vk_block"),
                                    is_staged ? cell_number(block, "stage_mask") : 0, instance,
                                    event);
    }
    const bool is_end = event % 3 == 2;
    return is_end ? vector_raw_value(vector, block, 0, event - 1) +
                        vector_raw_value(vector, block, 0, event - 2)
                  : sim_amd_vector_value(mode, seed, SIM_AMD_TIME_BLOCK, 0, 0, event);
}
