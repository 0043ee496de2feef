/* INI files as people write and save them, and each input that inih alone would misread. */
#include "core/cases.h"

#include <stdio.h>
#include <stdlib.h>

#define BYTES(literal) literal, sizeof(literal) - 1
#define CLEAN "[set s]\ncounters = a, b\ndescription = x y\n"

static gtally_definitions *definitions;
static gtally_error error;

static gtally_status load_path(const char *path)
{
    if (!definitions)
        ck_assert_int_eq(gtally_definitions_create(&definitions, NULL), GTALLY_OK);
    return gtally_definitions_load(definitions, path, &error);
}

static gtally_status load(const char *bytes, size_t length)
{
    test_write_bytes("own.ini", bytes, length);
    return load_path("own.ini");
}

static const gtally_set_info *find_set(const char *name)
{
    const gtally_set_info *set;
    for (uint32_t i = 0; (set = gtally_definitions_set(definitions, i)); i++)
        if (strcmp(set->name, name) == 0)
            break;
    return set;
}

static void assert_reads_as_clean(gtally_status status)
{
    ck_assert_msg(status == GTALLY_OK, "%s", error.message);
    const gtally_set_info *set = find_set("s");
    ck_assert_ptr_nonnull(set);
    ck_assert_uint_eq(set->counter_count, 2);
    ck_assert_str_eq(set->counters[0], "a");
    ck_assert_str_eq(set->counters[1], "b");
    ck_assert_str_eq(set->description, "x y");
}

static const char *const spellings[] = {
    CLEAN,
    "\xef\xbb\xbf[set s]\r\ncounters = a, b\r\ndescription = x y\r\n",
    "[set s]\rcounters = a, b\rdescription = x y\r",
    "[set s]\ncounters=a,b\ndescription=x y",
    "[ set  s ]\ncounters: a b\ndescription :\tx y  \n",
    "[SET s] ; note\nCounters = a, b,\nDESCRIPTION = x y\n",
    "[set \"s\"]\ncounters = \"a, b\"\ndescription = “x y” ; note\n",
    "; note\n# note\n[set s]\ncounters = a, b ; note\ndescription = x y ; note\n",
    "[set s]\ncounters = a, b;note\ndescription = x y\n",
    "[set s]\ncounters = a, b # note\ndescription = x y\n",
    "[set s]\ncounters = a, ; note\n  ; note\n\n  b ; note\ndescription = x\n\ty\n",
    "[set s]\ncounters =\n  a\n  b\ndescription = x y\n",
    "  [set s]\n    counters = a, b\n    description = x y\n",
    "[set s]\ncounters = a, b\n  description = x y\n",
    "[set t]\ncounters = c\n  [set s]\ncounters = a, b\ndescription = x y\n",
    "[set\xc2\xa0s]\ncounters\xc2\xa0= a,\xc2\xa0\xe2\x80\x8b b\ndescription = x y\n",
    ("[limit other]\nanything = at all\n" CLEAN),
    ("[set t]\ncounters = c\n\xef\xbb\xbf" CLEAN), /* two files joined by cat */
};

START_TEST(every_spelling_reads_the_same)
{
    assert_reads_as_clean(load(spellings[_i], strlen(spellings[_i])));
}
END_TEST

START_TEST(utf16_with_a_mark_reads_the_same)
{
    char bytes[2 * sizeof CLEAN] = {0};
    bytes[_i] = '\xff';
    bytes[!_i] = '\xfe';
    for (size_t i = 0; i < strlen(CLEAN); i++)
        bytes[2 + 2 * i + (size_t)_i] = CLEAN[i];
    assert_reads_as_clean(load(bytes, sizeof bytes));
}
END_TEST

static const char *const descriptions[][2] = {
    {"a;b #1 # c", "a;b #1 # c"},          {"\"a ; b\"", "a ; b"},
    {"\"a\" or \"b\"", "\"a\" or \"b\""},  {"°C = 5: µ [x]", "°C = 5: µ [x]"},
    {"one\n  note: two", "one note: two"},
};

