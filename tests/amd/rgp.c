/* The reader of .rgp files, on a file that is cut, changed or of another kind. */
#include "amd/cases.h"
#include "common/rgp/file.h"
#include "simulated/traits/amd/rgp_writing.h"
#include "support/guarded.h"

enum { HEADER_BYTES = 56, CHUNK_MAJOR_OFFSET = 6 };

static char *image;
static size_t image_bytes;

/* Two intervals of one counter, which are 5 and 7. */
static void make_image(bool is_derived)
{
    FILE *file = open_memstream(&image, &image_bytes);
    rgp_put_header(file);
    const long start = is_derived ? rgp_begin_chunk(file, RGP_DERIVED_COUNTERS, 0)
                                  : rgp_begin_chunk(file, RGP_RAW_COUNTERS, 2);
    if (is_derived) {
        RGP_PUT(file, uint32_t, 44, 0, 2, 1, 1, 1, 4096);
        RGP_PUT(file, uint64_t, 100, 200);
        RGP_PUT(file, uint32_t, 28, 20, 1, 0, 1, 'G', 0);
        RGP_PUT(file, uint32_t, 32, 24, 1, 0, 1, 5, 'C', 0);
        RGP_PUT(file, uint32_t, 24, 20, 1, 0, 5, 'P');
        RGP_PUT(file, double, 5, 7, 1, 1);
    } else {
        RGP_PUT(file, uint32_t, 0, 40, 2, 1, 20, 4096);
        RGP_PUT(file, uint64_t, 100, 200);
        RGP_PUT(file, uint32_t, 8, 3, 15, 36, 2);
        RGP_PUT(file, uint16_t, 5, 7);
    }
    rgp_end_chunk(file, start);
    fclose(file);
}

/* Reads all that the file says it has, up against the end of readable memory. */
static const char *read_all(size_t length, double *sum)
{
    rgp_file file;
    const char *problem = rgp_parse(test_guarded_copy(image, length), length, &file);
    *sum = 0;
    for (rgp_counter counter; !problem && rgp_next_counter(&file.counters, &counter);)
        for (uint32_t i = 0; i < file.counters.interval_count; i++)
            *sum += rgp_value(&counter, i);
    return problem;
}

START_TEST(every_cut_is_found)
{
    make_image(_i);
    double sum;
    ck_assert_pstr_eq(read_all(image_bytes, &sum), NULL);
    ck_assert_double_eq(sum, 12);
    for (size_t length = 0; length < image_bytes; length++)
        ck_assert_pstr_eq(read_all(length, &sum), length == HEADER_BYTES ? NULL : "is cut short");
}
END_TEST

START_TEST(another_format_is_named)
{
    make_image(_i);
    double sum;
    image[HEADER_BYTES + CHUNK_MAJOR_OFFSET] = 9;
    ck_assert_pstr_eq(read_all(image_bytes, &sum), "has its counters in an unknown format");
    image[4] = 2;
    ck_assert_pstr_eq(read_all(image_bytes, &sum), "is of an unknown version");
    image[0] = 0;
    ck_assert_pstr_eq(read_all(image_bytes, &sum), "is not an .rgp file");
}
END_TEST

START_TEST(no_changed_byte_leads_out_of_the_file)
{
    make_image(_i);
    int refused = 0;
    for (size_t at = 0; at < image_bytes; at++) {
        for (int change = 0; change < 256; change++) {
            image[at]++;
            refused += read_all(image_bytes, &(double){0}) != NULL;
        }
    }
    ck_assert_int_gt(refused, 256 * 20);
}
END_TEST

void add_rgp_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "rgp");
    tcase_add_loop_test(tests, every_cut_is_found, 0, 2);
    tcase_add_loop_test(tests, another_format_is_named, 0, 2);
    tcase_add_loop_test(tests, no_changed_byte_leads_out_of_the_file, 0, 2);
}
