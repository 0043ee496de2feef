/* What the tests of captures and analyses share. */
#ifndef TESTS_ANALYSIS_SUPPORT_H
#define TESTS_ANALYSIS_SUPPORT_H

#include "support/rows.h"
#include "support/suite.h"

#include <stdint.h>

/* Whether GFXReconstruct is installed. If not, it reports these tests as skipped. */
bool can_capture(const char *tests);

/* Each event of the two has the same kind, frame, label, pipeline and counters. */
void assert_same_events(const json_t *expected, const json_t *actual);

/* GFXReconstruct's numbers for Vulkan's calls. */
enum { CALL_DESTROY_INSTANCE = 0x11001, CALL_SUBMIT = 0x11012 };

/* Writes cut.gfxr: the capture as far as its first such call. */
void cut_after_call(const char *path, uint32_t wanted);

/* An executable sh script. */
void write_script(const char *path, const char *body);

/* The command ends with that status, and says that. */
void assert_refused(const char *command, int status, const char *message);

/* Fails if that line of sh has not succeeded within a minute. */
void wait_until(const char *condition);

/* Its power state is the file "power" in this folder. */
void use_pretend_plugin(void);

void add_bad_captures(Suite *suite);
void add_newer_captures(Suite *suite);
void add_remote_commands(Suite *suite);

#endif
