/* What the tests of resources, dumps and block counts share. A failure here fails the test. */
#ifndef TESTS_INSPECTION_SUPPORT_H
#define TESTS_INSPECTION_SUPPORT_H

#include "analysis/support.h"
#include "support/drivers.h"
#include "support/suite.h"

#include <stdint.h>

/* Chooses the driver, and has the validation layer check the inspector layer's work. */
void use_checked_driver(int driver);

/* Runs a gputally command that prints rows, with these further arguments. */
json_t *rows_of(const char *command, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* An integer field. */
int64_t number_of(const json_t *row, const char *key);

/* Of the first of `gputally blocks --by line`'s rows that has this text. */
int64_t executions_at(const json_t *lines, const char *text);

/* An event's rows of `gputally resources`, as "binding name access known_from;" each. */
char *summary_of(const json_t *rows, int64_t event);

typedef struct dumped {
    const void *data;
    size_t bytes;
    const char *printed; /* by the program, in both its runs */
} dumped;

/* Runs `gputally dump` to a raw file. */
dumped dump_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
dumped read_bytes(const char *path);

/* Red, green, blue and alpha from 0 to 65535, as stored. A grey is given as three equal colours. */
typedef struct picture {
    uint32_t width, height;
    const uint16_t *levels;
} picture;

picture read_picture(const char *path);

/* What "known-contents dispatches" leaves in a value after that many of its events. */
uint32_t value_after(uint32_t events, uint32_t index);

void add_bad_input(Suite *suite);
void add_programs(Suite *suite);

#endif
