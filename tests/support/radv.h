/* Mesa's real RADV with no GPU. A test runs each program on it as `with-radv PROGRAM ...`, and so
 * measures one with `with-radv gputally stat ... -- with-radv PROGRAM`. It submits to the stand-in
 * GPU, which tests/stand_in/README.md describes. */
#ifndef TESTS_SUPPORT_RADV_H
#define TESTS_SUPPORT_RADV_H

#include <stdbool.h>

/* Call it while making the suite. If that RADV is absent, it reports a skip of `tests`. */
bool test_has_radv(const char *tests);

/* Chooses the chip, by the drm-shim's name for it: navi10, navi21, navi31, gfx1201 and more. */
void test_use_radv_chip(const char *chip);

#endif
