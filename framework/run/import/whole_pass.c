#include "run/import/whole_pass.h"

#include <math.h>

/* The parts have no times of their own, so a mean weighs them by their events. */
static double combine(gtally_combine rule, double whole, double part, double part_share)
{
    const gtally_missing lacking = gtally_raw_reason(whole);
    const gtally_missing part_lacking = gtally_raw_reason(part);
    if (lacking == GTALLY_MISSING_NOT_APPLICABLE)
        return part;
    if (lacking || part_lacking == GTALLY_MISSING_NOT_APPLICABLE)
        return whole;
    if (part_lacking)
        return part;
    if (rule == GTALLY_COMBINE_SUM)
        return whole + part;
    if (rule == GTALLY_COMBINE_MEAN)
        return whole + (part - whole) * part_share;
    return (rule == GTALLY_COMBINE_MAX ? fmax : fmin)(whole, part);
}

static bool begin(gtally_whole_pass *pass, const gtally_sample_row *part)
{
    if (!GTALLY_RESERVE(&pass->values, part->value_count + 1))
        return false;
    pass->row = *part;
    pass->row.is_whole_pass = true;
    pass->row.values = memcpy(pass->values.items, part->values, part->value_count * sizeof(double));
    pass->outer_label = part->label;
    pass->has_one_label = true;
    return true;
}

/* Programs open a pass's label on either side of its load. */
static void follow_label(gtally_whole_pass *pass, const gtally_sample_row *part)
{
    gtally_sample_row *row = &pass->row;
    if (!part->pipeline)
        return;
    pass->has_one_label &= !row->pipeline || part->label == row->label;
    row->label = pass->has_one_label ? part->label : pass->outer_label;
    row->pipeline = row->pipeline ? row->pipeline : part->pipeline;
}

bool gtally_whole_pass_add(gtally_whole_pass *pass, const gtally_plan *plan,
                           const gtally_sample_row *part)
{
    gtally_sample_row *row = &pass->row;
    if (!row->event_count)
        return begin(pass, part);
    follow_label(pass, part);
    row->event_count += part->event_count;
    row->quality |= part->quality;
    row->start_ns = part->start_ns;
    row->duration_ns = part->duration_ns;
    const gtally_pass *columns = gtally_plan_pass(plan, row->pass);
    for (uint32_t i = 0; i < row->value_count; i++) {
        /* When rotating, a secondary may hold another pass's queries. */
        const double value = part->pass == row->pass
                                 ? part->values[i]
                                 : gtally_raw_missing(GTALLY_MISSING_NOT_SAMPLED);
        pass->values.items[i] =
            combine(gtally_plan_column(plan, columns->first_column + i)->combine,
                    pass->values.items[i], value, (double)part->event_count / row->event_count);
    }
    return true;
}
