/* How the records of a process get out when it cannot write in their folder, as in a sandbox or as
 * another user. It writes them to a file in memory, which the command opens through /proc. The
 * command says that it has by changing the file's mode. Any thread. */
#ifndef GTALLY_RECORDS_HANDOVER_H
#define GTALLY_RECORDS_HANDOVER_H

#include <stdbool.h>

#define GTALLY_HANDOVER_NAME "gputally-records"

/* What /proc shows for such a file starts with this. */
#define GTALLY_HANDOVER_PATH "/memfd:" GTALLY_HANDOVER_NAME

/* In the layer: a new file, or -1 with errno set. */
int gtally_handover_create(void);

/* In the layer, once the file is mapped: waits up to 2 s. False if no command took it. */
bool gtally_handover_await(int file);

/* In the command: opens what `link` in /proc leads to, for reading. -1 if it cannot, or if that is
 * no such file or has been taken. */
int gtally_handover_take(const char *link);

#endif
