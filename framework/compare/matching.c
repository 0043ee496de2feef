#include "compare/matching.h"

#include <stdlib.h>
#include <string.h>

/* From the surest likeness to the least sure. Those left by one go on to the next, and where
 * several are alike they pair off in order of first use. */
typedef enum likeness {
    IDENTITY,
    SAME_VARIANT, /* the program's name, and the marks that tell it from others of that name */
    SAME_NAME,
    SAME_CODE,
    SAME_MADE_NAME,
    SAME_PLACE,
    LIKENESSES
} likeness;

static bool adapter_key(const gtally_outline_node *node, likeness by, gtally_key *key)
{
    if (by == IDENTITY)
        memcpy(&key->numbers[1], gtally_plan_adapter(node->plan)->uuid, 2 * sizeof *key->numbers);
    key->text = by == SAME_PLACE ? NULL : node->name;
    return by == IDENTITY || by == SAME_NAME || by == SAME_PLACE;
}

static bool pipeline_key(const gtally_run_pipeline *pipeline, likeness by, gtally_key *key)
{
    /* Never 0, so that no pipeline is taken for a kind of the same name. */
    key->numbers[1] = by == SAME_PLACE ? pipeline->stages + UINT64_C(1) : 1;
    if (by == IDENTITY || by == SAME_CODE)
        key->numbers[2] = strtoull(pipeline->hash, NULL, 16);
    if (by == IDENTITY || by == SAME_NAME)
        key->text = pipeline->stored_name;
    if (by == SAME_VARIANT || by == SAME_MADE_NAME)
        key->text = pipeline->name;
    if (by == IDENTITY || by == SAME_CODE)
        return true;
    return pipeline->named == (by == SAME_VARIANT || by == SAME_NAME);
}

/* False if the node takes no part in this round. */
static bool key_of(const gtally_outline_node *node, likeness by, gtally_key *key)
{
    *key = (gtally_key){.numbers = {node->level}};
    if (node->partner)
        return false;
    if (node->level == GTALLY_BY_TOTAL)
        return adapter_key(node, by, key);
    if (node->pipeline)
        return pipeline_key(node->pipeline, by, key);
    key->text = node->name;
    return by == IDENTITY;
}

typedef struct waiting_line {
    gtally_outline_node *first;
    gtally_outline_node *last;
} waiting_line;

static bool match_round(gtally_outline_node *base, gtally_outline_node *changed, likeness by,
                        gtally_map *lines)
{
    gtally_key key;
    for (gtally_outline_node *node = base->first_child; node; node = node->next) {
        if (!key_of(node, by, &key))
            continue;
        waiting_line *line = gtally_map_obtain(lines, key, sizeof *line);
        if (!line)
            return false;
        node->next_alike = NULL;
        *(line->last ? &line->last->next_alike : &line->first) = node;
        line->last = node;
    }
    for (gtally_outline_node *node = changed->first_child; node; node = node->next) {
        if (!key_of(node, by, &key))
            continue;
        waiting_line *line = gtally_map_obtain(lines, key, sizeof *line);
        if (!line)
            return false;
        node->partner = line->first;
        if (node->partner) {
            node->partner->partner = node;
            line->first = node->partner->next_alike;
        }
    }
    return true;
}

bool gtally_match_children(gtally_outline_node *base, gtally_outline_node *changed)
{
    bool ok = true;
    for (int by = IDENTITY; ok && by < LIKENESSES; by++) {
        gtally_map lines = {0};
        ok = match_round(base, changed, (likeness)by, &lines);
        gtally_map_clear(&lines);
    }
    return ok;
}
