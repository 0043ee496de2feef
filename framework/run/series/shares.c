#include "run/series/shares.h"

#include "util/median.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

/* Work that only comes near a row has this claim on it: enough to win a row that no other work
 * touches, which it may have run in if the clocks disagree. */
static const double nearby_claim_ns = 1e-3;

static int by_start(const void *left, const void *right)
{
    const uint64_t a = ((const gtally_claimed_row *)left)->row->start_ns;
    const uint64_t b = ((const gtally_claimed_row *)right)->row->start_ns;
    return (a > b) - (a < b);
}

bool gtally_shares_init(gtally_shares *shares, const gtally_spool *spool)
{
    const gtally_pass_sampler *sampler = &spool->sampler;
    *shares = (gtally_shares){.spool = spool,
                              .rows = calloc(spool->row_count + 1, sizeof *shares->rows),
                              .rules = calloc(sampler->column_count, sizeof *shares->rules),
                              .backgrounds = calloc(sampler->column_count, sizeof(double))};
    if (!shares->rows || !shares->rules || !shares->backgrounds)
        return false;
    for (uint32_t i = 0; i < sampler->column_count; i++)
        shares->rules[i] = gtally_plan_column(spool->plan, sampler->first_column + i)->combine;
    bool is_sorted = true;
    for (uint64_t i = 0; i < spool->row_count; i++) {
        shares->rows[i].row = gtally_spool_row(spool, i);
        is_sorted &= i == 0 || by_start(&shares->rows[i - 1], &shares->rows[i]) <= 0;
        gtally_spool_release_pages(spool, i);
    }
    /* Rows that come from files may have come from several processes. */
    if (!is_sorted)
        qsort(shares->rows, spool->row_count, sizeof *shares->rows, by_start);
    return true;
}

void gtally_shares_release(gtally_shares *shares)
{
    free(shares->rows);
    free(shares->rules);
    free(shares->backgrounds);
}

typedef struct row_range {
    gtally_claimed_row *first;
    gtally_claimed_row *end;
} row_range;

/* The rows that the work may have run in. */
static row_range rows_near(const gtally_shares *shares, gtally_time_span work)
{
    uint64_t low = 0;
    for (uint64_t high = shares->spool->row_count; low < high;) {
        const uint64_t middle = low + (high - low) / 2;
        if (shares->rows[middle].row->end_ns + GTALLY_CLOCK_TOLERANCE_NS <= work.start_ns)
            low = middle + 1;
        else
            high = middle;
    }
    row_range near = {&shares->rows[low], &shares->rows[low]};
    while (near.end < shares->rows + shares->spool->row_count &&
           near.end->row->start_ns < work.end_ns + GTALLY_CLOCK_TOLERANCE_NS)
        near.end++;
    return near;
}

static uint64_t overlap_ns(const gtally_spooled_row *row, gtally_time_span work)
{
    const uint64_t start_ns = MAX(row->start_ns, work.start_ns);
    const uint64_t end_ns = MIN(row->end_ns, work.end_ns);
    return end_ns > start_ns ? end_ns - start_ns : 0;
}

static double claim_ns(const gtally_spooled_row *row, gtally_time_span work)
{
    return fmax((double)overlap_ns(row, work), nearby_claim_ns);
}

void gtally_shares_claim(gtally_shares *shares, gtally_time_span work)
{
    const row_range near = rows_near(shares, work);
    for (gtally_claimed_row *claimed = near.first; claimed < near.end; claimed++) {
        claimed->claimed_ns += claim_ns(claimed->row, work);
        claimed->claimants++;
    }
}

static double length_ns(const gtally_spooled_row *row)
{
    return (double)(row->end_ns - row->start_ns);
}

void gtally_shares_note_pause(gtally_shares *shares, gtally_time_span pause)
{
    const row_range near = rows_near(shares, pause);
    for (gtally_claimed_row *claimed = near.first; claimed < near.end; claimed++)
        claimed->is_in_pause |= (double)overlap_ns(claimed->row, pause) == length_ns(claimed->row);
}

