/* Writes one record file. Records gather in a bounded buffer. After a failed write the rest are
 * dropped, and the header says why. It holds an flock on the file while it is open, and
 * opens it again if the program closes its descriptor.
 *
 * One thread at a time, except for the calls that change the header at once. */
#ifndef GTALLY_RECORDS_WRITER_H
#define GTALLY_RECORDS_WRITER_H

#include "records/format.h"

#include <gputally/abi/status.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct gtally_record_writer gtally_record_writer;

/* Makes a new private file in `directory`, and the directory if need be, and writes the process
 * record. Of `header` it takes `sampling`, `pass` and `rotating`. */
gtally_status gtally_record_writer_open(const char *directory, const gtally_records_header *header,
                                        gtally_record_writer **writer, gtally_error *error);
gtally_status gtally_record_writer_open_as(const char *directory, const char *suffix,
                                           const gtally_records_header *header,
                                           gtally_record_writer **writer, gtally_error *error);

/* The same in memory, as handover.h describes. It fails if no command takes the file. */
gtally_status gtally_record_writer_hand_over(const gtally_records_header *header,
                                             gtally_record_writer **writer, gtally_error *error);
void gtally_record_writer_close(gtally_record_writer *writer);

/* For the child of a fork: lets go of the parent's file without writing to it. */
void gtally_record_writer_disown(gtally_record_writer *writer);

/* Room for a record of `bytes`, zeroed and with its head set, to fill in before the next call.
 * NULL once writing has failed. */
void *gtally_record_writer_add(gtally_record_writer *writer, gtally_record_type type, size_t bytes);

/* The same for a record that ends in text at `text_offset`. Longer text is cut to `max_bytes`. */
void *gtally_record_writer_add_text(gtally_record_writer *writer, gtally_record_type type,
                                    size_t text_offset, const char *text, size_t max_bytes);

void gtally_record_writer_add_command(gtally_record_writer *writer, uint32_t command,
                                      const char *name, const char *kind);

/* As gtally_record_writer_add. The header counts the event just before the file gets it. */
gtally_reported_record *gtally_record_writer_add_event(gtally_record_writer *writer,
                                                       uint32_t value_count);

void gtally_record_writer_flush(gtally_record_writer *writer);

/* Adds to the header's count of submitted events, at once. */
void gtally_record_writer_count_events(gtally_record_writer *writer, int64_t events);

/* Adds to the header's `drivers`, at once. */
void gtally_record_writer_add_drivers(gtally_record_writer *writer, uint32_t bits);

/* Flushes, and says in the header whether the window has closed. */
void gtally_record_writer_set_window_closed(gtally_record_writer *writer, bool closed);

#endif
