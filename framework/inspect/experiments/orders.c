#include "inspect/experiments/orders.h"

#include "inspect/layer/log.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const gtally_orders *orders = &(const gtally_orders){0};

int gtally_orders_open(const char *name, int flags)
{
    const char *folder = secure_getenv(GTALLY_ENV_TOOL_FOLDER);
    if (!folder)
        return -1;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return open(path, flags | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

static void map_orders(void)
{
    const int file = gtally_orders_open(GTALLY_ORDERS_FILE, O_RDONLY);
    struct stat facts;
    const void *bytes = file >= 0 && fstat(file, &facts) == 0
                            ? mmap(NULL, (size_t)facts.st_size, PROT_READ, MAP_PRIVATE, file, 0)
                            : MAP_FAILED;
    if (bytes == MAP_FAILED)
        gtally_log_note(GTALLY_NOTE_FAILURE, "the program cannot read the experiment's orders");
    else
        orders = bytes;
    if (file >= 0)
        close(file);
}

const gtally_orders *gtally_orders_get(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, map_orders);
    return orders;
}

static const uint64_t *fingerprints(void)
{
    return (const uint64_t *)(gtally_orders_get() + 1);
}

const uint32_t *gtally_orders_replacement(void)
{
    return (const uint32_t *)(fingerprints() + gtally_orders_get()->fingerprint_count);
}

bool gtally_orders_skip(uint64_t fingerprint)
{
    return bsearch(&fingerprint, fingerprints(), gtally_orders_get()->fingerprint_count,
                   sizeof fingerprint, gtally_compare_fingerprints);
}

void gtally_orders_note_change(void)
{
    static atomic_bool noted;
    const int file =
        atomic_exchange(&noted, true) ? -1 : gtally_orders_open(GTALLY_CHANGED_FILE, O_CREAT);
    if (file >= 0)
        close(file);
}
