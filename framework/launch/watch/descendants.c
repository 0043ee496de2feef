#include "launch/watch/descendants.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Some containers fake the sign that a process has started. */
#define LONGEST_TRUST_NS (200 * GTALLY_NS_PER_MS)

static int by_value(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

static bool has(const gtally_number_list *list, pid_t process)
{
    return list->count && bsearch(&process, list->items, list->count, sizeof process, by_value);
}

void gtally_descendants_begin(gtally_descendants *descendants)
{
    *descendants = (gtally_descendants){0};
    gtally_proc_list("/proc", &descendants->strangers);
    prctl(PR_GET_CHILD_SUBREAPER, &descendants->was_subreaper);
    prctl(PR_SET_CHILD_SUBREAPER, 1UL);
}

void gtally_descendants_end(gtally_descendants *descendants)
{
    prctl(PR_SET_CHILD_SUBREAPER, (unsigned long)descendants->was_subreaper);
    free(descendants->strangers.items);
    free(descendants->found.items);
}

/* The list that a process belongs on. NULL if its line broke as we followed it. */
static gtally_number_list *place_of(const gtally_descendants *known, gtally_descendants *next,
                                    pid_t process)
{
    const pid_t self = getpid();
    for (gtally_proc_status status; process && !has(&known->strangers, process);
         process = status.parent) {
        if (has(&known->found, process))
            return &next->found;
        if (!gtally_proc_status_read(process, &status))
            return NULL;
        if (status.parent == self)
            return &next->found;
    }
    return &next->strangers;
}

void gtally_descendants_update(gtally_descendants *descendants, bool is_thorough)
{
    gtally_descendants next = {.listed_ns = gtally_monotonic_ns(),
                               .was_subreaper = descendants->was_subreaper};
    char load[128];
    gtally_proc_read("/proc/loadavg", load, sizeof load);
    sscanf(load, "%*s %*s %*s %*s %15s", next.newest);
    if (!is_thorough && strcmp(next.newest, descendants->newest) == 0 &&
        next.listed_ns - descendants->listed_ns < LONGEST_TRUST_NS)
        return;

    gtally_number_list all = {0};
    bool is_whole = gtally_proc_list("/proc", &all);
    for (size_t i = 0; is_whole && i < all.count; i++) {
        gtally_number_list *list = place_of(descendants, &next, all.items[i]);
        if (list)
            is_whole = GTALLY_APPEND(list, all.items[i]);
        else
            next.newest[0] = '\0';
    }
    free(all.items);
    const gtally_descendants unwanted = is_whole ? *descendants : next;
    if (is_whole)
        *descendants = next;
    free(unwanted.strangers.items);
    free(unwanted.found.items);
}

void gtally_reap_orphans(pid_t program)
{
    for (;;) {
        siginfo_t end = {0};
        if (waitid(P_ALL, 0, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || !end.si_pid ||
            end.si_pid == program)
            return;
        waitpid(end.si_pid, NULL, WNOHANG);
    }
}
