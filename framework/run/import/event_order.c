#include "run/import/event_order.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK_EVENTS = 1024 };

typedef struct event_key {
    uint64_t parts[5];
} event_key;

typedef struct gtally_event_block {
    event_key earliest;
    uint64_t offset;
    uint32_t count;
} gtally_event_block;

typedef struct gtally_held_event {
    event_key key;
    uint64_t record[];
} gtally_held_event;

/* A submit's time orders it among other devices' too. An event with no start goes last. */
static event_key key_of(const gtally_reported_record *record, uint64_t offset)
{
    return (event_key){{record->submit_ns, record->submit,
                        (uint64_t)record->device << 32 | record->queue, record->start_ns - 1,
                        offset}};
}

static int compare_keys(const void *left, const void *right)
{
    const event_key *a = left, *b = right;
    for (size_t i = 0; i < GTALLY_COUNT_OF(a->parts); i++) {
        if (a->parts[i] != b->parts[i])
            return a->parts[i] < b->parts[i] ? -1 : 1;
    }
    return 0;
}

void gtally_event_order_add(gtally_event_order *order, const gtally_reported_record *record,
                            uint64_t offset)
{
    const event_key key = key_of(record, offset);
    if (!order->blocks.count ||
        order->blocks.items[order->blocks.count - 1].count == BLOCK_EVENTS) {
        order->lacks_memory |= !GTALLY_APPEND(&order->blocks, (gtally_event_block){key, offset, 1});
        return;
    }
    gtally_event_block *last = &order->blocks.items[order->blocks.count - 1];
    last->count++;
    if (compare_keys(&key, &last->earliest) < 0)
        last->earliest = key;
}

static bool push(gtally_event_order *order, const gtally_reported_record *record, uint64_t offset)
{
    gtally_held_event *event =
        GTALLY_RESERVE(&order->heap, 1) ? malloc(sizeof *event + record->head.bytes) : NULL;
    if (!event)
        return false;
    event->key = key_of(record, offset);
    memcpy(event->record, record, record->head.bytes);
    gtally_held_event **heap = order->heap.items;
    size_t place = order->heap.count++;
    for (; place && compare_keys(event, heap[(place - 1) / 2]) < 0; place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = event;
    return true;
}

static gtally_held_event *pop(gtally_event_order *order)
{
    gtally_held_event **heap = order->heap.items;
    gtally_held_event *first = heap[0], *moved = heap[--order->heap.count];
    size_t place = 0;
    for (size_t child; (child = 2 * place + 1) < order->heap.count; place = child) {
        child += child + 1 < order->heap.count && compare_keys(heap[child + 1], heap[child]) < 0;
        if (compare_keys(moved, heap[child]) < 0)
            break;
        heap[place] = heap[child];
    }
    heap[place] = moved;
    return first;
}

static void read_block(gtally_event_order *order, gtally_record_file *file)
{
    const gtally_event_block *block = &order->blocks.items[order->read_blocks++];
    gtally_record_file_seek(file, block->offset);
    for (uint32_t left = block->count; left && !order->lacks_memory && !file->problem;) {
        const gtally_record *record = gtally_record_file_next(file);
        if (!record && !file->problem)
            file->problem = "it has shrunk";
        if (record && record->type == GTALLY_RECORD_REPORTED) {
            order->lacks_memory = !push(order, (const void *)record, file->offset);
            left--;
        }
    }
}

static bool needs_block(const gtally_event_order *order)
{
    return order->read_blocks < order->blocks.count &&
           (!order->heap.count ||
            compare_keys(&order->blocks.items[order->read_blocks], order->heap.items[0]) < 0);
}

const gtally_reported_record *gtally_event_order_next(gtally_event_order *order,
                                                      gtally_record_file *file)
{
    if (!order->read_blocks && order->blocks.count)
        qsort(order->blocks.items, order->blocks.count, sizeof *order->blocks.items, compare_keys);
    while (!order->lacks_memory && !file->problem && needs_block(order))
        read_block(order, file);
    free(order->given);
    order->given = order->heap.count && !order->lacks_memory && !file->problem ? pop(order) : NULL;
    return order->given ? (const gtally_reported_record *)order->given->record : NULL;
}

void gtally_event_order_release(gtally_event_order *order)
{
    for (size_t i = 0; i < order->heap.count; i++)
        free(order->heap.items[i]);
    free(order->heap.items);
    free(order->given);
    free(order->blocks.items);
}
