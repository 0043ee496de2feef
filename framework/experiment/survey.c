#include "experiment/survey.h"

#include "records/experiment.h"
#include "run/scan.h"
#include "util/error.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

typedef struct joining {
    gtally_draw_survey *survey;
    gtally_subjects *subjects;
    GTALLY_ARRAY(gtally_draw_record) draws; /* in the order of a scan by queue */
    size_t next;
    uint64_t pass; /* from 1 */
    uint64_t pass_pixels;
    uint64_t first_frame;
    uint64_t last_frame;
    GTALLY_ARRAY(uint64_t) unchosen;
} joining;

static int compare_draw_records(const void *left, const void *right)
{
    const gtally_draw_record *a = left;
    const gtally_draw_record *b = right;
    const uint64_t keys[][2] = {{a->process, b->process},
                                {a->device, b->device},
                                {a->queue, b->queue},
                                {a->time_ns, b->time_ns},
                                {a->order, b->order}};
    for (size_t i = 0; i < GTALLY_COUNT_OF(keys); i++) {
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    }
    return 0;
}

static bool load_draw_records(joining *self, const char *folder)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" GTALLY_SURVEY_FILE, folder);
    FILE *file = fopen(path, "re");
    if (!file)
        return true;
    bool kept = true;
    for (gtally_draw_record each; kept && fread(&each, sizeof each, 1, file) == 1;)
        kept = GTALLY_APPEND(&self->draws, each);
    fclose(file);
    if (self->draws.count)
        qsort(self->draws.items, self->draws.count, sizeof(gtally_draw_record),
              compare_draw_records);
    return kept;
}

/* Passes over those of submits that were not measured. */
static const gtally_draw_record *next_draw_record(joining *self, const gtally_piece *piece,
                                                  bool starts_pass)
{
    const gtally_work *work = &piece->work;
    const gtally_draw_record submit = {.process = work->process,
                                       .device = work->device,
                                       .queue = work->queue,
                                       .time_ns = piece->submit_ns};
    while (self->next < self->draws.count) {
        const gtally_draw_record *found = &self->draws.items[self->next++];
        if (compare_draw_records(found, &submit) >= 0)
            return found->process == work->process && found->device == work->device &&
                           found->queue == work->queue && found->starts_pass == starts_pass
                       ? found
                       : NULL;
    }
    return NULL;
}

static void consider_shader(joining *self, const gtally_work *work, uint64_t hash)
{
    gtally_draw_survey *survey = self->survey;
    gtally_run *run = self->subjects->run;
    if (!hash || hash == survey->replaced_hash ||
        !gtally_event_choice_has(survey->replaced, run, work))
        return;
    const gtally_run_pipeline *pipeline = gtally_run_pipeline_at(run, work->pipeline);
    snprintf(survey->rivals[survey->replaced_hash != 0], sizeof survey->rivals[0], "%s",
             pipeline ? pipeline->name : work->command);
    if (!survey->replaced_hash)
        survey->replaced_hash = hash;
}

static bool count_pixels(joining *self, const gtally_work *work)
{
    gtally_subject *leaf = gtally_subject_of(self->subjects, work);
    for (gtally_subject *subject = leaf; subject; subject = subject->parent) {
        if (subject->last_pass != self->pass)
            subject->pixels += self->pass_pixels;
        subject->last_pass = self->pass;
    }
    return leaf != NULL;
}

static bool take_event(joining *self, const gtally_work *work, const gtally_draw_record *draw)
{
    gtally_draw_survey *survey = self->survey;
    for (size_t i = 0; survey->replaced && i < GTALLY_COUNT_OF(draw->shader_hashes); i++)
        consider_shader(self, work, draw->shader_hashes[i]);
    if (survey->skipped && !(gtally_event_choice_has(survey->skipped, self->subjects->run, work)
                                 ? GTALLY_APPEND(&survey->fingerprints, draw->fingerprint)
                                 : GTALLY_APPEND(&self->unchosen, draw->fingerprint)))
        return false;
    return gtally_sort_of(work) != GTALLY_SORT_DRAW || count_pixels(self, work);
}

static gtally_status join(void *user_data, const gtally_piece *piece, gtally_error *error)
{
    joining *self = user_data;
    const gtally_work *work = &piece->work;
    self->first_frame = MIN(self->first_frame, work->frame);
    self->last_frame = MAX(self->last_frame, work->frame);
    const bool starts_pass = strcmp(work->kind, "load") == 0;
    if (!starts_pass && gtally_sort_of(work) > GTALLY_SORT_RAYS &&
        strcmp(work->kind, "generated") != 0)
        return GTALLY_OK;
    const gtally_draw_record *draw = next_draw_record(self, piece, starts_pass);
    if (!draw) {
        self->survey->is_incomplete = true;
    } else if (starts_pass) {
        self->pass++;
        self->pass_pixels = draw->pixels;
    } else if (!take_event(self, work, draw)) {
        return GTALLY_FAIL_MEMORY(error);
    }
    return GTALLY_OK;
}

static void settle_fingerprints(const joining *self)
{
    gtally_draw_survey *survey = self->survey;
    uint64_t *all = survey->fingerprints.items;
    if (!all)
        return;
    qsort(all, survey->fingerprints.count, sizeof *all, gtally_compare_fingerprints);
    size_t count = 1;
    for (size_t i = 1; i < survey->fingerprints.count; i++) {
        if (all[i] != all[count - 1])
            all[count++] = all[i];
    }
    survey->fingerprints.count = count;
    for (size_t i = 0; i < self->unchosen.count; i++)
        survey->also_skipped += bsearch(&self->unchosen.items[i], all, count, sizeof *all,
                                        gtally_compare_fingerprints) != NULL;
}

gtally_status gtally_draw_survey_read(gtally_draw_survey *survey, const char *folder,
                                      gtally_run *run, gtally_subjects *subjects,
                                      gtally_error *error)
{
    joining self = {.survey = survey, .subjects = subjects, .first_frame = UINT64_MAX};
    const gtally_status status =
        load_draw_records(&self, folder) && gtally_subjects_enter(subjects, run)
            ? gtally_run_scan(run, 0, GTALLY_SCAN_BY_QUEUE, join, &self, error)
            : GTALLY_FAIL_MEMORY(error);
    survey->frames = self.last_frame - self.first_frame + 1;
    settle_fingerprints(&self);
    free(self.draws.items);
    free(self.unchosen.items);
    return status;
}

void gtally_draw_survey_release(gtally_draw_survey *survey)
{
    free(survey->fingerprints.items);
}
