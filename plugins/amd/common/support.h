/* Small helpers for all of the AMD plugins' code. */
#ifndef GTALLY_AMD_SUPPORT_H
#define GTALLY_AMD_SUPPORT_H

#include <gputally/abi/adapters.h>
#include <stdbool.h>
#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Writes the message, and is the status. */
#define AMD_FAIL(error, status, ...) \
    (snprintf((error)->message, sizeof(error)->message, __VA_ARGS__), (status))
#define AMD_FAIL_MEMORY(error) AMD_FAIL(error, GTALLY_ERROR_MEMORY, "out of memory")

#define AMD_INSTANCE_FUNCTION(vulkan, name) \
    ((PFN_##name)(vulkan)->get_instance_proc_addr((vulkan)->instance, #name))

void amd_log(const gtally_host *host, gtally_log_level level, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Whether `word` is among `words`, which are separated by spaces, in any letter case. */
bool amd_has_word(const char *words, const char *word);

gtally_status amd_status_of(VkResult result);

#endif
