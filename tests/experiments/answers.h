#ifndef TESTS_EXPERIMENTS_ANSWERS_H
#define TESTS_EXPERIMENTS_ANSWERS_H

#include <check.h>

void add_answers(Suite *suite);

#endif
