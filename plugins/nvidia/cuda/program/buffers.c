#include "cuda/program/buffers.h"

#include <pthread.h>
#include <stdlib.h>

/* A buffer holds about 2,400 kernels. CUPTI takes one for each thread that launches. */
enum { BUFFER_BYTES = 512 << 10, MOST_BUFFERS = 2048, MOST_FREE_BUFFERS = 64 };

static struct {
    pthread_mutex_t lock;
    activity_buffer *free_list;
    activity_buffer *filled;
    activity_buffer **filled_end;
    uint32_t count, free_count, lent_count;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER, .filled_end = &pool.filled};

void buffers_lend(uint8_t **records, size_t *bytes, size_t *most_records)
{
    pthread_mutex_lock(&pool.lock);
    activity_buffer *buffer = pool.free_list;
    if (buffer) {
        pool.free_list = buffer->next;
        pool.free_count--;
    } else if (pool.count < MOST_BUFFERS && (buffer = malloc(sizeof *buffer + BUFFER_BYTES))) {
        pool.count++;
    }
    pool.lent_count += buffer != NULL;
    pthread_mutex_unlock(&pool.lock);
    *records = buffer ? buffer->records : NULL;
    *bytes = buffer ? BUFFER_BYTES : 0;
    *most_records = 0;
}

void buffers_take_back(CUcontext context, uint32_t stream, uint8_t *records, size_t bytes,
                       size_t used_bytes)
{
    (void)context, (void)stream, (void)bytes;
    if (!records)
        return;
    activity_buffer *buffer = (activity_buffer *)(records - offsetof(activity_buffer, records));
    buffer->next = NULL;
    buffer->used_bytes = used_bytes;
    pthread_mutex_lock(&pool.lock);
    *pool.filled_end = buffer;
    pool.filled_end = &buffer->next;
    pool.lent_count--;
    pthread_mutex_unlock(&pool.lock);
}

bool buffers_are_in_use(void)
{
    pthread_mutex_lock(&pool.lock);
    const bool are_in_use = pool.lent_count;
    pthread_mutex_unlock(&pool.lock);
    return are_in_use;
}

activity_buffer *buffers_take_filled(void)
{
    pthread_mutex_lock(&pool.lock);
    activity_buffer *first = pool.filled;
    pool.filled = NULL;
    pool.filled_end = &pool.filled;
    pthread_mutex_unlock(&pool.lock);
    return first;
}

void buffers_recycle(activity_buffer *buffer)
{
    pthread_mutex_lock(&pool.lock);
    const bool is_kept = pool.free_count < MOST_FREE_BUFFERS;
    if (is_kept) {
        buffer->next = pool.free_list;
        pool.free_list = buffer;
        pool.free_count++;
    } else {
        pool.count--;
    }
    pthread_mutex_unlock(&pool.lock);
    if (!is_kept)
        free(buffer);
}
