#include "launch/watch/proc.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

gtally_proc_path gtally_proc_path_of(pid_t process, const char *format, ...)
{
    gtally_proc_path path;
    const int length = snprintf(path.text, sizeof path.text, "/proc/%d/", process);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path.text + length, sizeof path.text - (size_t)length, format, arguments);
    va_end(arguments);
    return path;
}

size_t gtally_proc_read(const char *path, char *text, size_t text_bytes)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const ssize_t got = file < 0 ? 0 : read(file, text, text_bytes - 1);
    if (file >= 0)
        close(file);
    const size_t length = got > 0 ? (size_t)got : 0;
    text[length] = '\0';
    return length;
}

bool gtally_proc_list(const char *folder, gtally_number_list *list)
{
    list->count = 0;
    DIR *entries = opendir(folder);
    if (!entries)
        return false;
    bool is_whole = true;
    for (const struct dirent *entry; is_whole && (entry = readdir(entries));) {
        if (isdigit((unsigned char)entry->d_name[0]))
            is_whole = GTALLY_APPEND(list, (int)strtol(entry->d_name, NULL, 10));
    }
    closedir(entries);
    return is_whole;
}

bool gtally_proc_leads_to(pid_t process, int descriptor, const char *start)
{
    char target[64] = "";
    return readlink(gtally_proc_path_of(process, "fd/%d", descriptor).text, target,
                    sizeof target - 1) > 0 &&
           strncmp(target, start, strlen(start)) == 0;
}

/* The number in that column, from 0, of the line that `key` starts. 0 if there is none. */
static uint64_t figure(const char *text, const char *key, int column)
{
    const char *rest = strstr(text, key);
    uint64_t value = 0;
    for (rest = rest ? rest + strlen(key) : NULL; rest && column >= 0; column--) {
        char *end;
        value = strtoull(rest, &end, 10);
        rest = end;
    }
    return value;
}

bool gtally_proc_status_read(pid_t process, gtally_proc_status *status)
{
    char text[8192];
    if (!gtally_proc_read(gtally_proc_path_of(process, "status").text, text, sizeof text))
        return false;
    *status = (gtally_proc_status){
        .parent = (pid_t)figure(text, "\nPPid:", 0),
        .user = (uid_t)figure(text, "\nUid:", 1),
        .threads = figure(text, "\nThreads:", 0),
        .mapped_kib = figure(text, "\nVmSize:", 0),
        .code_kib = figure(text, "\nVmLib:", 0),
    };
    status->has_ended = strstr(text, "\nState:\tZ") && status->threads <= 1;
    status->is_privileged = figure(text, "\nUid:", 0) != status->user ||
                            figure(text, "\nGid:", 0) != figure(text, "\nGid:", 1);
    sscanf(text, "Name:\t%15[^\n]", status->name);
    return true;
}

bool gtally_proc_is_fork(pid_t process)
{
    enum { FIELDS_BEFORE_FLAGS = 7, PF_FORKNOEXEC = 0x40 };
    char text[512];
    gtally_proc_read(gtally_proc_path_of(process, "stat").text, text, sizeof text);
    const char *field = strrchr(text, ')');
    for (int i = 0; field && i < FIELDS_BEFORE_FLAGS; i++)
        field = strchr(field + 1, ' ');
    return field && (strtoul(field, NULL, 10) & PF_FORKNOEXEC);
}
