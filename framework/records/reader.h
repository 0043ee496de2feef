/* Reading the layer's record files, which may be cut short or damaged. */
#ifndef GTALLY_RECORDS_READER_H
#define GTALLY_RECORDS_READER_H

#include "records/format.h"
#include "util/array.h"

#include <dirent.h>
#include <stdio.h>

typedef struct gtally_record_file {
    FILE *stream;
    gtally_records_header header;
    const char *problem; /* why it cannot be read on from `offset`; NULL so far */
    uint64_t offset;     /* of the present record */
    uint64_t next_offset;
    GTALLY_ARRAY(uint64_t) buffer;
} gtally_record_file;

/* The record files' names, as scandir gives them. */
int gtally_list_record_files(const char *folder, struct dirent ***names);
int gtally_list_zone_files(const char *folder, struct dirent ***names);

/* Reads the header. Close the file even if this fails. */
bool gtally_record_file_open(gtally_record_file *file, const char *folder, const char *name);
void gtally_record_file_close(gtally_record_file *file);

/* NULL at the end, or at a problem. A record of a known type has all its fields, and its text ends
 * within it. It lasts until the next call. */
const gtally_record *gtally_record_file_next(gtally_record_file *file);

void gtally_record_file_rewind(gtally_record_file *file);

/* To the `offset` of a record that has been read. */
void gtally_record_file_seek(gtally_record_file *file, uint64_t offset);

/* Whether `folder` has a closed window and no process that is still measuring. It reads only the
 * files' headers, so it can be polled while the program runs. */
bool gtally_records_window_closed(const char *folder);

#endif
