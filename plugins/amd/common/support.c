#include "common/support.h"

#include <stdarg.h>
#include <string.h>
#include <strings.h>

void amd_log(const gtally_host *host, gtally_log_level level, const char *format, ...)
{
    gtally_error text;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text.message, sizeof text.message, format, arguments);
    va_end(arguments);
    host->log(host, level, text.message);
}

bool amd_has_word(const char *words, const char *word)
{
    while (words && *words) {
        const size_t length = strcspn(words, " ");
        if (length == strlen(word) && strncasecmp(words, word, length) == 0)
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

gtally_status amd_status_of(VkResult result)
{
    switch (result) {
    case VK_SUCCESS:
        return GTALLY_OK;
    case VK_NOT_READY:
        return GTALLY_NOT_READY;
    case VK_ERROR_DEVICE_LOST:
        return GTALLY_ERROR_DEVICE_LOST;
    case VK_ERROR_NOT_PERMITTED_KHR:
        return GTALLY_ERROR_PERMISSION;
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return GTALLY_ERROR_MEMORY;
    default:
        return GTALLY_ERROR_DRIVER;
    }
}
