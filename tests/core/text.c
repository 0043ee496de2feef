/* Text from outside: durations, and bytes that may not be UTF-8. */
#include "core/cases.h"
#include "records/settings.h"
#include "util/json.h"
#include "util/utf8.h"

#include <locale.h>
#include <stdlib.h>
#include <unistd.h>

static const struct {
    const char *text;
    uint64_t ns; /* 0: it is refused */
} durations[] = {
    {"2.5", 2500000000},
    {".5s", 500000000},
    {"4.35ms", 4350000},
    {"20us", 20000},
    {"20 us", 20000},
    {"20 \u00b5s", 20000},
    {"20\u03bcs", 20000},
    {" 7 ns ", 7},
    {"2min", 120000000000},
    {"1.5 MIN", 90000000000},
    {"1e3ms", 1000000000},
    {"", 0},
    {"ms", 0},
    {"0", 0},
    {"-1s", 0},
    {"0.4ns", 0},
    {"1,5", 0},
    {"1 000 ms", 0},
    {"2m", 0},
    {"3 MB", 0},
    {"5%", 0},
    {"1s + 1s", 0},
    {"0x10", 0},
    {"inf", 0},
    {"1e10", 0},
};

static void check_durations(void)
{
    for (size_t i = 0; i < GTALLY_COUNT_OF(durations); i++) {
        uint64_t ns = 0;
        const gtally_status status = gtally_parse_duration(durations[i].text, &ns, NULL);
        ck_assert_msg(ns == durations[i].ns && status == (ns ? GTALLY_OK : GTALLY_ERROR_INPUT),
                      "'%s' gave %d and %ju ns", durations[i].text, status, (uintmax_t)ns);
    }
}

START_TEST(durations_are_the_same_in_every_locale)
{
    check_durations();
    test_run_ok("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8");
    setenv("LOCPATH", get_current_dir_name(), 1);
    ck_assert_ptr_nonnull(setlocale(LC_ALL, "de_DE.UTF-8"));
    check_durations();
}
END_TEST

#define BAD "\ufffd"

/* Each side of the bounds in the Unicode Standard's table of well-formed byte sequences. */
static const struct {
    const char *bytes;
    const char *repaired;
} texts[] = {
    {"", ""},
    {"\x7f\xc2\x80\xe0\xa0\x80\xed\x9f\xbf", "\x7f\xc2\x80\xe0\xa0\x80\xed\x9f\xbf"},
    {"Gr\xfc\xdf \u00e9\U0010ffff", "Gr" BAD BAD " \u00e9\U0010ffff"},
    {"\xc1\xbf", BAD BAD},                 /* overlong */
    {"\xe0\x9f\xbf", BAD BAD BAD},         /* likewise */
    {"\xed\xa0\x80", BAD BAD BAD},         /* a surrogate */
    {"\xf4\x90\x80\x80", BAD BAD BAD BAD}, /* past U+10FFFF */
    {"cut \xe2\x82", "cut " BAD BAD},
};

START_TEST(only_bad_bytes_are_replaced)
{
    const char *bytes = texts[_i].bytes, *repaired = texts[_i].repaired;
    ck_assert_int_eq(gtally_is_utf8(bytes), strcmp(bytes, repaired) == 0);
    ck_assert_str_eq(json_string_value(gtally_json_text(bytes)), repaired);
}
END_TEST

void add_text_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "text");
    tcase_add_test(tests, durations_are_the_same_in_every_locale);
    ADD_TABLE_TEST(tests, only_bad_bytes_are_replaced, texts);
}