/* The median, since a pause may hold a wait or another process's work. */
void gtally_shares_find_background(gtally_shares *shares)
{
    enum { FEWEST_ROWS = 5, MOST_ROWS = 1000 };
    const gtally_spooled_row *quiet[MOST_ROWS];
    size_t count = 0;
    for (uint64_t i = 0; i < shares->spool->row_count && count < MOST_ROWS; i++) {
        const gtally_claimed_row *claimed = &shares->rows[i];
        if (claimed->is_in_pause && !claimed->claimants)
            quiet[count++] = claimed->row;
    }
    for (uint32_t column = 0; column < shares->spool->sampler.column_count; column++) {
        double rates[MOST_ROWS];
        size_t known = 0;
        for (size_t i = 0; i < count; i++)
            if (!gtally_raw_reason(quiet[i]->raw[column]))
                rates[known++] = quiet[i]->raw[column] / length_ns(quiet[i]);
        shares->backgrounds[column] = known < FEWEST_ROWS ? 0 : gtally_median_of(rates, known);
    }
}

static double take_column(const gtally_shares *shares, row_range near, gtally_time_span work,
                          uint32_t column, bool goes_by_time)
{
    const gtally_combine rule = shares->rules[column];
    goes_by_time |= shares->spool->event_flags[column] & GTALLY_EVENT_ELAPSED;
    double result = 0;
    double weight = 0;
    double paused_ns = 0;
    for (const gtally_claimed_row *claimed = near.first; claimed < near.end; claimed++) {
        const gtally_spooled_row *row = claimed->row;
        const double value = row->raw[column];
        if (gtally_raw_reason(value))
            return value;
        const double claim = claim_ns(row, work);
        if (rule == GTALLY_COMBINE_SUM && goes_by_time)
            result += value * (double)overlap_ns(row, work) / length_ns(row);
        else if (rule == GTALLY_COMBINE_SUM)
            result += value * (claim / claimed->claimed_ns);
        else if (rule == GTALLY_COMBINE_MEAN)
            result += (value - result) * claim / (weight + claim);
        else if (weight == 0 || (rule == GTALLY_COMBINE_MAX ? value > result : value < result))
            result = value;
        weight += claim;
        paused_ns += fmax(length_ns(row) - claimed->claimed_ns, 0) * (claim / claimed->claimed_ns);
    }
    const double background = shares->backgrounds[column];
    return rule == GTALLY_COMBINE_SUM && !goes_by_time && background > 0
               ? fmax(result - background * paused_ns, 0)
               : result;
}

static gtally_share take(const gtally_shares *shares, gtally_time_span work, bool goes_by_time,
                         double *raw)
{
    const row_range near = rows_near(shares, work);
    const uint64_t duration_ns = work.end_ns - work.start_ns;
    gtally_share share = {0};
    uint64_t covered_ns = 0;
    for (const gtally_claimed_row *claimed = near.first; claimed < near.end; claimed++) {
        const gtally_spooled_row *row = claimed->row;
        covered_ns += overlap_ns(row, work);
        share.quality |= (gtally_quality)row->quality;
        share.is_shared |= claimed->claimants > 1;
        share.is_short |= duration_ns < row->end_ns - row->start_ns;
    }
    share.is_incomplete = covered_ns < duration_ns;
    const bool is_covered =
        near.first < near.end && covered_ns + GTALLY_CLOCK_TOLERANCE_NS >= duration_ns;
    for (uint32_t i = 0; i < shares->spool->sampler.column_count; i++)
        raw[i] = is_covered ? take_column(shares, near, work, i, goes_by_time)
                            : gtally_raw_missing(shares->spool->absence);
    return share;
}

gtally_share gtally_shares_take(const gtally_shares *shares, gtally_time_span work, double *raw)
{
    return take(shares, work, false, raw);
}

gtally_share gtally_shares_take_among_unlisted(const gtally_shares *shares, gtally_time_span work,
                                               double *raw)
{
    gtally_share share = take(shares, work, true, raw);
    share.is_shared = true;
    const gtally_spool *spool = shares->spool;
    if (!(spool->sampler.flags & GTALLY_SAMPLER_COUNTS_WORK) ||
        work.end_ns - work.start_ns >= GTALLY_FEWEST_INTERVALS * spool->interval_ns)
        return share;
    for (uint32_t i = 0; i < spool->sampler.column_count; i++)
        if (shares->rules[i] == GTALLY_COMBINE_SUM && !gtally_raw_reason(raw[i]))
            raw[i] = gtally_raw_missing(GTALLY_MISSING_TOO_SHORT);
    return share;
}
