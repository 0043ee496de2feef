/* The run file's tables. docs/run-format.md describes them. */
#ifndef GTALLY_RUN_STORE_SCHEMA_H
#define GTALLY_RUN_STORE_SCHEMA_H

#define GTALLY_RUN_APPLICATION_ID 1196706905 /* "GTLY" */

/* Rises only when an older reader would get wrong answers: not for a new table or column. */
#define GTALLY_RUN_VERSION 1

/* Raw values go between record files, run files and memory as they are. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "run files are little-endian");

extern const char gtally_run_schema[];

#endif
