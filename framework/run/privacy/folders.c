#include "run/privacy/folders.h"

#include "util/array.h"

#include <stdbool.h>
#include <string.h>

static const char *name_within(const char *path, size_t length)
{
    const char *name = path;
    for (size_t i = 0; i + 1 < length; i++) {
        if (path[i] == '/' || path[i] == '\\')
            name = path + i + 1;
    }
    return name;
}

const char *gtally_file_name(const char *path)
{
    return name_within(path, strlen(path));
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Up to the closing quote. With none, a folder's name may still hold a space, so the path goes on
 * while the next word has a slash within it. */
static size_t path_length(const char *path, char before)
{
    static const char ends[] = " :;,()'\"`";
    const char *closing = strchr("'\"`", before) ? strchr(path, before) : NULL;
    if (closing)
        return (size_t)(closing - path);
    size_t length = strcspn(path, ends);
    while (path[length] == ' ' && !strchr("/.~", path[length + 1])) {
        const size_t more = strcspn(path + length + 1, ends);
        if (!memchr(path + length + 1, '/', more))
            break;
        length += 1 + more;
    }
    return length;
}

static bool has_private_folder(const char *path, size_t length)
{
    static const char *const system_folders[] = {"/dev/", "/etc/", "/proc/", "/sys/", "/usr/"};
    for (size_t i = 0; i < GTALLY_COUNT_OF(system_folders); i++) {
        if (starts_with(path, system_folders[i]))
            return false;
    }
    return name_within(path, length) > path + 1;
}

void gtally_remove_folders(char *text)
{
    char *end = text;
    char before = ' ';
    while (*text) {
        const bool is_path = strchr(" '\"`(=:", before) &&
                             (*text == '/' || starts_with(text, "./") || starts_with(text, "../") ||
                              starts_with(text, "~/")) &&
                             !(before == ':' && text[1] == '/'); /* as in https:// */
        const size_t length = is_path ? path_length(text, before) : 1;
        const char *kept =
            is_path && has_private_folder(text, length) ? name_within(text, length) : text;
        text += length;
        before = text[-1];
        while (kept < text)
            *end++ = *kept++;
    }
    *end = '\0';
}
