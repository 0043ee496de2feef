/* An X server for programs that need a window. */
#ifndef TESTS_PROGRAMS_DISPLAY_H
#define TESTS_PROGRAMS_DISPLAY_H

/* Starts Xvfb, with no TCP port, and sets DISPLAY. The server ends with the calling process. */
void start_display(void);

#endif
