/* The process's file of answers, and the lock over all that its threads share. */
#ifndef GTALLY_VULKAN_INSPECTOR_LAYER_LOG_H
#define GTALLY_VULKAN_INSPECTOR_LAYER_LOG_H

#include "records/inspection.h"
#include "records/writer.h"

/* Recursive. */
void gtally_lock(void);
void gtally_unlock(void);

/* For a process that is ending, whose other threads may never let go. False if they do not. */
bool gtally_lock_within(uint64_t ns);

/* Numbers the process and opens its file, once. Without a folder there is none. */
void gtally_log_open(void);

/* NULL if there is no file. Use it with the lock held. */
gtally_record_writer *gtally_log_writer(void);
uint32_t gtally_process_number(void);

/* As gtally_record_writer_add, with the lock held. */
void *gtally_log_add(uint32_t type, size_t bytes);

/* Tells the user, at once. Any thread. */
void gtally_log_note(uint32_t severity, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* True the first time that it is given a static text. Any thread. */
bool gtally_is_untold(const char *reason);

/* Says, once for each reason, that the answers lack something. `reason` is static. Any thread. */
void gtally_log_gap(const char *reason);

/* Says once that the answers are not to be trusted. */
void gtally_log_lack_of_memory(void);

/* Gives `succeeded` back, and says that if it is false. */
static inline bool gtally_log_memory(bool succeeded)
{
    if (!succeeded)
        gtally_log_lack_of_memory();
    return succeeded;
}

#endif
