/* Taking what is private out of a run's tables: arguments, folders and shaders' source. The
 * importer needs whole command lines to tell processes apart, and a merge may copy any run, so this
 * is done once, when all rows are in. For one thread at a time, as the database is. */
#ifndef GTALLY_RUN_PRIVACY_TABLES_H
#define GTALLY_RUN_PRIVACY_TABLES_H

#include <sqlite3.h>

/* The fact that a run has if they were asked for. */
#define GTALLY_PRIVATE_FACT "private"

/* Within the caller's transaction, and with `PRAGMA secure_delete` on since the file was made, it
 * leaves none of their bytes in the file. Returns SQLite's result. */
int gtally_withhold_private(sqlite3 *database);

/* A note of that run without folders, and with a program's name for each of the run's command lines
 * that it quotes. The caller frees it; NULL when memory runs out. */
char *gtally_public_note(sqlite3 *database, const char *text);

#endif
