#include "vulkan/inspector_layer/experiments/orders.h"

#include "vulkan/inspector_layer/folder.h"
#include "vulkan/inspector_layer/log.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static const gtally_orders *orders = &(const gtally_orders){0};

static void map_orders(void)
{
    const gtally_orders *mapped = gtally_folder_map(GTALLY_ORDERS_FILE, sizeof *mapped);
    if (mapped)
        orders = mapped;
    else
        gtally_log_note(GTALLY_NOTE_FAILURE, "the program cannot read the experiment's orders");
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
        atomic_exchange(&noted, true) ? -1 : gtally_folder_open(GTALLY_CHANGED_FILE, O_CREAT);
    if (file >= 0)
        close(file);
}
