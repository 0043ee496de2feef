#include "compare/check/scope.h"

#include "util/names.h"
#include "util/patterns.h"

#include <string.h>

enum { COUNTERS, LABELS, PIPELINES, ZONES };

static const gtally_patterns *list_of(const gtally_limit *limit, int list)
{
    const gtally_patterns *const lists[] = {&limit->counters, &limit->labels, &limit->pipelines,
                                            &limit->zones};
    return lists[list];
}

static bool is_zone(const gtally_item *item)
{
    return item->parent && gtally_is_zone_level(item->level);
}

/* Whether the list's patterns are for the names of such items. */
static bool is_named_by(int list, const gtally_item *item)
{
    return list == ZONES ? is_zone(item)
                         : item->level == (list == LABELS ? GTALLY_BY_LABEL : GTALLY_BY_PIPELINE);
}

/* The label's or the zone's own name, or the end of its path; after a leading '/', the whole path.
 */
static bool label_matches(const char *pattern, const gtally_item *label)
{
    if (!*label->label)
        return gtally_text_matches(pattern, label->name, 0);
    if (*pattern == '/' && gtally_text_matches(pattern + 1, label->label, FNM_PATHNAME))
        return true;
    if (!strchr(pattern, '/'))
        return gtally_text_matches(pattern, label->name, 0);
    for (const gtally_item *above = label->parent; above; above = above->parent) {
        const size_t skipped = above->parent ? strlen(above->label) + 1 : 0;
        if (gtally_text_matches(pattern, label->label + skipped, FNM_PATHNAME))
            return true;
    }
    return false;
}

static bool is_within(const char *pattern, const gtally_item *item)
{
    for (; item; item = item->parent) {
        if ((item->level == GTALLY_BY_LABEL || is_zone(item)) && label_matches(pattern, item))
            return true;
    }
    return false;
}

static bool counter_matches(const char *pattern, const gtally_measure *measure)
{
    if (measure->is_stutter)
        return gtally_same_name(pattern, measure->counter);
    if (gtally_same_name(pattern, GTALLY_EXACT_COUNTS))
        return measure->repeatable && gtally_unit_counts_work(measure->unit);
    return gtally_same_name(pattern, measure->counter) ||
           (measure->is_zone_time && gtally_same_name(pattern, GTALLY_ZONE_TIME_COUNTER)) ||
           gtally_name_matches(pattern, measure->counter);
}

static bool work_matches(int list, const char *pattern, const gtally_item *item)
{
    if (list == ZONES || gtally_is_zone_level(item->level))
        return list == ZONES && is_zone(item) && label_matches(pattern, item);
    if (list == LABELS)
        return item->level == GTALLY_BY_LABEL ? label_matches(pattern, item)
                                              : is_within(pattern, item);
    const char *const names[] = {item->name, item->former_name, item->stored_names[GTALLY_BASE],
                                 item->stored_names[GTALLY_NEW]};
    for (size_t i = 0; item->level == GTALLY_BY_PIPELINE && i < GTALLY_COUNT_OF(names); i++) {
        if (names[i] && gtally_text_matches(pattern, names[i], 0))
            return true;
    }
    return false;
}

/* A name with a comma in it may have been written as it is. */
static bool pattern_matches(const gtally_limit *limit, int list, uint32_t index,
                            const gtally_item *item, const gtally_measure *measure)
{
    const gtally_patterns *patterns = list_of(limit, list);
    if (list == COUNTERS)
        return counter_matches(patterns->items[index], measure);
    return work_matches(list, patterns->items[index], item) ||
           (patterns->count > 1 && work_matches(list, patterns->whole, item));
}

static bool list_matches(const gtally_limit *limit, int list, const gtally_item *item,
                         const gtally_measure *measure)
{
    const uint32_t count = list_of(limit, list)->count;
    for (uint32_t i = 0; i < count; i++) {
        if (pattern_matches(limit, list, i, item, measure))
            return true;
    }
    return count == 0;
}

bool gtally_limit_names_work(const gtally_limit *limit)
{
    return limit->labels.count || limit->pipelines.count || limit->zones.count;
}

bool gtally_limit_excepts(const gtally_limit *limit, const gtally_item *item)
{
    for (uint32_t i = 0; i < limit->exceptions.count; i++) {
        if (is_within(limit->exceptions.items[i], item))
            return true;
    }
    return false;
}

bool gtally_limit_covers_work(const gtally_limit *limit, const gtally_item *item)
{
    return (limit->levels & (1U << item->level)) && !gtally_limit_excepts(limit, item) &&
           list_matches(limit, LABELS, item, NULL) && list_matches(limit, PIPELINES, item, NULL) &&
           list_matches(limit, ZONES, item, NULL);
}

bool gtally_limit_covers_counter(const gtally_limit *limit, const gtally_measure *measure)
{
    for (uint32_t i = 0; i < limit->counters.count; i++) {
        if (counter_matches(limit->counters.items[i], measure))
            return true;
    }
    return false;
}

bool gtally_scope_init(gtally_scope_of_limit *scope, const gtally_limit *limit, gtally_arena *arena)
{
    scope->limit = limit;
    for (int list = 0; list < GTALLY_SCOPE_LISTS; list++)
        scope->used[list] = GTALLY_ARENA_NEW(arena, bool, list_of(limit, list)->count);
    return !arena->failed;
}

void gtally_scope_use(gtally_scope_of_limit *scope, const gtally_item *item,
                      const gtally_measure *measure)
{
    for (int list = 0; list < GTALLY_SCOPE_LISTS; list++) {
        bool *used = scope->used[list];
        for (uint32_t i = 0; i < list_of(scope->limit, list)->count; i++)
            used[i] = used[i] || pattern_matches(scope->limit, list, i, item, measure);
    }
}

/* Whether either run has anything of this name, whatever else the limit asks of it. */
static bool is_known(const gtally_comparison *comparison, int list, const char *pattern,
                     gtally_suggestion *suggestion)
{
    for (size_t i = 0; i < comparison->items.count; i++) {
        const gtally_item *item = comparison->items.items[i];
        if (list != COUNTERS && work_matches(list, pattern, item))
            return true;
        if (list != COUNTERS && is_named_by(list, item))
            gtally_suggestion_offer(suggestion, item->name);
        for (uint32_t each = 0; list == COUNTERS && !item->parent && each < item->measure_count;
             each++) {
            if (counter_matches(pattern, &item->measures[each]))
                return true;
            gtally_suggestion_offer(suggestion, item->measures[each].counter);
        }
    }
    return false;
}

bool gtally_scope_has_idle_pattern(const gtally_scope_of_limit *scope,
                                   const gtally_comparison *comparison, gtally_phrase *reason)
{
    static const char *const nouns[] = {"counter", "label", "pipeline", "zone"};
    bool found = false;
    for (int list = 0; list < GTALLY_SCOPE_LISTS; list++) {
        const gtally_patterns *patterns = list_of(scope->limit, list);
        for (uint32_t i = 0; i < patterns->count; i++) {
            if (scope->used[list][i])
                continue;
            gtally_suggestion suggestion = {.wanted = patterns->items[i]};
            if (!is_known(comparison, list, patterns->items[i], &suggestion)) {
                *reason = gtally_phrase_of("neither run has a %s '%.200s'%s", nouns[list],
                                           patterns->items[i], suggestion.text);
                return true;
            }
            *reason = gtally_phrase_of(
                "the %s '%.200s' gave nothing to compare: the work was removed, or the "
                "counter does not apply to it",
                nouns[list], patterns->items[i]);
            found = true;
        }
    }
    return found;
}
