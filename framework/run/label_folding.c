#include "run/label_folding.h"

#include "run/store/map.h"
#include "util/error.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define DIGITS "0123456789"

typedef struct folder {
    gtally_label_folding *folding;
    const bool *chosen;    /* by label: whether it may be folded; NULL if all may */
    const char **patterns; /* by label: its name with 0 for each number */
    uint64_t *varying;     /* by folded label: a bit for each number of its name */
    gtally_map siblings;   /* the folded label, by parent and pattern */
    gtally_map seen;       /* by folded label and name */
} folder;

/* The last bit stands for all further numbers too. */
static uint64_t bit_of(uint32_t number)
{
    return UINT64_C(1) << MIN(number, 63);
}

/* A copy with `mark` in place of each of the `chosen` numbers. */
static char *replace_numbers(gtally_arena *arena, const char *name, uint64_t chosen, char mark)
{
    char *copy = gtally_arena_text(arena, name);
    if (!copy)
        return NULL;
    char *end = copy;
    for (uint32_t number = 0; *name; number++) {
        const size_t letters = strcspn(name, DIGITS);
        const size_t digits = strspn(name + letters, DIGITS);
        const bool replaced = digits && (chosen & bit_of(number));
        end = mempcpy(end, name, letters + (replaced ? 0 : digits));
        if (replaced)
            *end++ = mark;
        name += letters + digits;
    }
    *end = '\0';
    return copy;
}

/* Of two names with one pattern. */
static uint64_t differing_numbers(const char *a, const char *b)
{
    uint64_t differing = 0;
    for (uint32_t number = 0; *a; number++) {
        const size_t letters = strcspn(a, DIGITS);
        const size_t a_length = letters + strspn(a + letters, DIGITS);
        const size_t b_length = letters + strspn(b + letters, DIGITS);
        if (a_length != b_length || memcmp(a, b, a_length) != 0)
            differing |= bit_of(number);
        a += a_length;
        b += b_length;
    }
    return differing;
}

static bool place(folder *fold, uint32_t id, const gtally_run_label *label)
{
    gtally_label_folding *folding = fold->folding;
    const uint32_t parent = folding->into[label->parent];
    const bool folds = !fold->chosen || fold->chosen[id];
    const char *pattern =
        folds ? replace_numbers(&folding->arena, label->name, UINT64_MAX, '0') : label->name;
    uint32_t *into = pattern
                         ? gtally_map_obtain(&fold->siblings,
                                             (gtally_key){{parent, folds}, pattern}, sizeof *into)
                         : NULL;
    if (!into)
        return false;
    if (!*into)
        *into = folds && parent && strcmp(pattern, fold->patterns[parent]) == 0 ? parent : id;
    fold->patterns[id] = pattern;
    folding->into[id] = *into;
    folding->labels[id] =
        (gtally_run_label){label->name, parent, folding->labels[parent].depth + 1};

    bool *seen = gtally_map_obtain(&fold->seen, (gtally_key){{*into}, label->name}, sizeof *seen);
    if (!seen)
        return false;
    folding->name_counts[*into] += !*seen;
    *seen = true;
    fold->varying[*into] |= differing_numbers(folding->labels[*into].name, label->name);
    return true;
}

static gtally_status fold_chosen(const gtally_run *run, const bool *chosen,
                                 gtally_label_folding *folding, gtally_error *error)
{
    const uint32_t count = gtally_run_describe(run)->label_count;
    *folding = (gtally_label_folding){0};
    gtally_arena *arena = &folding->arena;
    folding->into = GTALLY_ARENA_NEW(arena, uint32_t, count);
    folding->labels = GTALLY_ARENA_NEW(arena, gtally_run_label, count);
    folding->name_counts = GTALLY_ARENA_NEW(arena, uint32_t, count);
    folder fold = {.folding = folding, .chosen = chosen};
    fold.patterns = GTALLY_ARENA_NEW(arena, const char *, count);
    fold.varying = GTALLY_ARENA_NEW(arena, uint64_t, count);
    bool ok = !arena->failed;
    if (ok)
        folding->labels[0] = *gtally_run_label_at(run, 0);
    for (uint32_t id = 1; ok && id < count; id++)
        ok = place(&fold, id, gtally_run_label_at(run, id));
    for (uint32_t id = 1; ok && id < count; id++) {
        gtally_run_label *label = &folding->labels[id];
        if (fold.varying[id])
            label->name = replace_numbers(arena, label->name, fold.varying[id], '#');
    }
    gtally_map_clear(&fold.siblings);
    gtally_map_clear(&fold.seen);
    return ok && !arena->failed ? GTALLY_OK : GTALLY_FAIL_MEMORY(error);
}

gtally_status gtally_fold_labels(const gtally_run *run, gtally_label_folding *folding,
                                 gtally_error *error)
{
    return fold_chosen(run, NULL, folding, error);
}

gtally_status gtally_fold_many_labels(const gtally_run *run, uint32_t fewest,
                                      gtally_label_folding *folding, gtally_error *error)
{
    const uint32_t count = gtally_run_describe(run)->label_count;
    gtally_status status = gtally_fold_labels(run, folding, error);
    if (status != GTALLY_OK)
        return status;
    bool *chosen = calloc(count, sizeof *chosen);
    if (!chosen)
        return GTALLY_FAIL_MEMORY(error);
    for (uint32_t id = 1; id < count; id++)
        chosen[id] = folding->name_counts[folding->into[id]] >= fewest;
    gtally_label_folding_release(folding);
    status = fold_chosen(run, chosen, folding, error);
    free(chosen);
    return status;
}

void gtally_label_folding_release(gtally_label_folding *folding)
{
    gtally_arena_release(&folding->arena);
}
