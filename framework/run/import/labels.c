#include "run/import/labels.h"

#include "util/utf8.h"

#include <stdlib.h>
#include <string.h>

typedef struct event_label {
    uint64_t parent;
    int64_t id; /* in the run; 0 until it has joined that */
    bool is_defined;
    char text[];
} event_label;

/* Names that differ only in their invalid bytes are one label. An empty one, as wgpu gives its
 * passes, must not be taken for the unlabelled work. */
int64_t gtally_import_label(gtally_store *store, int64_t parent, const char *text)
{
    char *name = gtally_utf8_repair(*text ? text : "(unnamed)");
    if (!name) {
        gtally_store_lack_memory(store);
        return 0;
    }
    const int64_t id = gtally_store_intern(store, GTALLY_TABLE_LABELS, (gtally_key){{parent}, name},
                                           &(gtally_columns){.numbers = {parent}, .texts = {name}});
    free(name);
    return id;
}

void gtally_define_event_label(gtally_store *store, gtally_map *labels,
                               const gtally_reported_label_record *record)
{
    const size_t bytes = strlen(record->text) + 1;
    event_label *label = gtally_map_obtain(labels, (gtally_key){.numbers = {record->label}},
                                           offsetof(event_label, text) + bytes);
    if (!label) {
        gtally_store_lack_memory(store);
    } else if (!label->is_defined) {
        label->is_defined = true;
        label->parent = record->parent;
        memcpy(label->text, record->text, bytes);
    }
}

int64_t gtally_use_event_label(gtally_store *store, const gtally_map *labels, uint64_t label)
{
    event_label *new_ones[GTALLY_MAX_LABEL_DEPTH];
    size_t count = 0;
    event_label *each;
    for (; (each = label ? gtally_map_find(labels, (gtally_key){.numbers = {label}}) : NULL) &&
           !each->id && count < GTALLY_COUNT_OF(new_ones);
         label = each->parent)
        new_ones[count++] = each;
    int64_t id = each ? each->id : 0;
    while (count--)
        id = new_ones[count]->id = gtally_import_label(store, id, new_ones[count]->text);
    return id;
}
