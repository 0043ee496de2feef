#include "experiment/subjects.h"

#include "util/error.h"
#include "util/names.h"

#include <stdio.h>
#include <stdlib.h>

gtally_work_sort gtally_sort_of(const gtally_work *work)
{
    static const struct {
        const char *kind;
        gtally_work_sort sort;
    } sorts[] = {
        {"draw", GTALLY_SORT_DRAW},        {"dispatch", GTALLY_SORT_DISPATCH},
        {"trace_rays", GTALLY_SORT_RAYS},  {"load", GTALLY_SORT_PASS},
        {"store", GTALLY_SORT_PASS},       {"copy", GTALLY_SORT_TRANSFER},
        {"blit", GTALLY_SORT_TRANSFER},    {"clear", GTALLY_SORT_TRANSFER},
        {"resolve", GTALLY_SORT_TRANSFER},
    };
    for (size_t i = 0; i < GTALLY_COUNT_OF(sorts); i++) {
        if (strcmp(work->kind, sorts[i].kind) == 0)
            return sorts[i].sort;
    }
    return GTALLY_SORT_OTHER;
}

bool gtally_subjects_enter(gtally_subjects *subjects, gtally_run *run)
{
    const uint32_t count = gtally_run_describe(run)->label_count;
    free(subjects->of_labels);
    free(subjects->is_parent);
    subjects->run = run;
    subjects->of_labels = calloc(count, sizeof *subjects->of_labels);
    subjects->is_parent = calloc(count, sizeof *subjects->is_parent);
    for (uint32_t i = 0; subjects->is_parent && i < count; i++)
        subjects->is_parent[gtally_run_label_at(run, i)->parent] = true;
    return subjects->of_labels && subjects->is_parent;
}

typedef struct subject_key {
    gtally_subject *parent;
    bool is_pipeline;
    char name[GTALLY_MAX_NAME_BYTES];
} subject_key;

static void give_names(gtally_arena *arena, gtally_subject *subject, const subject_key *key)
{
    const char *outer = key->parent ? key->parent->label : "";
    subject->own_name = key->parent ? key->name : "total";
    if (key->is_pipeline) {
        subject->label = outer;
        subject->pipeline = key->name;
        subject->name = gtally_arena_format(arena, "%s%s%s", outer, *outer ? ": " : "", key->name);
    } else {
        subject->label = gtally_arena_format(arena, "%s%s%s", outer, *outer ? "/" : "", key->name);
        subject->name = key->parent ? subject->label : subject->own_name;
    }
}

/* `format` makes its own name of `text`. */
static gtally_subject *find_or_add(gtally_subjects *subjects, gtally_subject *parent,
                                   bool is_pipeline, const char *format, const char *text)
{
    subject_key key;
    memset(&key, 0, offsetof(subject_key, name));
    key.parent = parent;
    key.is_pipeline = is_pipeline;
    snprintf(key.name, sizeof key.name, format, text);
    const size_t length = offsetof(subject_key, name) + strlen(key.name) + 1;
    gtally_subject *subject;
    HASH_FIND(hh, subjects->table, &key, length, subject);
    if (subject)
        return subject;

    gtally_arena *arena = &subjects->arena;
    const subject_key *kept = gtally_arena_copy(arena, &key, 1, length);
    subject = GTALLY_ARENA_NEW(arena, gtally_subject, 1);
    if (arena->failed)
        return NULL;
    subject->parent = parent;
    subject->findings = GTALLY_ARENA_NEW(arena, gtally_subject_totals, subjects->column_count);
    give_names(arena, subject, kept);
    if (arena->failed)
        return NULL;
    if (parent) {
        subject->depth = parent->depth + 1;
        parent->has_children = true;
    }
    HASH_ADD_KEYPTR(hh, subjects->table, kept, length, subject);
    return GTALLY_HASH_ADDED(subject) ? subject : NULL;
}

static gtally_subject *subject_of_label(gtally_subjects *subjects, uint32_t label)
{
    gtally_subject **known = &subjects->of_labels[label];
    if (*known)
        return *known;
    const gtally_run_label *found = gtally_run_label_at(subjects->run, label);
    gtally_subject *parent = label ? subject_of_label(subjects, found->parent) : NULL;
    if (parent || !label)
        *known = find_or_add(subjects, parent, false, "%s", label ? found->name : "");
    return *known;
}

