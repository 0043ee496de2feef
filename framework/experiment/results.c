#include "experiment/results.h"

#include "util/error.h"

#include <math.h>
#include <stdlib.h>

#define LEAST_SHARE 0.01

enum {
    DRAW_CHANGES = GTALLY_CHANGE_VIEWPORT | GTALLY_CHANGE_CONSTANT_COLOR | GTALLY_CHANGE_EARLY_DEPTH
};

static double mean_ns(const gtally_subject *subject)
{
    return subject->findings[0].time_ns.mean;
}

static gtally_value time_of(const gtally_study *study, const gtally_subject_totals *findings)
{
    gtally_value time = findings->parts[0].sum;
    time.number = findings->time_ns.mean / (double)study->survey.frames;
    if (!time.missing && findings->time_ns.count != study->repeats)
        time.missing = GTALLY_MISSING_DIVERGED;
    return time;
}

static bool applies(const gtally_study *study, const gtally_subject *subject, size_t column)
{
    const gtally_trial *trial = &study->trials[column];
    const gtally_experiment_info *info = trial->offer.info;
    const gtally_counter_sum *parts = subject->findings[column].parts;
    const bool draws = subject->pixels || subject->sort_shares[GTALLY_SORT_DRAW].mean > 0;
    if (trial->state != GTALLY_TRIAL_DONE)
        return false;
    if (info->numerator)
        return parts[0].applies && parts[1].applies &&
               (parts[1].sum.missing ? draws : parts[1].sum.number > 0);
    const bool shades = draws || subject->sort_shares[GTALLY_SORT_DISPATCH].mean > 0 ||
                        subject->sort_shares[GTALLY_SORT_RAYS].mean > 0;
    if (info->changes == GTALLY_CHANGE_SMALLEST_MIP && !info->environment)
        return shades;
    return draws || info->environment || (info->changes & ~DRAW_CHANGES);
}

static gtally_value ratio_of(const gtally_offer *offer, const gtally_subject_totals *findings)
{
    const gtally_value top = findings->parts[0].sum;
    const gtally_value bottom = findings->parts[1].sum;
    if (top.missing || bottom.missing)
        return (gtally_value){.missing = top.missing ? top.missing : bottom.missing};
    const double scale = offer->info->unit && strcmp(offer->info->unit, "%") == 0 ? 100 : 1;
    return (gtally_value){.number = fmin(scale * top.number / bottom.number, offer->ceiling),
                          .quality = top.quality | bottom.quality};
}

static gtally_result result_of(const gtally_study *study, gtally_family *family,
                               const gtally_subject *subject, size_t column)
{
    const gtally_subject_totals *base = &subject->findings[0];
    const gtally_subject_totals *changed = &subject->findings[column];
    gtally_result result = {.experiment = study->trials[column].offer.info};
    if (result.experiment->numerator) {
        result.value = ratio_of(&study->trials[column].offer, changed);
        return result;
    }
    const gtally_value before = time_of(study, base);
    const gtally_value after = time_of(study, changed);
    result.value.missing = before.missing ? before.missing : after.missing;
    if (result.value.missing)
        return result;
    result.value.number = before.number - after.number;
    result.value.quality = before.quality | after.quality;
    result.margin_ns = gtally_estimate_change(family, &base->time_ns, &changed->time_ns, 1).margin /
                       (double)study->survey.frames;
    return result;
}

static int compare_times(const void *left, const void *right)
{
    const gtally_subject *a = *(const gtally_subject *const *)left;
    const gtally_subject *b = *(const gtally_subject *const *)right;
    return mean_ns(a) != mean_ns(b) ? (mean_ns(a) < mean_ns(b)) - (mean_ns(a) > mean_ns(b))
                                    : strcmp(a->name, b->name);
}

typedef GTALLY_ARRAY(const gtally_subject *) subject_list;

static bool list_tree(const subject_list *notable, const gtally_subject *parent,
                      gtally_results *results)
{
    for (size_t i = 0; i < notable->count; i++) {
        const gtally_subject *subject = notable->items[i];
        if (subject->parent == parent &&
            !(GTALLY_APPEND(results, (gtally_subject_results){.subject = subject}) &&
              list_tree(notable, subject, results)))
            return false;
    }
    return true;
}

static bool list_subjects(const gtally_study *study, gtally_results *results)
{
    const gtally_subject *total = study->subjects.table;
    subject_list notable = {0};
    bool listed = true;
    for (const gtally_subject *each = total; listed && each; each = each->hh.next) {
        if (each == total || (mean_ns(each) > 0 && mean_ns(each) >= LEAST_SHARE * mean_ns(total)))
            listed = GTALLY_APPEND(&notable, each);
    }
    if (listed && notable.count) {
        qsort(notable.items, notable.count, sizeof *notable.items, compare_times);
        listed = list_tree(&notable, NULL, results);
    }
    free(notable.items);
    return listed;
}

static uint64_t count_intervals(const gtally_study *study, const gtally_results *results)
{
    uint64_t count = 0;
    for (size_t i = 0; i < results->count; i++) {
        for (size_t column = 1; column < study->trial_count; column++)
            count += !study->trials[column].offer.info->numerator &&
                     applies(study, results->items[i].subject, column);
    }
    return count;
}

static void find_main_sort(gtally_subject_results *row, gtally_family *family)
{
    const gtally_moments *shares = row->subject->sort_shares;
    for (gtally_work_sort sort = 0; sort < GTALLY_SORTS; sort++) {
        if (shares[sort].mean > shares[row->main_sort].mean)
            row->main_sort = sort;
    }
    const gtally_estimate share = gtally_estimate_change(family, NULL, &shares[row->main_sort], 1);
    row->surely_takes_most = share.bounded && share.value - share.margin > 0.5;
    row->main_sort_ns = share.value * row->time_ns.number;
}

static void note_trials(gtally_study *study)
{
    const gtally_subject *total = study->subjects.table;
    for (size_t column = 1; total && column < study->trial_count; column++) {
        const gtally_trial *trial = &study->trials[column];
        const gtally_subject_totals *findings = &total->findings[column];
        if (trial->state == GTALLY_TRIAL_DONE && findings->time_ns.count &&
            findings->events != total->findings[0].events)
            gtally_study_note(study,
                              "%s: the workload had %.0f events a run, and the baseline %.0f, so "
                              "more than one thing changed; a capture always does the same work",
                              trial->offer.info->name, (double)findings->events / study->repeats,
                              (double)total->findings[0].events / study->repeats);
    }
}

gtally_status gtally_results_of(gtally_study *study, gtally_results *results, gtally_error *error)
{
    gtally_family *family = GTALLY_ARENA_NEW(&study->arena, gtally_family, 1);
    if (!family || !list_subjects(study, results))
        return GTALLY_FAIL_MEMORY(error);
    gtally_family_init(family, count_intervals(study, results));
    for (size_t i = 0; i < results->count; i++) {
        gtally_subject_results *row = &results->items[i];
        const gtally_subject *subject = row->subject;
        row->time_ns = time_of(study, &subject->findings[0]);
        find_main_sort(row, family);
        row->results = GTALLY_ARENA_NEW(&study->arena, gtally_result, study->trial_count);
        for (size_t column = 1; row->results && column < study->trial_count; column++) {
            if (applies(study, subject, column))
                row->results[row->count++] = result_of(study, family, subject, column);
        }
    }
    note_trials(study);
    return study->arena.failed ? GTALLY_FAIL_MEMORY(error) : GTALLY_OK;
}
