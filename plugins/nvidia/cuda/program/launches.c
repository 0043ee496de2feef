#include "cuda/program/launches.h"

#include <gputally/abi/helpers.h>
#include <pthread.h>
#include <sys/param.h>

/* Nothing says when a graph's last record has come, nor that a call which was captured into a graph
 * will have none. So those are kept for a time, and up to a number. */
#define KEPT_NS (120 * GTALLY_NS_PER_S)
/* While other work keeps CUPTI busy, a graph is taken to have ended after this long with no record.
 */
#define QUIET_NS (2 * GTALLY_NS_PER_S)
enum { MOST_KEPT = 1 << 17 };

typedef struct launch_list {
    cuda_launch *items;
    size_t count, capacity;
} launch_list;

static pthread_mutex_t added_lock = PTHREAD_MUTEX_INITIALIZER;
static launch_list added, spare;
static launch_list kept; /* in order of correlation */
static size_t last_found;
static uint64_t updated_ns;

static bool reserve(launch_list *list, size_t more)
{
    if (list->count + more <= list->capacity)
        return true;
    const size_t capacity = MAX(2 * list->capacity, list->count + more);
    cuda_launch *items = reallocarray(list->items, capacity, sizeof *items);
    if (items)
        *list = (launch_list){items, list->count, capacity};
    return items;
}

void launches_add(const cuda_launch *launch)
{
    pthread_mutex_lock(&added_lock);
    if (reserve(&added, 1))
        added.items[added.count++] = *launch;
    pthread_mutex_unlock(&added_lock);
}

/* The ids wrap around. */
static int by_correlation(const void *left, const void *right)
{
    const int32_t difference = (int32_t)(((const cuda_launch *)left)->correlation -
                                         ((const cuda_launch *)right)->correlation);
    return (difference > 0) - (difference < 0);
}

static bool is_done(const cuda_launch *launch)
{
    return launch->found_ns && (launch->is_one_kernel || launch->found_ns + KEPT_NS < updated_ns);
}

/* Past the limit, the oldest of those that have had a record go first. */
void launches_drop_old(void)
{
    updated_ns = gtally_monotonic_ns();
    size_t wanted = 0;
    size_t awaited = 0;
    for (size_t i = 0; i < kept.count; i++) {
        wanted += !is_done(&kept.items[i]);
        awaited += !kept.items[i].found_ns;
    }
    size_t awaited_excess = awaited > 2 * MOST_KEPT ? awaited - 2 * MOST_KEPT : 0;
    size_t found_excess = wanted - awaited > MOST_KEPT ? wanted - awaited - MOST_KEPT : 0;
    size_t count = 0;
    for (size_t i = 0; i < kept.count; i++) {
        const cuda_launch *launch = &kept.items[i];
        size_t *excess = launch->found_ns ? &found_excess : &awaited_excess;
        if (!is_done(launch) && !*excess) {
            kept.items[count] = *launch;
            kept.items[count].may_have_no_more |=
                launch->found_ns && launch->found_ns + QUIET_NS < updated_ns;
            count++;
            continue;
        }
        *excess -= !is_done(launch);
        free(launch->replayed);
    }
    kept.count = count;
}

void launches_take_added(void)
{
    pthread_mutex_lock(&added_lock);
    launch_list taken = added;
    added = spare;
    pthread_mutex_unlock(&added_lock);
    /* Threads can pass each other between CUPTI's numbering and our callback, but never by far. */
    const size_t count = reserve(&kept, taken.count) ? taken.count : 0;
    for (size_t i = 0; i < count; i++) {
        size_t place = kept.count++;
        for (; place && by_correlation(&kept.items[place - 1], &taken.items[i]) > 0; place--)
            kept.items[place] = kept.items[place - 1];
        kept.items[place] = taken.items[i];
    }
    spare = (launch_list){taken.items, 0, taken.capacity};
}

cuda_launch *launches_find(uint32_t correlation)
{
    cuda_launch *found = NULL;
    for (size_t i = last_found; !found && i < MIN(last_found + 2, kept.count); i++)
        if (kept.items[i].correlation == correlation)
            found = &kept.items[i];
    if (!found && kept.count)
        found = bsearch(&(cuda_launch){.correlation = correlation}, kept.items, kept.count,
                        sizeof *found, by_correlation);
    if (found) {
        found->found_ns = updated_ns;
        found->may_have_no_more |= found->is_one_kernel;
        last_found = (size_t)(found - kept.items);
    }
    return found;
}

static bool has_awaited(const launch_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        const cuda_launch *launch = &list->items[i];
        if (launch->is_measured && !launch->may_have_no_more)
            return true;
    }
    return false;
}

bool launches_are_awaited(void)
{
    pthread_mutex_lock(&added_lock);
    const bool is_any_new = has_awaited(&added);
    pthread_mutex_unlock(&added_lock);
    return is_any_new || has_awaited(&kept);
}

void launches_stop_awaiting(void)
{
    for (size_t i = 0; i < kept.count; i++)
        kept.items[i].may_have_no_more = true;
}

void launches_forget_parent(void)
{
    added_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    added.count = kept.count = 0;
}
