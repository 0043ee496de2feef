#include "simulated/driver/support.h"

#include "simulated/use.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <uthash.h>

typedef struct sim_entry {
    const void *handle;
    UT_hash_handle hh;
    max_align_t bytes[];
} sim_entry;

static pthread_mutex_t tables_lock = PTHREAD_MUTEX_INITIALIZER;

int64_t sim_setting(const char *variable, int64_t fallback)
{
    const char *text = getenv(variable);
    return text ? strtoll(text, NULL, 0) : fallback;
}

void sim_violation(const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(stderr, TEST_SIMULATED_VIOLATION ": %s\n", text);
}

void *sim_allocate(size_t bytes)
{
    void *memory = calloc(1, bytes ? bytes : 1);
    if (!memory)
        abort();
    return memory;
}

void *sim_find_struct(const void *chain, VkStructureType type)
{
    VkBaseOutStructure *item = (VkBaseOutStructure *)chain;
    while (item && item->sType != type)
        item = item->pNext;
    return item;
}

VkResult sim_list_length(uint32_t available, uint32_t *count, const void *items)
{
    if (items && *count < available)
        return VK_INCOMPLETE;
    *count = available;
    return VK_SUCCESS;
}

void *sim_table_add(sim_table *table, const void *handle, size_t bytes)
{
    sim_table_remove(table, handle);
    sim_entry *entry = sim_allocate(sizeof *entry + bytes);
    entry->handle = handle;
    pthread_mutex_lock(&tables_lock);
    HASH_ADD_PTR(table->entries, handle, entry);
    pthread_mutex_unlock(&tables_lock);
    return entry->bytes;
}

void *sim_table_find(sim_table *table, const void *handle)
{
    sim_entry *entry;
    pthread_mutex_lock(&tables_lock);
    HASH_FIND_PTR(table->entries, &handle, entry);
    pthread_mutex_unlock(&tables_lock);
    return entry ? entry->bytes : NULL;
}

void sim_table_remove(sim_table *table, const void *handle)
{
    sim_entry *entry;
    pthread_mutex_lock(&tables_lock);
    HASH_FIND_PTR(table->entries, &handle, entry);
    if (entry)
        HASH_DEL(table->entries, entry);
    pthread_mutex_unlock(&tables_lock);
    free(entry);
}

void sim_table_clear(sim_table *table)
{
    sim_entry *entry = table->entries;
    HASH_CLEAR(hh, table->entries);
    for (sim_entry *next; entry; entry = next) {
        next = entry->hh.next;
        free(entry);
    }
}

uint64_t sim_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}
