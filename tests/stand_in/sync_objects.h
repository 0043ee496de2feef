/* The kernel's sync objects, whose waits block. The shim's return at once. Any thread. */
#ifndef TESTS_STAND_IN_SYNC_OBJECTS_H
#define TESTS_STAND_IN_SYNC_OBJECTS_H

#include <stdbool.h>
#include <stdint.h>

/* False if the request is not about sync objects. Otherwise `result` is ioctl()'s. */
bool sync_objects_answer(unsigned long request, void *argument, int *result);

/* A binary one has point 0. */
void sync_objects_signal(uint32_t handle, uint64_t point);

#endif
