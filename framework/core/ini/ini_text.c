#include "core/ini/ini_text.h"

#include "core/support/array.h"
#include "core/support/error.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef GTALLY_ARRAY(char) byte_array;

/* Leaves room for one more byte. It never asks for the size, so a pipe works too. */
static gtally_status read_bytes(const char *path, byte_array *bytes, gtally_error *error)
{
    enum { STEP_BYTES = 8192 };
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        const gtally_status status = errno == ENOENT ? GTALLY_ERROR_NOT_FOUND : GTALLY_ERROR_IO;
        return GTALLY_FAIL(error, status, "cannot open %s: %s", path, strerror(errno));
    }
    gtally_status status = GTALLY_OK;
    for (ssize_t got = 1; got != 0 && status == GTALLY_OK;) {
        if (!GTALLY_RESERVE(bytes, STEP_BYTES))
            status = GTALLY_FAIL_MEMORY(error);
        else if ((got = TEMP_FAILURE_RETRY(read(file, bytes->items + bytes->count, STEP_BYTES))) <
                 0)
            status =
                GTALLY_FAIL(error, GTALLY_ERROR_IO, "cannot read %s: %s", path, strerror(errno));
        else if ((bytes->count += (size_t)got) > GTALLY_INI_MAX_FILE_BYTES)
            status = GTALLY_FAIL(error, GTALLY_ERROR_LIMIT,
                                 "%s is larger than the limit of %d MiB for an INI file; split it",
                                 path, GTALLY_INI_MAX_FILE_BYTES >> 20);
    }
    close(file);
    return status;
}

static bool starts_with(const byte_array *bytes, size_t offset, const char *start)
{
    return bytes->count - offset >= strlen(start) &&
           memcmp(bytes->items + offset, start, strlen(start)) == 0;
}

static gtally_status convert_utf16(const char *path, byte_array *bytes, gtally_error *error)
{
    byte_array converted = {0};
    converted.capacity = 2 * bytes->count + 1;
    if (!(converted.items = malloc(converted.capacity)))
        return GTALLY_FAIL_MEMORY(error);
    char *from = bytes->items;
    char *to = converted.items;
    size_t unread = bytes->count;
    size_t room = converted.capacity;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (converter != (iconv_t)-1) {
        iconv(converter, &from, &unread, &to, &room);
        iconv_close(converter);
    }
    converted.count = converted.capacity - room;
    free(bytes->items);
    *bytes = converted;
    if (unread)
        return GTALLY_FAIL(error, GTALLY_ERROR_INPUT,
                           "%s starts as UTF-16 but cannot be decoded; save it as UTF-8", path);
    return GTALLY_OK;
}

static const struct {
    const char *found;
    const char *plain;
} replacements[] = {
    {"\r\n", "\n"},       {"\r", "\n"},          {"\xef\xbb\xbf", ""}, /* byte-order mark */
    {"\xe2\x80\x8b", ""},                                              /* zero-width space */
    {"\xc2\xa0", " "},    {"\xe2\x80\xaf", " "},                       /* no-break spaces */
};

static gtally_status normalise(const char *path, byte_array *bytes, gtally_error *error)
{
    size_t kept = 0;
    uint32_t line = 1;
    for (size_t at = 0; at < bytes->count;) {
        char letter = bytes->items[at];
        if (letter == '\0') {
            gtally_error_format(error, "a NUL byte: the file is binary, or UTF-16 with no "
                                       "byte-order mark; save it as UTF-8 text");
            gtally_error_locate(error, path, line);
            return GTALLY_ERROR_INPUT;
        }
        size_t taken = 1;
        for (size_t i = 0; i < GTALLY_COUNT_OF(replacements); i++) {
            if (letter == replacements[i].found[0] &&
                starts_with(bytes, at, replacements[i].found)) {
                letter = replacements[i].plain[0];
                taken = strlen(replacements[i].found);
                break;
            }
        }
        at += taken;
        line += letter == '\n';
        if (letter)
            bytes->items[kept++] = letter;
    }
    bytes->items[kept] = '\0';
    return GTALLY_OK;
}

gtally_status gtally_ini_load_text(const char *path, char **text, gtally_error *error)
{
    byte_array bytes = {0};
    gtally_status status = read_bytes(path, &bytes, error);
    if (status == GTALLY_OK &&
        (starts_with(&bytes, 0, "\xff\xfe") || starts_with(&bytes, 0, "\xfe\xff")))
        status = convert_utf16(path, &bytes, error);
    if (status == GTALLY_OK)
        status = normalise(path, &bytes, error);
    if (status != GTALLY_OK)
        free(bytes.items);
    *text = status == GTALLY_OK ? bytes.items : NULL;
    return status;
}