gtally_subject *gtally_subject_of(gtally_subjects *subjects, const gtally_work *work)
{
    gtally_subject *label = subject_of_label(subjects, work->label);
    if (!label || !subjects->is_parent[work->label])
        return label;
    return work->pipeline ? find_or_add(subjects, label, true, "%s",
                                        gtally_run_pipeline_at(subjects->run, work->pipeline)->name)
                          : find_or_add(subjects, label, true, "(%s)", work->kind);
}

typedef struct adding {
    gtally_subjects *subjects;
    const char *counter;
    size_t column;
    size_t part;
    uint32_t plan; /* that `index` is for */
    int64_t index; /* of the counter; -1 if that plan lacks it */
} adding;

static gtally_value value_of(adding *self, const gtally_row *row)
{
    if (self->plan != row->work.plan) {
        self->plan = row->work.plan;
        const gtally_plan *plan = gtally_run_plan(self->subjects->run, self->plan);
        self->index = (int64_t)gtally_plan_counter_count(plan) - 1;
        while (self->index >= 0 &&
               !gtally_same_name(gtally_plan_counter(plan, (uint32_t)self->index)->name,
                                 self->counter))
            self->index--;
    }
    return self->index < 0 ? (gtally_value){.missing = GTALLY_MISSING_UNSUPPORTED}
                           : row->values[self->index];
}

static gtally_status add_event(void *user_data, const gtally_row *row, gtally_error *error)
{
    adding *self = user_data;
    const gtally_value value = value_of(self, row);
    gtally_subject *subject = gtally_subject_of(self->subjects, &row->work);
    if (!subject)
        return GTALLY_FAIL_MEMORY(error);
    const gtally_work_sort sort = gtally_sort_of(&row->work);
    for (; subject && value.missing != GTALLY_MISSING_NOT_APPLICABLE; subject = subject->parent) {
        gtally_subject_totals *findings = &subject->findings[self->column];
        gtally_counter_sum *so_far = &findings->parts[self->part];
        findings->events++;
        so_far->applies = true;
        if (value.missing) {
            so_far->sum.missing = value.missing;
            continue;
        }
        so_far->sum.number += value.number;
        so_far->sum.quality |= value.quality;
        if (self->column == 0)
            subject->sort_ns[sort] += value.number;
    }
    return GTALLY_OK;
}

gtally_status gtally_subjects_add_counter(gtally_subjects *subjects, gtally_run *run,
                                          const char *counter, size_t column, size_t part,
                                          gtally_error *error)
{
    adding self = {subjects, counter, column, part, UINT32_MAX, -1};
    return gtally_subjects_enter(subjects, run)
               ? gtally_run_rows(run, &(gtally_query){.by = GTALLY_BY_EVENT}, add_event, &self,
                                 error)
               : GTALLY_FAIL_MEMORY(error);
}

gtally_status gtally_subjects_add_times(gtally_subjects *subjects, gtally_run *run, size_t column,
                                        gtally_error *error)
{
    const gtally_status status =
        gtally_subjects_add_counter(subjects, run, "gpu.time", column, 0, error);
    for (gtally_subject *subject = subjects->table; subject; subject = subject->hh.next) {
        gtally_subject_totals *findings = &subject->findings[column];
        gtally_counter_sum *so_far = &findings->parts[0];
        if (so_far->applies)
            gtally_moments_add(&findings->time_ns, so_far->sum.number);
        for (int sort = 0; column == 0 && so_far->sum.number > 0 && sort < GTALLY_SORTS; sort++) {
            gtally_moments_add(&subject->sort_shares[sort],
                               subject->sort_ns[sort] / so_far->sum.number);
            subject->sort_ns[sort] = 0;
        }
        so_far->applies = false;
        so_far->sum.number = 0;
    }
    return status;
}

void gtally_subjects_release(gtally_subjects *subjects)
{
    HASH_CLEAR(hh, subjects->table);
    gtally_arena_release(&subjects->arena);
    free(subjects->of_labels);
    free(subjects->is_parent);
}
