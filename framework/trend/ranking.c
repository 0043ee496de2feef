#include "trend/ranking.h"

#include "trend/series.h"
#include "util/median.h"

#include <math.h>
#include <stdlib.h>

/* Of a label's or a zone's change, for one thing inside it to stand for it. */
static const double nearly_all = 0.8;

enum { RUNS_OF_TOTAL = 3 };

static double size_of(const gtally_history_change *change)
{
    return change->after - change->before;
}

/* Just before the change. */
static double total_of(const gtally_run_history *history, const gtally_history_change *change)
{
    const gtally_history_work *work = change->figure->work;
    if (!work->parent)
        return change->before;
    while (work->parent)
        work = work->parent;
    const gtally_history_figure *total = gtally_figure_of_work(work, change->figure->counter);
    const gtally_history_run *runs = history->runs.items;
    double numbers[RUNS_OF_TOTAL];
    size_t count = 0;
    for (size_t i = total ? gtally_point_from(total, change->from + 1) : 0;
         i-- && count < (change->exact ? 1 : RUNS_OF_TOTAL);) {
        const gtally_history_point *point = &total->points.items[i];
        numbers[count] = gtally_point_number(total, point);
        count += !isnan(numbers[count]) && runs[point->run].setup == runs[change->from].setup;
    }
    return gtally_median_of(numbers, count);
}

static int by_figure_and_run(const void *left, const void *right)
{
    const gtally_history_change *a = left;
    const gtally_history_change *b = right;
    if (a->figure != b->figure)
        return a->figure->number < b->figure->number ? -1 : 1;
    return (a->to > b->to) - (a->to < b->to);
}

/* The list is in the order of by_figure_and_run. */
static void mark_parent(gtally_history_changes *changes, const gtally_history_change *child)
{
    const gtally_history_work *work = child->figure->work->parent;
    if (!work || work->level == GTALLY_BY_TOTAL)
        return;
    const gtally_history_change first = {gtally_figure_of_work(work, child->figure->counter),
                                         .to = child->from + 1};
    gtally_history_change *list = changes->list.items;
    size_t low = 0;
    for (size_t high = first.figure ? changes->list.count : 0; low < high;) {
        const size_t middle = (low + high) / 2;
        if (by_figure_and_run(&list[middle], &first) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < changes->list.count && list[low].figure == first.figure &&
           list[low].from < child->to;
         low++) {
        const double share = size_of(child) / size_of(&list[low]);
        list[low].is_inherited |= share >= nearly_all && share <= 1 / nearly_all;
    }
}

/* Among equals, what is inside comes after what holds it. */
static int by_cost(const void *left, const void *right)
{
    const gtally_history_change *a = left;
    const gtally_history_change *b = right;
    if (gtally_is_time(a->figure) != gtally_is_time(b->figure))
        return gtally_is_time(a->figure) ? -1 : 1;
    const double a_cost = isnan(a->total_share) ? -1 : fabs(a->total_share);
    const double b_cost = isnan(b->total_share) ? -1 : fabs(b->total_share);
    if (a_cost != b_cost)
        return a_cost > b_cost ? -1 : 1;
    return a->to != b->to ? (a->to < b->to ? -1 : 1) : by_figure_and_run(a, b);
}

void gtally_rank_changes(gtally_history_changes *changes)
{
    gtally_history_change *list = changes->list.items;
    if (!list)
        return;
    qsort(list, changes->list.count, sizeof *list, by_figure_and_run);
    for (size_t i = 0; i < changes->list.count; i++) {
        list[i].total_share = gtally_unit_adds_up(list[i].figure->unit)
                                  ? size_of(&list[i]) / total_of(changes->history, &list[i])
                                  : NAN;
        mark_parent(changes, &list[i]);
    }
    qsort(list, changes->list.count, sizeof *list, by_cost);
}