START_TEST(prose_keeps_its_punctuation)
{
    char text[256];
    snprintf(text, sizeof text, "[set s]\ncounters = a\ndescription = %s\n", descriptions[_i][0]);
    ck_assert_msg(load(text, strlen(text)) == GTALLY_OK, "%s", error.message);
    ck_assert_str_eq(find_set("s")->description, descriptions[_i][1]);
}
END_TEST

static const struct {
    const char *bytes;
    size_t length;
    const char *message;
} mistakes[] = {
    {BYTES("[\0s\0e\0t\0"), ":1: a NUL byte"},
    {BYTES("\0[\0s\0e\0t"), ":1: a NUL byte: the file is binary, or UTF-16"},
    {BYTES("\xff\xfe[\0s"), "cannot be decoded"},
    {BYTES("[set s]\ncounters = a\0, b\n"), ":2: a NUL byte"},
    {BYTES("[set s]\ncounters = a\ndescription = 5 \xb0\n"), ":3: the text is not UTF-8"},
    {BYTES("[set s]\ncounters = a\033[2J\n"), ":2: the text has the control character 0x1b"},
    {BYTES("[set s]\ngpu:time = 3\n"), ":2: unknown key 'gpu' (a ':' ends a key"},
    {BYTES("[counter gpu:time]\nformula = 3\n"), ":1: a counter's name has ASCII"},
    {BYTES("[set s]\ncounter = a\n"), ":2: unknown key 'counter' (did you mean counters?)"},
    {BYTES("[set s]\ncounters = a\n  descripton = x\n"), ":3: unknown key 'descripton'"},
    {BYTES("[set s]\ncounters = a\ncounters = b\n"), ":3: 'counters' is already set on line 2"},
    {BYTES("[set s]\ncounters = a\n[set S]\ncounters = b\n"), ":3: [set S] is already on line 1"},
    {BYTES("[set e]\n" CLEAN), ":1: [set e] needs a value for 'counters'"},
    {BYTES(CLEAN "[counter e]"), ":4: [counter e] needs a value for 'formula'"},
    {BYTES("[set s]\ncounters = ,\n"), ":2: [set s] lists no counters"},
    {BYTES("[set s]\ncounters = a,\nb\n"), ":3: expected 'key = value' or a [section], not 'b'"},
    {BYTES("[set s]\ncounters = a,\nb"), ":3: expected 'key = value'"},
    {BYTES("counters = a\n"), ":1: 'counters' is outside any section"},
    {BYTES("[sets s]\n"), ":1: unknown kind of section 'sets' (did you mean set?)"},
    {BYTES("[set]\n"), ":1: the section needs a name"},
    {BYTES("[set a b]\ncounters = a\n"), ":1: a set's name cannot hold a space"},
    {BYTES("[set s\n"), ":1: the section's heading lacks its ']'"},
    {BYTES("[set s] counters = a\n"), ":1: text follows the section's ']'"},
    {BYTES(CLEAN "allow-inflated = ja\n"), ":4: expected yes or no, not 'ja'"},
    {BYTES("[counter ALL]\nformula = 1\n"), ":1: 'ALL' selects every counter"},
};

START_TEST(a_mistake_is_named_with_its_line_and_changes_nothing)
{
    ck_assert_int_eq(load(mistakes[_i].bytes, mistakes[_i].length), GTALLY_ERROR_INPUT);
    test_assert_contains(error.message, "own.ini");
    test_assert_contains(error.message, mistakes[_i].message);
    ck_assert_ptr_null(find_set("s"));
}
END_TEST

/* `format` has one %s, for that many of the letter x. */
static gtally_status load_padded(const char *format, size_t letters)
{
    char *padding = memset(calloc(letters + 1, 1), 'x', letters);
    char *text;
    ck_assert_int_gt(asprintf(&text, format, padding), 0);
    return load(text, strlen(text));
}

