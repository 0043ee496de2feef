#include "compare/matching.h"

#include "compare/phrases.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

enum { MOST_FOLDERS = 6 };

/* From the surest likeness to the least sure. Those left by one go on to the next. */
typedef enum likeness {
    IDENTITY,
    SAME_VARIANT, /* the program's name, and the marks that tell it from others of that name */
    SAME_NAME,
    SAME_PATH_END, /* a shader's file, with fewer and fewer of its folders */
    SAME_FILE = SAME_PATH_END + MOST_FOLDERS,
    SAME_CODE,
    SAME_CACHED_CODE, /* one was made from the program's cache, with no SPIR-V */
    SAME_MADE_NAME,
    SAME_COUNTS,
    SAME_PLACE,
    LIKENESSES
} likeness;

static bool adapter_key(const gtally_outline_node *node, likeness by, gtally_key *key)
{
    if (by == IDENTITY && node->plan)
        memcpy(&key->numbers[1], gtally_plan_adapter(node->plan)->uuid, 2 * sizeof *key->numbers);
    key->text = by == SAME_PLACE ? NULL : node->adapter;
    return by == IDENTITY || by == SAME_NAME || by == SAME_PLACE;
}

/* So that a.frag, a.frag.hlsl and a.frag.spv are one shader. */
static char *without_language(char *path)
{
    static const char *const suffixes[] = {".spv", ".spvasm", ".glsl", ".hlsl", ".slang"};
    for (size_t i = 0; i < GTALLY_COUNT_OF(suffixes); i++) {
        char *dot = strrchr(path, '.');
        if (dot && strcmp(dot, suffixes[i]) == 0)
            *dot = '\0';
    }
    return path;
}

/* A shader called "a.vert+b.frag (vertex)" goes by "a.vert" alone, whatever it was joined with. */
static const char *own_file(const gtally_run_pipeline *pipeline, gtally_phrase *file)
{
    *file = gtally_phrase_of("%s", pipeline->stored_name);
    char *stage = strrchr(file->text, '(');
    if (!stage || stage == file->text || !memchr(file->text, '.', (size_t)(stage - file->text)))
        return file->text;
    stage[-1] = '\0';
    char *last = strrchr(file->text, '+');
    if (last && pipeline->stages == VK_SHADER_STAGE_FRAGMENT_BIT)
        return without_language(last + 1);
    if (last && (pipeline->stages & (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_MESH_BIT_EXT)))
        *strchr(file->text, '+') = '\0';
    return without_language(file->text);
}

static const char *path_end(const char *path, int folders)
{
    const char *end = path + strlen(path);
    while (end > path && (end[-1] != '/' || folders-- > 0))
        end--;
    return end;
}

static bool is_count(const gtally_outline_node *node, uint32_t place)
{
    return node->counters[place]->repeatable;
}

static double amount_at(const gtally_outline_node *node, uint32_t place)
{
    return node->summaries[place].missing ? 0 : node->summaries[place].moments.mean;
}

static uint64_t hash_of_counts(const gtally_outline_node *node)
{
    uint64_t hash = 0;
    for (uint32_t place = 0; place < node->counter_count; place++) {
        if (is_count(node, place) && amount_at(node, place) != 0)
            hash = hash * UINT64_C(0x100000001b3) + (uint64_t)llround(amount_at(node, place));
    }
    return hash;
}

static bool pipeline_key(const gtally_outline_node *node, likeness by, gtally_key *key,
                         gtally_phrase *text)
{
    const gtally_run_pipeline *pipeline = node->pipeline;
    /* Never 0, so that no pipeline is taken for a kind of the same name. */
    key->numbers[1] = by >= SAME_COUNTS ? pipeline->stages + UINT64_C(1) : 1;
    if (by == IDENTITY || by == SAME_CODE)
        key->numbers[2] = strtoull(pipeline->hash, NULL, 16);
    if (by == SAME_CACHED_CODE)
        key->numbers[2] = strtoull(pipeline->cached_hash, NULL, 16);
    if (by == SAME_COUNTS)
        key->numbers[2] = hash_of_counts(node);
    if (by == IDENTITY || by == SAME_NAME)
        key->text = pipeline->stored_name;
    if (by == SAME_VARIANT || by == SAME_MADE_NAME)
        key->text = pipeline->name;
    if (by >= SAME_PATH_END && by <= SAME_FILE) {
        key->numbers[2] = pipeline->stages;
        key->text = path_end(own_file(pipeline, text), (int)(SAME_FILE - by));
    }
    return by == IDENTITY || by == SAME_CODE || by == SAME_CACHED_CODE ||
           pipeline->named == (by < SAME_CODE);
}

/* False if the node takes no part in this round. The key may point into `text`. */
static bool key_of(const gtally_outline_node *node, likeness by, gtally_key *key,
                   gtally_phrase *text)
{
    *key = (gtally_key){.numbers = {node->level}};
    if (node->partner)
        return false;
    if (node->level == GTALLY_BY_TOTAL || (gtally_is_zone_level(node->level) && !node->label))
        return adapter_key(node, by, key);
    if (node->pipeline)
        return pipeline_key(node, by, key, text);
    key->text = node->name;
    return by == IDENTITY;
}

typedef struct ranked_node {
    gtally_outline_node *node;
    size_t place;
    double counts;
    double others; /* such as its time */
} ranked_node;

typedef GTALLY_ARRAY(ranked_node) ranking;

static int by_work(const void *left, const void *right)
{
    const ranked_node *a = left;
    const ranked_node *b = right;
    if (a->counts != b->counts)
        return a->counts < b->counts ? -1 : 1;
    if (a->others != b->others)
        return a->others < b->others ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

/* Pipelines that are alike pair off by their work, the most with the most. By order of first use,
 * two that swapped places would each be held against the other. */
static bool rank_children(const gtally_outline_node *parent, ranking *list)
{
    for (gtally_outline_node *node = parent->first_child; node; node = node->next) {
        ranked_node ranked = {.node = node, .place = list->count};
        for (uint32_t i = 0; node->pipeline && i < node->counter_count; i++)
            *(is_count(node, i) ? &ranked.counts : &ranked.others) -= amount_at(node, i);
        if (!GTALLY_APPEND(list, ranked))
            return false;
    }
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, by_work);
    return true;
}

typedef struct waiting_line {
    gtally_outline_node *first;
    gtally_outline_node *last;
} waiting_line;

static bool match_round(const ranking *base, const ranking *changed, likeness by, gtally_map *lines)
{
    gtally_key key;
    gtally_phrase text;
    for (size_t i = 0; i < base->count; i++) {
        gtally_outline_node *node = base->items[i].node;
        if (!key_of(node, by, &key, &text))
            continue;
        waiting_line *line = gtally_map_obtain(lines, key, sizeof *line);
        if (!line)
            return false;
        node->next_alike = NULL;
        *(line->last ? &line->last->next_alike : &line->first) = node;
        line->last = node;
    }
    for (size_t i = 0; i < changed->count; i++) {
        gtally_outline_node *node = changed->items[i].node;
        if (!key_of(node, by, &key, &text))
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
    ranking before = {0};
    ranking after = {0};
    bool ok = rank_children(base, &before) && rank_children(changed, &after);
    for (int by = IDENTITY; ok && by < LIKENESSES; by++) {
        gtally_map lines = {0};
        ok = match_round(&before, &after, (likeness)by, &lines);
        gtally_map_clear(&lines);
    }
    free(before.items);
    free(after.items);
    return ok;
}
