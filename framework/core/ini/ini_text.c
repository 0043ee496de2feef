#include "core/ini/ini_text.h"

#include "util/array.h"
#include "util/bytes.h"
#include "util/error.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Leaves room for one more byte. */
static gtally_status read_bytes(const char *path, gtally_bytes *bytes, gtally_error *error)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        const gtally_status status = errno == ENOENT ? GTALLY_ERROR_NOT_FOUND : GTALLY_ERROR_IO;
        return GTALLY_FAIL(error, status, "cannot open %s: %s", path, strerror(errno));
    }
    const gtally_status status = gtally_read_to_end(file, GTALLY_INI_MAX_FILE_BYTES, bytes);
    if (status == GTALLY_ERROR_LIMIT)
        gtally_error_format(error,
                            "%s is larger than the limit of %d MiB for an INI file; split it", path,
                            GTALLY_INI_MAX_FILE_BYTES >> 20);
    else if (status != GTALLY_OK)
        gtally_error_format(error, "cannot read %s: %s", path,
                            status == GTALLY_ERROR_IO ? strerror(errno) : "out of memory");
    close(file);
    return status;
}

static bool starts_with(const gtally_bytes *bytes, size_t offset, const char *start)
{
    return bytes->count - offset >= strlen(start) &&
           memcmp(bytes->items + offset, start, strlen(start)) == 0;
}

static gtally_status convert_utf16(const char *path, gtally_bytes *bytes, gtally_error *error)
{
    gtally_bytes converted = {0};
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

static gtally_status normalise(const char *path, gtally_bytes *bytes, gtally_error *error)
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
    gtally_bytes bytes = {0};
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