/* inih's own buffer ends at 199 bytes, and takes the rest for a new line. */
START_TEST(a_long_line_is_read_whole_and_counts_once)
{
    const size_t letters = _i == 205 ? 60000 : (size_t)_i - strlen("description = ");
    ck_assert_int_eq(load_padded("[set s]\ndescription = %scounters=c\ncounters = a\n", letters),
                     GTALLY_OK);
    ck_assert_uint_eq(strlen(find_set("s")->description), letters + strlen("counters=c"));
    ck_assert_str_eq(find_set("s")->counters[0], "a");
    load_padded("[set s]\ndescription = %s\nword\n", letters);
    test_assert_contains(error.message, "own.ini:3: expected 'key = value'");
    assert_reads_as_clean(load_padded("[set s]\n; %s counters = c\ncounters = a, b\n"
                                      "description = x y\n",
                                      letters));
}
END_TEST

START_TEST(long_names_are_never_cut)
{
    ck_assert_int_eq(load_padded("[set %1$s1]\ncounters = a\n[set %1$s2]\ncounters = b\n", 254),
                     GTALLY_OK);
    load_padded("[set %s]\ncounters = a\n", 256);
    test_assert_contains(error.message, "own.ini:1: the section needs a name of 1 to 255 bytes");
    load_padded("[set s]\ncounters%s = a\n", 50);
    test_assert_contains(error.message, "own.ini:2: unknown key 'countersxxx");
    ck_assert_int_eq(load_padded("[set s]\ncounters%s = a\n", 500), GTALLY_ERROR_INPUT);
    test_assert_contains(error.message, "own.ini:2: ");
}
END_TEST

START_TEST(sizes_past_the_limits_are_refused)
{
    ck_assert_int_eq(load_padded("[set s]\ncounters = a\ndescription = %s\n", 65535), GTALLY_OK);
    load_padded("[set s]\ncounters = a\ndescription = %s\n", 65536);
    test_assert_contains(error.message, "own.ini:3: 'description' is longer than the limit of 64");
    ck_assert_int_eq(load_path("/dev/zero"), GTALLY_ERROR_LIMIT);
    test_assert_contains(error.message, "larger than the limit of 4 MiB");
}
END_TEST

START_TEST(what_is_no_file_is_refused)
{
    ck_assert_int_eq(load_path("gone.ini"), GTALLY_ERROR_NOT_FOUND);
    test_assert_contains(error.message, "gone.ini: No such file");
    ck_assert_int_eq(load_path("."), GTALLY_ERROR_IO);
    test_assert_contains(error.message, "Is a directory");
}
END_TEST

START_TEST(a_later_file_replaces_a_set)
{
    ck_assert_int_eq(load(BYTES("[set S]\ncounters = old\n")), GTALLY_OK);
    assert_reads_as_clean(load(BYTES(CLEAN)));
    ck_assert_ptr_null(find_set("S"));
}
END_TEST

void add_ini_tests(Suite *suite)
{
    TCase *tests = test_add_case(suite, "ini");
    ADD_TABLE_TEST(tests, every_spelling_reads_the_same, spellings);
    tcase_add_loop_test(tests, utf16_with_a_mark_reads_the_same, 0, 2);
    ADD_TABLE_TEST(tests, prose_keeps_its_punctuation, descriptions);
    ADD_TABLE_TEST(tests, a_mistake_is_named_with_its_line_and_changes_nothing, mistakes);
    tcase_add_loop_test(tests, a_long_line_is_read_whole_and_counts_once, 196, 206);
    tcase_add_test(tests, long_names_are_never_cut);
    tcase_add_test(tests, sizes_past_the_limits_are_refused);
    tcase_add_test(tests, what_is_no_file_is_refused);
    tcase_add_test(tests, a_later_file_replaces_a_set);
}
