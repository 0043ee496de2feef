#include "core/plan/pieces.h"

#include <math.h>
#include <stdbool.h>

double gtally_combine_raw(gtally_combine rule, double total, double piece, double piece_share)
{
    const gtally_missing total_reason = gtally_raw_reason(total);
    const gtally_missing piece_reason = gtally_raw_reason(piece);
    if (total_reason == GTALLY_MISSING_NOT_APPLICABLE)
        return piece;
    if (total_reason != GTALLY_PRESENT || piece_reason == GTALLY_MISSING_NOT_APPLICABLE)
        return total;
    if (piece_reason != GTALLY_PRESENT)
        return piece;
    switch (rule) {
    case GTALLY_COMBINE_MAX:
        return fmax(total, piece);
    case GTALLY_COMBINE_MIN:
        return fmin(total, piece);
    case GTALLY_COMBINE_MEAN:
        return total + (piece - total) * piece_share;
    default:
        return total + piece;
    }
}

void gtally_add_piece(const gtally_plan *plan, uint32_t pass, double *total, double *total_ns,
                      const double *piece, double piece_ns)
{
    const gtally_pass *columns = gtally_plan_pass(plan, pass);
    const bool first = *total_ns == 0;
    piece_ns = fmax(piece_ns, 1);
    *total_ns += piece_ns;
    for (uint32_t i = 0; i < columns->column_count; i++)
        total[i] =
            first ? piece[i]
                  : gtally_combine_raw(gtally_plan_column(plan, columns->first_column + i)->combine,
                                       total[i], piece[i], piece_ns / *total_ns);
}
